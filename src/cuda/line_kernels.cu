#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "kernels/gpu_decoder.hpp"

namespace windrow {
namespace {

constexpr std::size_t kSharedBytes = 48 << 10;  // What every GPU grants a block unasked.
static_assert((kGpuGroups + 1) * sizeof(CallTally) <= kSharedBytes);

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
    shared_site_kernel(LineTable table, MergedCall* merged) {
  for (unsigned i = warp_number(); i < table.counters->shared_sites; i += warp_count()) {
    count_shared_site(DeviceWarp(), table, table.shared_sites[i], warp_tallies(table),
                      merged + std::size_t{warp_number()} * table.samples);
  }
}

}  // namespace

LineTable count_lines(Channel& channel, const DeviceText& text, const DecodeContext& context) {
  const std::size_t lines = text.newline_count == 0 ? 0 : text.newline_count - 1;
  const std::size_t samples = context.samples.size();
  const std::size_t name_room = 4096 + 32 * lines;
  const LineTable table{text.text,
                        text.newlines,
                        static_cast<std::uint32_t>(lines),
                        context.rules,
                        static_cast<std::uint32_t>(samples),
                        channel.upload(context.group_of),
                        channel.upload(context.group_sizes),
                        channel.allocate<VcfHead>(lines),
                        channel.allocate<LineReport>(lines),
                        channel.allocate<AlleleCounts>(lines * context.rules.groups),
                        channel.allocate<std::uint32_t>(lines),
                        channel.allocate<char>(name_room),
                        static_cast<std::uint32_t>(name_room),
                        channel.allocate<LineCounters>(1)};
  check(cudaMemsetAsync(table.counters, 0, sizeof(LineCounters), channel.stream()));
  launch<head_kernel>(channel.stream(), {lines, kBlockThreads}, table);

  const std::size_t tally_bytes = (context.rules.groups + 1) * sizeof(CallTally);
  const auto warps = static_cast<unsigned>(
      std::min<std::size_t>(kBlockThreads / kLanes, kSharedBytes / tally_bytes));
  launch<count_kernel>(channel.stream(), {lines * kLanes, warps * kLanes, warps * tally_bytes},
                       table);

  constexpr std::size_t kMergingBytes = 12 << 20;
  const std::size_t mergers =
      std::min({lines, std::size_t{2048}, 1 + kMergingBytes / (samples * sizeof(MergedCall))});
  launch<shared_site_kernel>(channel.stream(), {mergers * kLanes, kLanes, tally_bytes}, table,
                             channel.allocate<MergedCall>(mergers * samples));
  return table;
}

}  // namespace windrow
