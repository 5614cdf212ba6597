#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/interval.hpp"

namespace windrow {

/// A whole number from 0 to limits::kPosition, as people and programs write one: "100000",
/// "100,000", R's "1e+05" or pandas' "100000.0". Not a spreadsheet's "1.23E+08", which is rounded.
std::optional<std::int64_t> parse_position(std::string_view text);

/// The union of intervals in any order: sorted, and none empty, overlapping or adjoining.
std::vector<Interval> unite(std::vector<Interval> intervals);

/// "chr:first-last".
std::string span_name(std::string_view contig, Interval span);

}  // namespace windrow
