#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "coalescent/work.hpp"
#include "core/thread_pool.hpp"
#include "gpu/gpu_choice.hpp"

namespace windrow::coalescent {

/// Rough times on one core. They size the slices and choose the back end, and change no result.
inline constexpr double kLeafNanoseconds = 10;
inline constexpr double kMutationNanoseconds = 20;
inline constexpr double kStepNanoseconds = 2;

struct Slice {
  ReplicateRange range;
  bool for_gpu;  ///< One that was cut for a core would take a GPU as long as a large one.
};

/// Cuts replicates into slices, runs them on the pool or the GPU, and hands them back in order.
class Scheduler {
 public:
  /// `nanoseconds` is the time of all the work on one core. Unless the work `suits_gpu`, a GPU gets
  /// it only on demand.
  Scheduler(const RunOptions& run, ThreadPool& pool, double nanoseconds, bool suits_gpu)
      : run_(run),
        threads_(pool.size()),
        nanoseconds_(nanoseconds),
        gpu_(run.backend),
        slices_(pool, ThreadPool::Priority::normal) {
    if (suits_gpu && 1e-9 * nanoseconds / threads_ > kSecondsThatRepayGpu)
      gpu_.start_in_background();
  }

  struct Cost {
    double nanoseconds;        ///< Of one replicate.
    std::uint32_t most_count;  ///< Of replicates in a slice.
  };

  /// What is left to do for a slice on the calling thread.
  using Delivery = std::function<void()>;

  /// Calls `task(slice)` on other threads, for slices that make up the replicates. What it refers
  /// to must outlive this.
  template <class Task>
  void add(std::uint32_t replicates, Cost cost, Task task) {
    constexpr double kSliceNanoseconds = 20e6;
    const auto on_cpu = static_cast<std::uint32_t>(
        std::clamp<double>(kSliceNanoseconds / cost.nanoseconds, 1, cost.most_count));
    for (std::uint32_t first = 0; first < replicates;) {
      if (slices_.size() > 2 * threads_) deliver_oldest();
      const bool for_gpu = gpu_.ready();
      const std::uint32_t count = std::min(for_gpu ? cost.most_count : on_cpu, replicates - first);
      const Slice slice{{first, count}, for_gpu};
      slices_.push([task, slice, time = cost.nanoseconds * count] {
        return Finished{task(slice), time};
      });
      first += count;
    }
  }

  /// For a task to call: the result of its slice from one back end or the other.
  template <class Work, class Result>
  Result compute(const Work& work, Slice slice, Result (*on_cpu)(const Work&, ReplicateRange),
                 Result (*on_gpu)(const Work&, ReplicateRange)) {
    if (!slice.for_gpu) return on_cpu(work, slice.range);
    auto result = gpu_.attempt([&] { return on_gpu(work, slice.range); });
    if (!result) return on_cpu(work, slice.range);
    gpu_replicates_ += slice.range.count;
    return std::move(*result);
  }

  /// Delivers the rest, and returns how many replicates the GPU did.
  std::uint64_t finish(Notices& notices) {
    while (!slices_.empty()) deliver_oldest();
    gpu_.explain(notices);
    return gpu_replicates_;
  }

 private:
  struct Finished {
    Delivery delivery;
    double nanoseconds;
  };

  void deliver_oldest() {
    const Finished finished = slices_.pop();
    finished.delivery();
    done_ += finished.nanoseconds;
    if (run_.on_progress) {
      run_.on_progress({.bytes_done = static_cast<std::uint64_t>(std::min(done_, nanoseconds_)),
                        .bytes_total = static_cast<std::uint64_t>(nanoseconds_)});
    }
  }

  const RunOptions& run_;
  std::size_t threads_;
  double nanoseconds_;
  double done_ = 0;
  GpuChoice gpu_;
  std::atomic<std::uint64_t> gpu_replicates_ = 0;
  OrderedTasks<Finished> slices_;
};

}  // namespace windrow::coalescent
