#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace windrow::cli {
namespace {

std::string format_clock(double seconds) {
  const long long whole = std::llround(std::min(seconds, 1e9));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string format_bar(double share, std::size_t cells) {
  std::string bar(static_cast<std::size_t>(share * static_cast<double>(cells)), '=');
  if (bar.size() < cells) bar += '>';
  return fmt::format("[{:{}}] ", bar, cells);
}

}  // namespace

std::string format_progress(const Progress& progress, double seconds, std::size_t width) {
  const auto text_bytes = static_cast<double>(progress.text_bytes);
  const bool reads = progress.text_bytes > 0 || progress.bytes_done == 0;  // A simulation does not.
  const std::string rate = reads ? format_bytes(seconds > 0 ? text_bytes / seconds : 0) + "/s" : "";
  if (progress.bytes_total == 0) {
    return fmt::format("{}  {}  {}  {}", format_bytes(text_bytes), rate,
                       format_count(progress.records, "record"), format_clock(seconds))
        .substr(0, width);
  }
  const double share = std::min(
      1.0, static_cast<double>(progress.bytes_done) / static_cast<double>(progress.bytes_total));
  const std::string left = share > 0 ? format_clock(seconds * (1 - share) / share) : "-:--";
  const std::string figures =
      fmt::format("{:3}%  {:>9}  {:>5} left", static_cast<int>(share * 100), rate, left);
  constexpr std::size_t kFrame = 3;
  constexpr std::size_t kFewestCells = 5;
  if (width < figures.size() + kFrame + kFewestCells) return figures.substr(0, width);
  return format_bar(share, width - figures.size() - kFrame) + figures;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  const int decimals = unit == 0 || bytes >= 99.95 ? 0 : (bytes >= 9.995 ? 1 : 2);
  return fmt::format("{:.{}f} {}", bytes, decimals, kUnits.at(unit));
}

std::string format_duration(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1000);
  return seconds < 60 ? fmt::format("{:.2f} s", seconds) : format_clock(seconds);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_back_end(std::uint64_t by_gpu, std::uint64_t total) {
  if (by_gpu == 0) return "cpu";
  return by_gpu == total ? "cuda" : fmt::format("cuda for {} of them", by_gpu);
}

std::string format_text_back_end(std::uint64_t gpu_text_bytes, std::uint64_t text_bytes) {
  if (gpu_text_bytes == 0) return "cpu";
  if (gpu_text_bytes >= text_bytes) return "cuda";
  const double share = static_cast<double>(gpu_text_bytes) / static_cast<double>(text_bytes);
  return fmt::format("cuda for {:.0f}% of the text, cpu for the rest",
                     std::clamp(100 * share, 1.0, 99.0));
}

}  // namespace windrow::cli
