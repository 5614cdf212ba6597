#pragma once

#include <string>

#include "cli/command.hpp"

namespace windrow::cli {

/// windrow(1) in roff, made of the same texts as `--help`.
std::string man_page(const Commands& commands);

}  // namespace windrow::cli
