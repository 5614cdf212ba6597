// Runs of homozygosity: see analyses/samples/run_kernels.hpp.

#include <vector>

#include "analyses/samples/run_kernels.hpp"
#include "cuda/context.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"

namespace windrow {
namespace {

using by_sample::RunJob;

__global__ void __launch_bounds__(kBlockThreads)
    start_steps_kernel(RunJob job, std::size_t groups) {
  for (std::size_t i = thread_number(); i < groups * job.snps; i += thread_count())
    job.start_step(i % groups, i / groups);
}

__global__ void __launch_bounds__(kBlockThreads)
    finish_steps_kernel(RunJob job, std::size_t groups) {
  for (std::size_t i = thread_number(); i < groups * job.snps; i += thread_count())
    job.finish_step(i / job.snps, i % job.snps);
}

__global__ void __launch_bounds__(kLanes) walk_kernel(RunJob job) {
  __shared__ alignas(by_sample::StagedSteps) char staged[sizeof(by_sample::StagedSteps)];
  for (unsigned word = warp_number(); word < job.words; word += warp_count())
    job.walk(DeviceWarp(), word, *reinterpret_cast<by_sample::StagedSteps*>(staged));
}

}  // namespace

std::vector<by_sample::FoundRun> by_sample::walk_on_gpu(const DeviceSnps& snps,
                                                        const RunModel& model,
                                                        const SampleSlots& samples,
                                                        std::vector<Paths>& paths) {
  GpuTask task(*snps.codes.gpu);
  GpuWorkspace& workspace = task.workspace;
  const std::uint32_t words = snps.codes.layout.words;
  const std::size_t groups = samples.groups.size();
  const std::size_t steps = groups * snps.positions.size();
  RunJob job{model,
             reinterpret_cast<const std::uint64_t*>(snps.codes.memory->get()) + snps.first * words,
             words,
             workspace.upload(snps.positions),
             static_cast<std::uint32_t>(snps.positions.size()),
             workspace.upload(samples.groups),
             workspace.upload(samples.occupied),
             workspace.allocate<PopulationStep>(steps),
             nullptr,
             nullptr,
             0,
             nullptr};
  job.model.table = workspace.upload(std::vector(model.table, model.table + RunModel::kTabulated));
  launch<start_steps_kernel>(workspace.stream(), {steps, kBlockThreads}, job, groups);
  launch<finish_steps_kernel>(workspace.stream(), {steps, kBlockThreads}, job, groups);
  // If the runs do not fit, the walk is repeated with room for all.
  std::uint32_t found = job.snps + words * kLanes;
  while (found > job.room) {
    job.room = found;
    job.paths = workspace.upload(paths);
    job.runs = workspace.allocate<FoundRun>(job.room);
    job.found = workspace.allocate_zeros<std::uint32_t>(1);
    launch<walk_kernel>(workspace.stream(), {std::size_t{words} * kLanes, kLanes}, job);
    workspace.download(&found, job.found, 1);
    workspace.wait();
  }
  std::vector<FoundRun> runs;
  workspace.download(runs, job.runs, found);
  workspace.download(paths.data(), job.paths, paths.size());
  task.stream.finish();
  return runs;
}

}  // namespace windrow
