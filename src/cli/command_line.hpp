#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/settings.hpp"

namespace windrow::cli {

struct CommandLine {
  std::string reply;  ///< The text of `--help` or `--version`. If set, there is nothing to run.
  Settings settings;
  std::optional<std::string> config_path;
  bool print_config = false;
};

/// Parses the arguments that follow the name of `command`. Throws UsageError.
CommandLine parse_command_line(const Command& command, const std::vector<std::string>& arguments);

/// The text of `windrow --help`.
std::string program_help(const Commands& commands);

}  // namespace windrow::cli
