#pragma once

// Work on numbered items that do not depend on each other, such as random draws or replicates.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/notices.hpp"
#include "exec/executor.hpp"
#include "exec/span.hpp"

namespace windrow {

/// What is left to do with the result of a slice. Deliveries run on the calling thread, in the
/// order of their items.
using Delivery = std::function<void()>;

/// The items from 0 up to `total`, and how to do a slice of them. The two functions run on the
/// executor's threads, and must give the same result.
struct RangeWork {
  std::uint64_t total = 0;
  std::uint64_t cpu_slice = 0;  ///< The items in a task for the CPU.
  std::uint64_t gpu_slice = 0;  ///< Those in a task for a GPU.
  std::function<Delivery(Span)> on_cpu;
  std::function<Delivery(GpuContext&, Span)> on_gpu;
  double item_cost = 1;  ///< Relative to the items of the job's other ranges.
};

struct RangeJob {
  std::vector<RangeWork> ranges;
  /// Whether a GPU does this work much faster. If not, it is used only when it is demanded.
  bool suits_gpu = false;
  std::size_t slices_on_each_gpu = 1;  ///< At a time. Small slices need several to fill a GPU.
  bool counts_records = false;         ///< Whether progress shows the items as records.
  bool needs_cpu = false;  ///< Whether no GPU is to do the work, even if one is demanded.
};

/// Cuts the ranges into slices, runs them on the executor and delivers their results in order.
/// Returns how many items the GPUs did. A slice on which a GPU fails is done again on the CPU.
std::uint64_t run_ranges(const RangeJob& job, Executor& executor, Notices& notices);

}  // namespace windrow
