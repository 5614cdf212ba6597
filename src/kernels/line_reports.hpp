#pragma once

// The host's part in decoding on the GPU: bookkeeping over the reports of a chunk's lines.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "decode/context.hpp"
#include "decode/site_batch.hpp"
#include "kernels/lines.hpp"
#include "windrow/search.hpp"

namespace windrow {

/// The lines from the first break to the last (see RecordFormat). Empty if there are not two.
IndexRange interior_of(std::span<const LineReport> reports);

/// The site index of the interior, whose rows are line numbers; none if the chunk is declined.
std::optional<SiteBatch> index_sites(std::span<const LineReport> reports, IndexRange interior,
                                     std::string_view names, const PositionRules& positions);

}  // namespace windrow
