#pragma once

#include <cstddef>
#include <string_view>

namespace windrow::text {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
  bool printable = false;  ///< Neither a control nor a byte that is not UTF-8.
};

/// The character that `text`, which is not empty, starts with. A byte that starts none stands
/// alone.
Character first_character(std::string_view text);

}  // namespace windrow::text
