#pragma once

#include <string>

#include "cli/command.hpp"

namespace windrow::cli {

/// The text of `windrow --help`.
std::string program_help(const Commands& commands);

/// The text of `windrow COMMAND --help`. CLI11's own changes from version to version.
std::string command_help(const Command& command);

}  // namespace windrow::cli
