#include "text.hpp"

namespace windrow::test {

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces(1);
  for (const char c : text) {
    if (separators.find(c) == std::string_view::npos) {
      pieces.back() += c;
    } else {
      pieces.emplace_back();
    }
  }
  return pieces;
}

Strings lines_of(std::string_view text) {
  Strings lines = split(text, "\r\n");
  std::erase(lines, "");
  return lines;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) text += separator;
    text += pieces[i];
  }
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string tabbed(const Strings& lines) {
  return replace_all(join(lines, "\n"), " ", "\t") + '\n';
}

}  // namespace windrow::test
