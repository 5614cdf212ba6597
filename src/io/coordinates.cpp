#include "io/coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

std::optional<std::int64_t> parse_digits(std::string_view text) {
  const auto value = text::to_number<std::int64_t>(text);
  if (!value || text.front() == '-' || *value > limits::kPosition) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_thousands(std::string_view text) {
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool comma_expected = i > 0 && (text.size() - i) % 4 == 0;
    if ((text[i] == ',') != comma_expected) return std::nullopt;
    if (!comma_expected) digits += text[i];
  }
  return parse_digits(digits);
}

std::optional<std::int64_t> parse_scientific(std::string_view text) {
  constexpr std::int64_t kLargestExponent = 15;
  std::string_view fraction = text::take_until(text, 'e');
  const std::string_view whole = text::take_until(fraction, '.');
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto exponent = parse_digits(text);
  if (whole.empty() || !exponent || *exponent > kLargestExponent ||
      *exponent < std::ssize(fraction)) {
    return std::nullopt;
  }
  return parse_digits(fmt::format("{}{:0<{}}", whole, fraction, *exponent));
}

}  // namespace

std::optional<std::int64_t> parse_position(std::string_view text) {
  if (const auto value = parse_digits(text)) return value;
  if (text.ends_with(".0")) return parse_digits(text.substr(0, text.size() - 2));
  return text.find(',') != std::string_view::npos ? parse_thousands(text) : parse_scientific(text);
}

std::vector<Interval> unite(std::vector<Interval> intervals) {
  const auto by_first = [](Interval a, Interval b) { return a.first < b.first; };
  if (!std::is_sorted(intervals.begin(), intervals.end(), by_first)) {
    std::sort(intervals.begin(), intervals.end(), by_first);
  }
  std::size_t kept = 0;
  for (const Interval next : intervals) {
    if (next.length() == 0) continue;
    if (kept > 0 && next.first - 1 <= intervals[kept - 1].last) {
      intervals[kept - 1].last = std::max(intervals[kept - 1].last, next.last);
    } else {
      intervals[kept++] = next;
    }
  }
  intervals.resize(kept);
  intervals.shrink_to_fit();
  return intervals;
}

std::string span_name(std::string_view contig, Interval span) {
  return fmt::format("{}:{}-{}", text::printable(contig), span.first, span.last);
}

}  // namespace windrow
