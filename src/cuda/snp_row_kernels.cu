// Launches the steps of source/gpu/snp_lines.hpp.

#include <numeric>
#include <vector>

#include "cuda/launch.cuh"
#include "cuda/stages.cuh"

namespace windrow {
namespace {

/// Every SNP of some files needs the general parser, so many warps get scratch memory.
constexpr std::size_t kSnpScratchBytes = std::size_t{100} << 20;

/// `others` starts with the number of the rows that follow it.
__global__ void __launch_bounds__(kBlockThreads)
    snp_report_kernel(LineTable table, SnpTable snps, std::uint32_t* others) {
  for (unsigned row = thread_number(); row < snps.rows; row += thread_count()) {
    if (report_snp_row(table, snps, row)) others[1 + bump(others[0])] = row;
  }
}

__global__ void __launch_bounds__(kLanes)
    other_snps_kernel(LineTable table, SnpTable snps, const std::uint32_t* others,
                      MergedSample* merged) {
  for (unsigned i = warp_number(); i < others[0]; i += warp_count()) {
    fill_other_snp_row(DeviceWarp(), table, snps, others[1 + i],
                       merged + std::size_t{warp_number()} * table.samples);
  }
}

__global__ void __launch_bounds__(kLanes)
    depths_kernel(LineTable table, SnpTable snps, const std::uint8_t* is_used, DepthSum* sums,
                  std::uint8_t* scratch, std::uint32_t* faults) {
  for (unsigned row = warp_number(); row < snps.rows; row += warp_count()) {
    if (!add_depths_of_row(DeviceWarp(), table, snps, row, is_used[row] != 0 ? sums : nullptr,
                           scratch + std::size_t{warp_number()} * table.samples)) {
      *faults = 1;
    }
  }
}

}  // namespace

SnpTable finish_snp_rows(GpuWorkspace& workspace, const LineTable& table, const PlaneTable& planes,
                         const DeviceLaterSites& later, const DecodeContext& context) {
  const std::uint32_t rows = table.lines + later.count;
  const auto sizes = context.group_sizes.begin();
  SnpTable snps{planes,
                std::accumulate(sizes, sizes + context.rules.populations, 0U),
                workspace.allocate<SnpReport>(rows),
                later.sites,
                later.reports,
                rows};
  if (later.count > 0) {
    const std::size_t row_words = kSnpPlanes * snps.half_words;
    snps.bits = workspace.extend(snps.bits, table.lines * row_words, later.count * row_words);
  }
  auto* const others = workspace.allocate_zeros<std::uint32_t>(1 + std::size_t{snps.rows});
  launch<snp_report_kernel>(workspace.stream(), {snps.rows, kBlockThreads}, table, snps, others);
  const std::size_t warps =
      warps_with_scratch(snps.rows, table.samples * sizeof(MergedSample), kSnpScratchBytes);
  launch<other_snps_kernel>(workspace.stream(), {warps * kLanes, kLanes}, table, snps, others,
                            workspace.allocate<MergedSample>(warps * table.samples));
  return snps;
}

bool sum_depths(GpuWorkspace& workspace, const LineTable& table, const SnpTable& snps,
                SiteBatch& batch) {
  std::vector<std::uint8_t> is_used(snps.rows);
  for (const Snp& snp : batch.snps.snps) is_used[batch.sites[snp.site].row] = 1;
  StreamLease stream(workspace, StreamLease::Length::lengthy);
  const std::size_t slots = batch.snps.words * kSamplesPerPlaneWord;
  auto* const sums = workspace.allocate_zeros<DepthSum>(slots);
  auto* const faults = workspace.allocate_zeros<std::uint32_t>(1);
  const std::size_t warps = warps_with_scratch(snps.rows, table.samples, kSnpScratchBytes);
  launch<depths_kernel>(workspace.stream(), {warps * kLanes, kLanes}, table, snps,
                        workspace.upload(is_used), sums,
                        workspace.allocate<std::uint8_t>(warps * table.samples), faults);
  std::uint32_t has_faults = 0;
  workspace.download(batch.depths, sums, slots);
  workspace.download(&has_faults, faults, 1);
  stream.finish();
  return has_faults == 0;
}

}  // namespace windrow
