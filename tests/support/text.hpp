#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace windrow::test {

using Strings = std::vector<std::string>;

/// The pieces between any of the `separators`, empty ones included.
Strings split(std::string_view text, std::string_view separators);

/// The lines that are not empty.
Strings lines_of(std::string_view text);

std::string join(const Strings& pieces, std::string_view separator);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Lines of words as a table.
std::string tabbed(const Strings& lines);

}  // namespace windrow::test
