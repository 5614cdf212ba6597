// Sums over the calls of SNPs, by group and by sample.

#include <vector>

#include "analyses/samples/slot_sums.hpp"
#include "cuda/device_rows.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "engine/matrix/group_sums.hpp"

namespace windrow {
namespace {

using by_sample::SlotSumsJob;

__global__ void __launch_bounds__(kBlockThreads)
    group_sums_kernel(SnpBits snps, const SampleSlots::Group* groups, unsigned count,
                      WholeDoseSum* sums) {
  for (std::size_t i = thread_number(); i < std::size_t{snps.count} * count; i += thread_count())
    sums[i] = sum_in_group(snps, i / count, groups[i % count]);
}

__global__ void __launch_bounds__(kBlockThreads) singletons_kernel(SlotSumsJob job) {
  for (unsigned snp = thread_number(); snp < job.snps.count; snp += thread_count())
    by_sample::add_singletons(job, snp);
}

__global__ void __launch_bounds__(kBlockThreads)
    slot_sums_kernel(SlotSumsJob job, std::size_t threads) {
  for (std::size_t i = thread_number(); i < threads; i += thread_count())
    by_sample::add_calls(job, i / job.snps.words * SlotSumsJob::kSnpsAtOnce, i % job.snps.words);
}

const WholeDoseSum* queue_group_sums(GpuWorkspace& workspace, SnpBits snps,
                                     const SampleSlots::Group* groups, std::size_t count) {
  auto* const sums = workspace.allocate<WholeDoseSum>(snps.count * count);
  launch<group_sums_kernel>(workspace.stream(), {snps.count * count, kBlockThreads}, snps, groups,
                            static_cast<unsigned>(count), sums);
  return sums;
}

}  // namespace

std::vector<WholeDoseSum> sum_groups_on_gpu(const DeviceRows& device,
                                            const std::vector<std::uint32_t>& rows,
                                            const std::vector<SampleSlots::Group>& groups) {
  RowsTask task(device);
  GpuWorkspace& workspace = task.workspace;
  std::vector<WholeDoseSum> sums;
  workspace.download(
      sums,
      queue_group_sums(workspace, task.snps_at(rows), workspace.upload(groups), groups.size()),
      rows.size() * groups.size());
  task.stream.finish();
  return sums;
}

by_sample::BatchSlotSums by_sample::sum_slots_on_gpu(const DeviceRows& device,
                                                     const std::vector<std::uint32_t>& rows,
                                                     const SampleSlots& samples) {
  RowsTask task(device);
  GpuWorkspace& workspace = task.workspace;
  const SnpBits snps = task.snps_at(rows);
  const SampleSlots::Group* const groups = workspace.upload(samples.groups);
  const std::size_t count = samples.groups.size();
  const SlotSumsJob job{snps,
                        groups,
                        static_cast<std::uint32_t>(count),
                        workspace.upload(samples.occupied),
                        queue_group_sums(workspace, snps, groups, count),
                        workspace.allocate_zeros<SlotSums>(samples.slots()),
                        workspace.allocate_zeros<SplitSum>(count)};
  launch<singletons_kernel>(workspace.stream(), {rows.size(), kBlockThreads}, job);
  const std::size_t threads =
      (rows.size() + SlotSumsJob::kSnpsAtOnce - 1) / SlotSumsJob::kSnpsAtOnce * snps.words;
  launch<slot_sums_kernel>(workspace.stream(), {threads, kBlockThreads}, job, threads);
  BatchSlotSums sums;
  workspace.download(sums.by_slot, job.by_slot, samples.slots());
  workspace.download(sums.expected, job.expected, count);
  task.stream.finish();
  return sums;
}

}  // namespace windrow
