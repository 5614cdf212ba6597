#pragma once

// The stages of decoding a chunk on the GPU. All device memory is the workspace's.

#include <cstdint>
#include <optional>

#include "cuda/context.cuh"
#include "source/gpu/line_reports.hpp"
#include "source/gpu/lines.hpp"
#include "source/gpu/text_blocks.hpp"
#include "source/records/context.hpp"

namespace windrow {

constexpr unsigned kBlockThreads = 128;

/// A chunk's text on the device, and where its newlines are.
struct DeviceText {
  const char* text;
  const std::uint64_t* newlines;
  std::uint32_t newline_count;

  /// The whole lines, which lie between two newlines.
  [[nodiscard]] std::uint32_t lines() const { return newline_count == 0 ? 0 : newline_count - 1; }
};

/// Loads the kernels of `make_text` on the calling thread's GPU, and returns the tables that they
/// need there. The tables are never freed. Throws GpuError.
const CrcTables* load_text_kernels();

/// Inflates `bytes` if they are `compressed`, checks them and finds their newlines. `bytes` must be
/// padded. It returns nothing if a block is damaged, or has more newlines than lines with that many
/// `samples` could account for.
std::optional<DeviceText> make_text(GpuWorkspace& workspace, char* bytes, bool compressed,
                                    const BlockLayout& layout, std::size_t samples);

/// Returns clear rows of bits for the lines of a text. It has no bits unless the rules ask for
/// planes or for rows of SNPs.
PlaneTable start_planes(GpuWorkspace& workspace, const DeviceText& text,
                        const DecodeContext& context);

/// Queues steps 1 to 3 of source/gpu/lines.hpp, and returns the table whose reports, names and
/// counts they fill. They also write the plain rows of `planes`, if that has bits.
LineTable count_lines(GpuWorkspace& workspace, const DeviceText& text, const DecodeContext& context,
                      const PlaneTable& planes);

/// The later sites of a chunk and their reports, in device memory.
struct DeviceLaterSites {
  const LaterSite* sites = nullptr;
  SiteReport* reports = nullptr;
  std::uint32_t count = 0;
};

/// Queues the counting of `later.sites` (see source/gpu/later_sites.hpp). The table gains their
/// rows of counts, and `later.reports` is filled by the workspace's next `wait`.
DeviceLaterSites count_later_sites(GpuWorkspace& workspace, LineTable& table, LaterReports& later);

/// Returns how many warps should take `sites` sites, if each needs `bytes` of scratch memory.
std::size_t warps_with_scratch(std::size_t sites, std::size_t bytes, std::size_t most_bytes);

/// Queues the kernels that complete the rows of SNPs of counted lines and later sites, and that
/// write their reports.
SnpTable finish_snp_rows(GpuWorkspace& workspace, const LineTable& table, const PlaneTable& planes,
                         const DeviceLaterSites& later, const DecodeContext& context);

/// Fills in the depths at the batch's SNPs. It returns false if a depth is not a number.
bool sum_depths(GpuWorkspace& workspace, const LineTable& table, const SnpTable& snps,
                SiteBatch& batch);

/// Queues the kernels that complete the genotype planes of counted lines, and the table's reports.
void finish_planes(GpuWorkspace& workspace, const LineTable& table, const PlaneTable& planes);

}  // namespace windrow
