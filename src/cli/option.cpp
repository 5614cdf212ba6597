#include "cli/option.hpp"

#include <algorithm>

namespace windrow::cli {

std::string Option::spellings() const {
  if (kind == Kind::arguments) return placeholder;
  return (letter == 0 ? "--" : std::string{'-', letter} + ", --") + name;
}

void OptionSet::add(Option option) {
  option.heading = heading_;
  options_.push_back(std::move(option));
}

const Option* OptionSet::find(std::string_view name) const {
  const auto found = std::find_if(options_.begin(), options_.end(),
                                  [&](const Option& option) { return option.name == name; });
  return found == options_.end() ? nullptr : &*found;
}

std::vector<std::string> OptionSet::names() const {
  std::vector<std::string> names;
  names.reserve(options_.size());
  for (const Option& option : options_) names.push_back(option.name);
  return names;
}

}  // namespace windrow::cli
