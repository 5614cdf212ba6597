#include "io/text_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "windrow/error.hpp"
#include "windrow/limits.hpp"

namespace windrow {

std::string_view start_of_text(std::string_view bytes, const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw Error(fmt::format(
        "{}: the text is in UTF-16. Save it as UTF-8, or convert it with iconv -f UTF-16 -t UTF-8.",
        path));
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error(fmt::format(
        "{}: is a workbook or a zip archive, not text. Save it as tab-separated text.", path));
  }
  if (bytes.find('\0') != std::string_view::npos) {
    throw Error(fmt::format(
        "{}: holds binary data or UTF-16. Give UTF-8 text, plain or compressed with gzip.", path));
  }
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return bytes;
}

void fail_at(const std::string& path, std::int64_t line, std::string_view message) {
  throw Error(fmt::format("{}:{}: {}", path, line, message));
}

TextFile::TextFile(const std::string& path) : path_(path), file_(std::in_place, path) {}

TextFile::TextFile(std::string_view text, std::string path)
    : path_(std::move(path)), memory_(text) {}

bool TextFile::refill() {
  constexpr std::size_t kMemoryBytes = 16384;
  std::string_view bytes = file_ ? file_->read() : memory_.substr(0, kMemoryBytes);
  if (bytes.empty()) return false;
  if (!file_) memory_.remove_prefix(bytes.size());
  if (!std::exchange(started_, true)) bytes = start_of_text(bytes, path_);

  buffer_.erase(0, std::exchange(consumed_, 0));
  while (!bytes.empty()) {
    if (after_cr_ && bytes.front() == '\n') bytes.remove_prefix(1);
    const std::size_t cr = bytes.find('\r');
    buffer_ += bytes.substr(0, cr);
    after_cr_ = cr != std::string_view::npos;
    if (!after_cr_) break;
    buffer_ += '\n';
    bytes.remove_prefix(cr + 1);
  }
  return true;
}

std::optional<std::string_view> TextFile::next_line() {
  std::size_t end = buffer_.find('\n', consumed_);
  while (end == std::string::npos) {
    const std::size_t length = buffer_.size() - consumed_;
    if (length > limits::kLineBytes) {
      fail_at(path_, line_number_ + 1, "the line is longer than 1 GiB. Is this the right file?");
    }
    if (!refill()) {
      if (length == 0) return std::nullopt;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', consumed_ + length);
  }
  const std::string_view line = std::string_view(buffer_).substr(consumed_, end - consumed_);
  consumed_ = end + 1;
  ++line_number_;
  if (line.find('\0') != std::string_view::npos) {
    fail("the line holds a zero byte, so the file is damaged. Copy or make it again.");
  }
  return line;
}

std::string TextFile::rest() {
  std::string text;
  while (const auto line = next_line()) {
    text += *line;
    text += '\n';
    if (text.size() > limits::kLineBytes) {
      fail("the table is larger than 1 GiB. Is this the right file?");
    }
  }
  return text;
}

}  // namespace windrow
