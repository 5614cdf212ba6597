#pragma once

#include <string_view>

#include "io/header.hpp"

namespace windrow {

/// Adds a line of a VCF header, without its newline, to `header`. Returns whether it was the
/// #CHROM line, which is the last. Throws DataError.
bool parse_vcf_header_line(std::string_view line, Header& header);

}  // namespace windrow
