// The sums of `introgression`: see analyses/introgression/pattern_kernels.hpp.

#include "analyses/introgression/pattern_kernels.hpp"
#include "cuda/device_rows.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"

namespace windrow {
namespace {

using gene_flow::PatternJob;

__global__ void __launch_bounds__(kBlockThreads) trio_sites_kernel(PatternJob job) {
  for (unsigned site = thread_number(); site < job.site_count; site += thread_count())
    job.read_site(site);
}

/// The number of warps that one stretch of sites has work for.
__host__ __device__ std::size_t warps_for_stretch(const PatternJob& job) {
  return std::size_t{job.total_rows() + job.pair_count} * ((job.populations + kLanes - 1) / kLanes);
}

__global__ void __launch_bounds__(kBlockThreads)
    patterns_kernel(PatternJob job, const gene_flow::SiteStretch* stretches, std::size_t count) {
  const std::uint32_t rows = job.total_rows() + job.pair_count;
  const std::size_t each = warps_for_stretch(job);
  const bool has_incomplete = (*job.kinds)[gene_flow::kIncomplete] > 0;
  for (std::size_t i = warp_number(); i < count * each; i += warp_count()) {
    const std::uint32_t row = i % each % rows;
    if (has_incomplete || row < job.populations || row >= job.total_rows())
      job.add_stretch(DeviceWarp(), stretches[i / each], row, i % each / rows * kLanes);
  }
}

}  // namespace

gene_flow::PatternSums gene_flow::sum_patterns_on_gpu(const DeviceRows& device,
                                                      const PatternWork& work) {
  RowsTask task(device, StreamLease::Length::lengthy);
  GpuWorkspace& workspace = task.workspace;
  const std::size_t sites = work.sites.size();
  const std::size_t populations = work.places.size();
  const std::size_t pairs = work.rows.pairs().size();
  const std::size_t sums = (populations + (3 + work.cells) * pairs) * populations;
  const PatternJob job{task.arrays.counts,
                       static_cast<std::uint32_t>(task.arrays.groups),
                       workspace.upload(work.places),
                       static_cast<std::uint32_t>(populations),
                       work.outgroup,
                       workspace.upload(work.rows.pairs()),
                       static_cast<std::uint32_t>(pairs),
                       workspace.upload(work.sites),
                       static_cast<std::uint32_t>(sites),
                       workspace.allocate<PatternJob::SiteFacts>(sites),
                       workspace.allocate<BaseShares>(sites * populations),
                       workspace.allocate<BaseShares>(sites * populations),
                       workspace.allocate_zeros<SiteKinds>(1),
                       workspace.allocate_zeros<SplitSum>(sums)};
  launch<trio_sites_kernel>(workspace.stream(), {sites, kBlockThreads}, job);
  launch<patterns_kernel>(
      workspace.stream(),
      {work.stretches.size() * warps_for_stretch(job) * windrow::kLanes, kBlockThreads}, job,
      workspace.upload(work.stretches), work.stretches.size());
  PatternSums found;
  workspace.download(found.sums, job.sums, sums);
  workspace.download(&found.kinds, job.kinds, 1);
  task.stream.finish();
  return found;
}

}  // namespace windrow
