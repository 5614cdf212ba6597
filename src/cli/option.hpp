#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace windrow::cli {

/// One option of a command. The command line, configuration files and `--help` all come from it.
struct Option {
  enum class Kind {
    flag,       ///< Its value is "true"; `set` is not called for "false".
    value,      ///< One value.
    list,       ///< Values between commas. The option may be repeated.
    arguments,  ///< The positional arguments, of which a run needs at least one.
  };

  /// Another option that this one rules out: always, or only with one of `when` as its value.
  struct Exclusion {
    std::string other;
    std::vector<std::string> when{};
  };

  std::string name;  ///< Without the dashes. It is also the key in a configuration file.
  Kind kind = Kind::value;
  char letter = 0;
  std::string placeholder{};
  std::string help;
  /// Takes each value, once `excludes` and `needs` have been checked. Throws UsageError.
  std::function<void(const std::string&)> set;
  std::vector<Exclusion> excludes{};
  std::string needs{};
  std::string heading{};
  bool repeats = true;  ///< Whether positional arguments may outnumber their placeholder's words.

  /// "-o, --output", or the placeholder of positional arguments.
  [[nodiscard]] std::string spellings() const;
};

/// The options of one command, in the order in which they are listed and set.
class OptionSet {
 public:
  /// Options that are added from now on are listed under `heading`.
  void begin_group(std::string heading) { heading_ = std::move(heading); }
  void add(Option option);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }
  /// Null if there is no such option.
  [[nodiscard]] const Option* find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::vector<Option> options_;
  std::string heading_;
};

}  // namespace windrow::cli
