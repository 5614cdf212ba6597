#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/option.hpp"
#include "cli/settings.hpp"

namespace windrow::cli {

/// A TOML file whose keys are the names of options. They stand at the top, or in a table with the
/// name of their command, which then wins.
class ConfigFile {
 public:
  /// Throws Error if the file cannot be read, and UsageError if it is not TOML or has a table
  /// that is not one of `commands`.
  ConfigFile(const std::string& path, std::span<const std::string> commands);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The one command that has a table. Throws UsageError.
  [[nodiscard]] const std::string& command() const;
  /// Throws UsageError for a key that is not among `options` or a value of the wrong type.
  [[nodiscard]] Settings settings(const std::string& command, const OptionSet& options) const;

  struct Entry {
    enum class Type { boolean, scalar, array, other };

    std::string table;  ///< Empty at the top.
    std::string key;
    unsigned line = 0;
    Type type = Type::other;
    std::vector<std::string> values{};
  };

 private:
  std::string path_;
  std::vector<std::string> tables_;
  std::vector<Entry> entries_;  ///< Those at the top come first.
};

/// The text of a file that gives `command` the same settings. Throws Error if TOML cannot.
std::string format_config(const std::string& command, const OptionSet& options,
                          const Settings& settings);

}  // namespace windrow::cli
