#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/notices.hpp"
#include "exec/gpu.hpp"
#include "exec/thread_pool.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// The seconds of work for each thread that must lie ahead to repay a GPU. Starting and ending CUDA
/// takes 0.4 to 0.6 s, and the CPU's early pace is its slowest.
inline constexpr double kSecondsThatRepayGpu = 0.75;

/// Owns the threads of a run, and decides whether a task runs on the CPU or on one of the GPUs.
///
/// Under Backend::automatic the CPU starts at once. When enough work is known to lie ahead, the
/// GPUs are started in the background, and they take over when they are ready. If one of them
/// fails, the CPU does the rest.
class Executor {
 public:
  /// Starts the GPUs that the options choose. Tests replace it.
  using StartGpus = std::function<std::vector<GpuContext*>(const RunOptions&)>;

  /// This does not touch any GPU yet.
  explicit Executor(RunOptions options, StartGpus start = start_gpus);

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] ThreadPool& pool() { return pool_; }
  [[nodiscard]] unsigned threads() const { return pool_.size(); }

  /// Whether the user asked for Backend::cuda, so that a failure of the GPU is an error.
  [[nodiscard]] bool gpu_is_demanded() const { return options_.backend == Backend::cuda; }

  /// The number of GPU contexts that take work at present. It is 0 until they have started.
  [[nodiscard]] std::size_t gpus() const { return ready_ ? contexts_.size() : 0; }

  /// Work that can run on a GPU calls this before its first task. If the GPU is demanded, it is
  /// started now, and Error is thrown if there is none to use.
  void start_gpus_if_demanded();

  /// Says that work of `cpu_seconds` on one thread lies ahead, which a GPU would do much faster.
  /// The GPUs are started in the background if each thread's share is at least `repaying_seconds`.
  void expect_work(double cpu_seconds, double repaying_seconds = kSecondsThatRepayGpu);

  /// Calls `work` with the GPU that has the fewest tasks, and returns its result. It returns
  /// nothing if the CPU is to do the work, because no GPU is ready or the GPU has failed. A failure
  /// is an Error if the GPU was demanded. Call this from a task on `pool()`, whose thread it binds
  /// to the GPU.
  template <class Work>
  std::optional<std::invoke_result_t<Work, GpuContext&>> try_on_gpu(Work&& work) {
    if (!ready_) return std::nullopt;
    const Assignment assignment(*this);
    return try_gpu_work([&] { return work(*contexts_[assignment.gpu]); });
  }

  /// As `try_on_gpu`, for work that must run on the GPU which already holds its data.
  template <class Work>
  std::optional<std::invoke_result_t<Work>> try_gpu_work(Work&& work) {
    if (!ready_) return std::nullopt;
    try {
      return work();
    } catch (const GpuError& error) {
      give_up_gpus(error);
      return std::nullopt;
    }
  }

  /// Says why the GPUs did not start or were given up, unless there simply are none.
  void explain_gpu_failure(Notices& notices);

 private:
  /// Counts a task against the least busy GPU for as long as it lives.
  struct Assignment {
    explicit Assignment(Executor& owner);
    Assignment(const Assignment&) = delete;
    Assignment& operator=(const Assignment&) = delete;
    ~Assignment();

    Executor& executor;
    std::size_t gpu = 0;
  };

  void start();
  void give_up_gpus(const GpuError& error);
  void set_failure(std::string notice);

  RunOptions options_;
  StartGpus start_;
  std::vector<GpuContext*> contexts_;  ///< Written once, before `ready_` is set.
  std::atomic<bool> ready_ = false;
  std::mutex mutex_;
  std::vector<unsigned> tasks_;  ///< How many each GPU is running.
  std::size_t last_gpu_ = 0;
  std::string failure_;
  std::future<void> starting_;
  ThreadPool pool_;  ///< It comes last, so that its tasks end before anything else is destroyed.
};

/// How fast the CPU has been doing one kind of work, measured in any unit. Tasks on all threads may
/// add to it.
class CpuPace {
 public:
  using Clock = std::chrono::steady_clock;

  /// Records that a task which began at `start` has just finished `units` of the work.
  void add(Clock::time_point start, std::uint64_t units) {
    nanoseconds_ += std::chrono::nanoseconds(Clock::now() - start).count();
    units_ += units;
  }

  [[nodiscard]] std::uint64_t units() const { return units_; }

  /// The time that the tasks have taken, summed over the threads.
  [[nodiscard]] double seconds() const { return 1e-9 * static_cast<double>(nanoseconds_); }

  /// The time that one thread would need for `units` more, or 0 if nothing has been measured.
  [[nodiscard]] double seconds_for(double units) const {
    const std::uint64_t done = units_;
    return done == 0 ? 0 : seconds() * units / static_cast<double>(done);
  }

 private:
  std::atomic<std::int64_t> nanoseconds_ = 0;
  std::atomic<std::uint64_t> units_ = 0;
};

/// Throws the Error of a run whose GPU has failed while it held work that the CPU cannot do again.
[[noreturn]] void refuse_lost_work(const GpuError& reason);

/// Throws the Error of a run that demands a GPU, given why there is none to use.
[[noreturn]] void refuse_without_gpu(const GpuError& reason);

}  // namespace windrow
