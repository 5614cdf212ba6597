#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace windrow::cli {

/// Runs the command that `arguments` name, reports any failure, and returns the exit status.
int run_program(const Commands& commands, std::vector<std::string> arguments);

}  // namespace windrow::cli
