#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/side_file.hpp"

namespace windrow {

/// The first bytes of a text without their byte order mark. Throws Error, naming what they are,
/// if they are UTF-16, a workbook or other binary data.
std::string_view start_of_text(std::string_view bytes, const std::string& path);

/// Throws Error with "path:line: message".
[[noreturn]] void fail_at(const std::string& path, std::int64_t line, std::string_view message);

/// The lines of a text, which end in LF, CRLF or CR.
class TextFile {
 public:
  /// Reads a SideFile.
  explicit TextFile(const std::string& path);
  /// Reads `text`, which must outlive this. `path` is for messages.
  TextFile(std::string_view text, std::string path);

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next_line();
  /// All remaining lines, each ending in LF.
  std::string rest();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Of the line last returned, from 1.
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }
  /// Throws Error about the line last returned.
  [[noreturn]] void fail(std::string_view message) const { fail_at(path_, line_number_, message); }

 private:
  bool refill();

  std::string path_;
  std::optional<SideFile> file_;
  std::string_view memory_;
  std::string buffer_;  ///< Its lines end in LF.
  std::size_t consumed_ = 0;
  std::int64_t line_number_ = 0;
  bool started_ = false;
  bool after_cr_ = false;
};

}  // namespace windrow
