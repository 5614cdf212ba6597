#pragma once

// The host's part in decoding on the GPU. The kernels of lines.hpp write a report on each line of a
// chunk, and these functions build the chunk's list of sites from the reports.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "source/gpu/later_sites.hpp"
#include "source/gpu/lines.hpp"
#include "source/gpu/snp_lines.hpp"
#include "source/records/context.hpp"
#include "source/records/site_batch.hpp"
#include "windrow/search.hpp"

namespace windrow {

/// Returns the chunk's interior, which is the lines from its first change of position up to its
/// last (see DecodedChunk). The range is empty if the position changes fewer than two times.
IndexRange interior_of(std::span<const LineReport> reports);

/// Lists, in order, the positions that a REF of the interior covers beyond its own POS, so that
/// `count_later_site` can count them. It returns nothing if there are so many, or so many lines
/// overlap them, that the chunk must be left to the CPU.
std::optional<std::vector<LaterSite>> list_later_sites(std::span<const LineReport> reports,
                                                       IndexRange interior);

/// The positions from `list_later_sites`, and what `count_later_site` found at each. Their rows of
/// counts follow the rows of the chunk's lines.
struct LaterReports {
  std::vector<LaterSite> sites;
  std::vector<SiteReport> reports;
};

/// Builds the batch of the interior's sites, without their counts. Site::row is the number of the
/// site's line or, for one of `later`, of its row after those of the lines. `names` holds the text
/// of LineTable::names. It returns nothing if the chunk must be left to the CPU.
std::optional<SiteBatch> index_sites(std::span<const LineReport> reports, IndexRange interior,
                                     std::string_view names, const DecodeContext& context,
                                     const LaterReports& later = {});

/// Lists the SNPs among the batch's sites in SiteBatch::snps, without their bits. `reports` has an
/// entry for each Site::row, and a row has `words`. It returns false if the chunk must be left to
/// the CPU.
bool index_snps(std::span<const SnpReport> reports, std::size_t words, SiteBatch& batch);

}  // namespace windrow
