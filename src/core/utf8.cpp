#include "core/utf8.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <cwchar>
#include <locale>

namespace windrow::text {

Character first_character(std::string_view text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::array<char8_t, 4> bytes{};
  const std::size_t size = std::min(text.size(), bytes.size());
  std::memcpy(bytes.data(), text.data(), size);
  std::mbstate_t state{};
  char32_t code = 0;
  char32_t* code_end = nullptr;
  const char8_t* next = nullptr;
  utf8.in(state, bytes.data(), bytes.data() + size, next, &code, &code + 1, code_end);
  // libstdc++ 12 lets surrogates through.
  if (code_end == &code || (code >= 0xD800 && code <= 0xDFFF)) return {};
  return {code, static_cast<std::size_t>(next - bytes.data()),
          code >= ' ' && (code < 0x7F || code > 0x9F)};
}

}  // namespace windrow::text
