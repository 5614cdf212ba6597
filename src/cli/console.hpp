#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Standard error: messages, and below them one status line that is redrawn in place.
namespace windrow::cli {

/// `text` with control characters (but for tab and line feed) and bytes that are not UTF-8
/// written as \xNN, so that nothing from a file or an argument can command the terminal.
std::string printable(std::string_view text);

/// Erases the status line and writes `printable(text)`.
void print_message(std::string_view text);

/// How many characters a status line may have. 0 if standard error is not a terminal, or if the
/// process runs in its background.
std::size_t status_line_width();

/// `text` is ASCII and no longer than `status_line_width()`.
void draw_status_line(std::string_view text);

/// Safe in a signal handler.
void erase_status_line() noexcept;

}  // namespace windrow::cli
