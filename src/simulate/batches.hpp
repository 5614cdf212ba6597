#pragma once

// Shares a simulation's draws or replicates between the CPU's threads and the GPU.

#include <cstdint>
#include <functional>

#include "core/thread_pool.hpp"
#include "gpu/gpu_choice.hpp"
#include "simulate/draw_plan.hpp"
#include "windrow/run.hpp"

namespace windrow::simulation {

/// Does the work on a span, and returns what is then to be done with the result. Those steps run
/// on the calling thread, in the order of their spans.
using Step = std::function<void()>;
using BatchWork = std::function<Step(Span)>;

struct Batches {
  std::uint64_t total = 0;
  std::uint64_t cpu_batch = 0;
  std::uint64_t gpu_batch = 0;  ///< A multiple of whatever the CPU's must be a multiple of.
  /// Whether the GPU does this work much faster. If not, it is used only on demand.
  bool suits_gpu = false;
  BatchWork on_cpu;  ///< On any thread.
  BatchWork on_gpu;  ///< On the calling thread. If it throws GpuError, the CPU may take over.
};

class BatchRunner {
 public:
  /// Throws Error if `options` demand a GPU and there is none.
  explicit BatchRunner(const RunOptions& options);

  /// Returns how much of the total the GPU did.
  std::uint64_t run(const Batches& batches);

  /// For what `on_gpu` leaves to the CPU. It is idle then.
  ThreadPool& pool() { return pool_; }

 private:
  const RunOptions& options_;
  GpuChoice gpu_;
  ThreadPool pool_;
};

}  // namespace windrow::simulation
