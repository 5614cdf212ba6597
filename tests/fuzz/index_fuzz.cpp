// The inflated bytes of a .tbi or .csi.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "io/index_file.hpp"
#include "windrow/limits.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using windrow::limits::kPosition;
  try {
    for (const auto& contig : windrow::parse_index({reinterpret_cast<const char*>(data), size})) {
      for (const std::int64_t position : {std::int64_t{1}, std::int64_t{20'000}, kPosition}) {
        const std::uint64_t floor = contig.floor(position);
        const std::uint64_t ceiling = contig.ceiling(position);
        // Stepping back from floor to floor must come to an end.
        const bool descends = floor == contig.begin || contig.floor_before(floor) < floor;
        if (!descends || floor < contig.begin || floor >= contig.end || ceiling > contig.end) {
          std::abort();
        }
      }
    }
  } catch (const windrow::UnusableIndex&) {
    return 0;
  }
  return 0;
}
