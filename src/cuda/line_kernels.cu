#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "source/gpu/gpu_decoder.hpp"
#include "source/gpu/plane_lines.hpp"

namespace windrow {
namespace {

constexpr std::size_t kSharedBytes = 48 << 10;  // What every GPU grants a block unasked.
static_assert((kGpuGroups + 1) * sizeof(CallTally) <= kSharedBytes);

/// Most chunks list few lines, so the grids for those are only large enough to fill the GPU once.
constexpr std::size_t kMostListedWarps = 4096;

__device__ CallTally* warp_tallies(const LineTable& table) {
  extern __shared__ std::uint32_t shared[];
  return reinterpret_cast<CallTally*>(shared) + threadIdx.x / kLanes * (table.rules.groups + 1);
}

__global__ void __launch_bounds__(kBlockThreads) head_kernel(LineTable table) {
  for (unsigned line = thread_number(); line < table.lines; line += thread_count())
    read_line_head(table, line);
}

__global__ void __launch_bounds__(kBlockThreads) count_kernel(LineTable table) {
  for (unsigned line = warp_number(); line < table.lines; line += warp_count()) {
    count_line_calls(DeviceWarp(), table, line, warp_tallies(table));
  }
}

__global__ void __launch_bounds__(kBlockThreads)
    count_bits_kernel(LineTable table, const __grid_constant__ PlaneTable planes) {
  for (unsigned line = warp_number(); line < table.lines; line += warp_count())
    count_line_calls(DeviceWarp(), table, line, warp_tallies(table), PlainRow(planes, line));
}

/// Takes the lines that the count kernel has listed. Only the first `mergers` warps have room in
/// `merged`, so only they take the sites of several records.
__global__ void __launch_bounds__(kBlockThreads)
    listed_kernel(LineTable table, MergedCall* merged, unsigned mergers) {
  for (unsigned i = warp_number(); i < table.counters->other_lines; i += warp_count()) {
    count_other_line(DeviceWarp(), table, table.other_lines[i], warp_tallies(table));
  }
  if (warp_number() >= mergers) return;
  for (unsigned i = warp_number(); i < table.counters->shared_sites; i += mergers) {
    count_shared_site(DeviceWarp(), table, table.shared_sites[i], warp_tallies(table),
                      merged + std::size_t{warp_number()} * table.samples);
  }
}

__global__ void __launch_bounds__(kBlockThreads) planes_kernel(LineTable table, PlaneTable planes) {
  for (unsigned line = warp_number(); line < table.lines; line += warp_count())
    fill_planes(DeviceWarp(), table, planes, line);
}

__global__ void __launch_bounds__(kBlockThreads)
    other_planes_kernel(LineTable table, PlaneTable planes) {
  for (unsigned i = warp_number(); i < table.counters->plane_lines; i += warp_count())
    fill_other_planes(DeviceWarp(), table, planes, table.other_lines[i]);
}

/// `counts` has a row for each of the sites.
__global__ void __launch_bounds__(kBlockThreads)
    later_site_kernel(LineTable table, DeviceLaterSites later, AlleleCounts* counts,
                      MergedCall* merged) {
  for (unsigned i = warp_number(); i < later.count; i += warp_count()) {
    count_later_site(DeviceWarp(), table, later.sites[i], warp_tallies(table),
                     merged + std::size_t{warp_number()} * table.samples,
                     counts + std::size_t{i} * table.rules.groups, later.reports[i]);
  }
}

std::size_t tally_bytes_of(const SiteRules& rules) {
  return (rules.groups + 1) * sizeof(CallTally);
}

/// How many warps merge `sites` sites. Each needs room for every sample.
std::size_t merging_warps(std::size_t sites, std::size_t samples) {
  return warps_with_scratch(sites, samples * sizeof(MergedCall), 12 << 20);
}

}  // namespace

std::size_t warps_with_scratch(std::size_t sites, std::size_t bytes, std::size_t most_bytes) {
  return std::min({sites, kMostListedWarps, 1 + most_bytes / bytes});
}

PlaneTable start_planes(GpuWorkspace& workspace, const DeviceText& text,
                        const DecodeContext& context) {
  if (context.rules.planes == PlaneUse::none) return {};
  const std::size_t half_words = 2 * context.planes.words();
  const std::size_t row_planes = context.rules.planes == PlaneUse::snps ? kSnpPlanes : kPlanes;
  return {workspace.upload(context.planes.slot_of), static_cast<std::uint32_t>(half_words),
          static_cast<std::uint32_t>(row_planes),
          workspace.allocate_zeros<std::uint32_t>(text.lines() * row_planes * half_words)};
}

LineTable count_lines(GpuWorkspace& workspace, const DeviceText& text, const DecodeContext& context,
                      const PlaneTable& planes) {
  const std::size_t lines = text.lines();
  const std::size_t samples = context.samples.size();
  const std::size_t name_room = 4096 + 32 * lines;
  const LineTable table{text.text,
                        text.newlines,
                        static_cast<std::uint32_t>(lines),
                        context.rules,
                        static_cast<std::uint32_t>(samples),
                        workspace.upload(context.group_of),
                        workspace.upload(context.group_sizes),
                        workspace.allocate<VcfHead>(lines),
                        workspace.allocate<LineReport>(lines),
                        workspace.allocate<AlleleCounts>(lines * context.rules.groups),
                        workspace.allocate<std::uint32_t>(lines),
                        workspace.allocate<char>(name_room),
                        static_cast<std::uint32_t>(name_room),
                        workspace.allocate_zeros<LineCounters>(1),
                        workspace.allocate<std::uint32_t>(lines)};
  launch<head_kernel>(workspace.stream(), {lines, kBlockThreads}, table);

  const std::size_t tally_bytes = tally_bytes_of(context.rules);
  const auto warps = static_cast<unsigned>(
      std::min<std::size_t>(kBlockThreads / kLanes, kSharedBytes / tally_bytes));
  const LaunchShape warp_a_line{lines * kLanes, warps * kLanes, warps * tally_bytes};
  if (planes.half_words > 0) {
    launch<count_bits_kernel>(workspace.stream(), warp_a_line, table, planes);
  } else {
    launch<count_kernel>(workspace.stream(), warp_a_line, table);
  }

  const std::size_t mergers = merging_warps(lines, samples);
  launch<listed_kernel>(
      workspace.stream(),
      {std::min(lines, kMostListedWarps) * kLanes, warps * kLanes, warps * tally_bytes}, table,
      workspace.allocate<MergedCall>(mergers * samples), static_cast<unsigned>(mergers));
  return table;
}

void finish_planes(GpuWorkspace& workspace, const LineTable& table, const PlaneTable& planes) {
  const std::size_t lines = table.lines;
  launch<planes_kernel>(workspace.stream(), {lines * kLanes, kBlockThreads}, table, planes);
  launch<other_planes_kernel>(workspace.stream(),
                              {std::min(lines, kMostListedWarps) * kLanes, kBlockThreads}, table,
                              planes);
}

DeviceLaterSites count_later_sites(GpuWorkspace& workspace, LineTable& table, LaterReports& later) {
  const std::size_t count = later.sites.size();
  if (count == 0) return {};
  const std::size_t line_counts = std::size_t{table.lines} * table.rules.groups;
  table.counts = workspace.extend(table.counts, line_counts, count * table.rules.groups);
  const DeviceLaterSites sites{workspace.upload(later.sites), workspace.allocate<SiteReport>(count),
                               static_cast<std::uint32_t>(count)};
  const std::size_t mergers = merging_warps(count, table.samples);
  launch<later_site_kernel>(
      workspace.stream(), {mergers * kLanes, kLanes, tally_bytes_of(table.rules)}, table, sites,
      table.counts + line_counts, workspace.allocate<MergedCall>(mergers * table.samples));
  later.reports.resize(count);
  workspace.download(later.reports.data(), sites.reports, count);
  return sites;
}

}  // namespace windrow
