#include <algorithm>
#include <cstring>
#include <type_traits>

#include "analyses/haplotype/transposed.hpp"
#include "analyses/haplotype/warp_passes.hpp"
#include "cuda/context.cuh"
#include "cuda/launch.cuh"

namespace windrow::pbwt {
namespace {

constexpr unsigned kWarpsPerBlock = 2;
/// Each warp starts with a sort, which costs as much as a dozen cores of iHH. Fewer warps with
/// longer runs are therefore faster there, as long as several blocks of cores fill the GPU.
template <class Measure>
constexpr std::size_t kMostWarps = std::is_same_v<Measure, IhhMeasure> ? 512 : 2048;
constexpr std::size_t kWorkspaceBytes = std::size_t{300} << 20;

/// The workspaces of all warps, one after another.
struct Workspaces {
  std::uint32_t* arrays;
  Break* breaks;
  PairCounts* lost;
  std::size_t array_size;  ///< More than the haplotypes, and a multiple of kLanes.
  std::size_t lost_size;
  unsigned count;

  __device__ Workspace of(unsigned warp) const {
    std::uint32_t* own = arrays + 4 * array_size * warp;
    return {own,
            own + array_size,
            own + 2 * array_size,
            own + 3 * array_size,
            breaks + array_size * warp,
            lost + lost_size * warp};
  }
};

/// A warp takes 32 haplotypes in 32 rows. Each of the `count` rows has `stride` bits.
__global__ void __launch_bounds__(kBlockThreads)
    transpose_kernel(const std::uint32_t* rows, std::size_t count, std::size_t stride,
                     std::size_t tiles, std::uint32_t* alleles) {
  const DeviceWarp warp;
  const std::size_t words = stride / kLanes;
  for (std::size_t tile = warp_number(); tile < tiles; tile += warp_count()) {
    const std::size_t row = tile / words * kRowsPerWord + warp.lane();
    const std::uint32_t bits = row < count ? rows[row * words + tile % words] : 0;
    std::uint32_t own = 0;
    for (unsigned haplotype = 0; haplotype < kLanes; ++haplotype) {
      const std::uint32_t of_rows = warp.ballot((bits >> haplotype & 1) != 0);
      if (haplotype == warp.lane()) own = of_rows;
    }
    alleles[tile * kLanes + warp.lane()] = own;
  }
}

/// Returns TransposedView::alleles on the device.
const std::uint32_t* upload_alleles(GpuWorkspace& workspace, const ScoringTask& task) {
  constexpr std::size_t kPieceBytes = 2 << 20;
  const std::size_t row_bytes = task.stride / 8;
  const std::size_t piece_rows = kPieceBytes / row_bytes + 1;
  char* const rows = workspace.allocate<char>(task.rows.size() * row_bytes);
  for (std::size_t first = 0; first < task.rows.size(); first += piece_rows) {
    const std::size_t count = std::min(piece_rows, task.rows.size() - first);
    char* const staged = workspace.stage(count * row_bytes);
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(staged + i * row_bytes, task.rows[first + i], row_bytes);
    }
    check(cudaMemcpyAsync(rows + first * row_bytes, staged, count * row_bytes,
                          cudaMemcpyHostToDevice, workspace.stream()));
  }
  auto* const alleles = workspace.allocate<std::uint32_t>(task.transposed_words());
  launch<transpose_kernel>(workspace.stream(), {task.transposed_words(), kBlockThreads},
                           reinterpret_cast<const std::uint32_t*>(rows), task.rows.size(),
                           task.stride, task.transposed_words() / kLanes, alleles);
  return alleles;
}

/// A warp takes a run of cores: it sorts the haplotypes at the first and advances to the others.
template <class Measure>
__global__ void measure_runs(TransposedView transposed, Workspaces work, Measure measure,
                             std::uint32_t cores, std::uint32_t run,
                             typename Measure::Result* results) {
  if (warp_number() >= work.count) return;
  const std::uint32_t begin = warp_number() * run;
  measure_cores(WarpPasses<DeviceWarp>{}, transposed, work.of(warp_number()), measure, begin,
                min(begin + run, cores), results);
}

}  // namespace

template <class Measure>
std::vector<typename Measure::Result> measure_on_gpu(GpuContext& gpu, const ScoringTask& task,
                                                     const Measure& measure) {
  using Result = typename Measure::Result;
  std::vector<Result> results(task.cores.size());
  if (results.empty()) return results;
  GpuTask leases(gpu);
  GpuWorkspace& workspace = leases.workspace;
  const TransposedView view{task.haplotypes,
                            task.stride,
                            upload_alleles(workspace, task),
                            workspace.upload(task.alt_copies),
                            workspace.upload(task.widths),
                            workspace.upload(task.cores),
                            task.distances.empty() ? nullptr : workspace.upload(task.distances)};

  Workspaces work{};
  work.array_size = (task.haplotypes / kLanes + 1) * kLanes;
  work.lost_size = task.longest_reach() + 1;
  const std::size_t bytes_each = work.array_size * (4 * sizeof(std::uint32_t) + sizeof(Break)) +
                                 work.lost_size * sizeof(PairCounts);
  const std::size_t warps =
      std::clamp<std::size_t>(kWorkspaceBytes / bytes_each, 1, kMostWarps<Measure>);
  const auto run = static_cast<std::uint32_t>((results.size() + warps - 1) / warps);
  work.count = static_cast<unsigned>((results.size() + run - 1) / run);
  work.arrays = workspace.allocate<std::uint32_t>(4 * work.array_size * work.count);
  work.breaks = workspace.allocate<Break>(work.array_size * work.count);
  work.lost = workspace.allocate<PairCounts>(work.lost_size * work.count);

  Result* on_device = workspace.allocate<Result>(results.size());
  launch<measure_runs<Measure>>(
      workspace.stream(), {std::size_t{work.count} * kLanes, kWarpsPerBlock * kLanes}, view, work,
      measure, static_cast<std::uint32_t>(results.size()), run, on_device);
  workspace.download(results.data(), on_device, results.size());
  leases.stream.finish();
  return results;
}

template std::vector<Areas> measure_on_gpu(GpuContext&, const ScoringTask&, const IhhMeasure&);
template std::vector<HaplotypeGroupSizes> measure_on_gpu(GpuContext&, const ScoringTask&,
                                                         const GroupSizesMeasure&);

}  // namespace windrow::pbwt
