#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "records.hpp"
#include "statistics.hpp"

/// The slow, obvious twins of the jobs of `windrow cate`. Every record of the input is on one
/// contig, and spans include both ends.
namespace windrow::reference {

/// The columns of an .nt table, by their headings.
Values cate_neutrality(const Input& input, std::int64_t first, std::int64_t last);

/// The columns of an .fst table. `populations` has a letter for each sample; `-` leaves it out.
Values cate_fst(const Input& input, const std::string& populations, std::int64_t first,
                std::int64_t last);

/// Each haplotype's bases at the records of a span, all of which are fully called.
std::vector<std::string> cate_haplotypes(const Input& input, std::int64_t first, std::int64_t last);

}  // namespace windrow::reference
