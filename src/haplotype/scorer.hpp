#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "core/notices.hpp"
#include "cuda/gpu.hpp"
#include "haplotype/strip.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// Decides where each strip is measured, and how large it should be.
///
/// Under Backend::automatic the CPU starts at once. If the time that it takes shows that the rest
/// would repay it, CUDA starts meanwhile and takes over when it is ready.
class Scorer {
 public:
  /// Throws Error if `run` asks for Backend::cuda and there is no usable GPU.
  Scorer(const RunOptions& run, unsigned threads);

  /// The markers to take in one task, each of whose flanks has about `flank` more.
  [[nodiscard]] std::size_t block_rows(std::size_t haplotypes, std::size_t flank) const;

  /// Notes how far the reading has come.
  void expect(const Progress& progress);

  /// Safe from any thread. Sets `by_gpu` if it is used.
  template <class Measure>
  std::vector<typename Measure::Result> measure(const pbwt::Strip& strip, const Measure& what,
                                                bool& by_gpu) {
    if (gpu_ready_) {
      try {
        auto results = pbwt::measure_on_gpu(strip, what);
        by_gpu = true;
        return results;
      } catch (const GpuError& error) {
        give_up_gpu(error);
      }
    }
    const auto start = std::chrono::steady_clock::now();
    auto results = pbwt::measure_on_cpu(strip, what);
    note_cpu_time(strip, std::chrono::steady_clock::now() - start);
    return results;
  }

  /// Says why the GPU was given up, if it was.
  void explain(Notices& notices);

 private:
  void note_cpu_time(const pbwt::Strip& strip, std::chrono::nanoseconds time);
  void give_up_gpu(const GpuError& error);

  Backend choice_;
  unsigned threads_;
  std::size_t chunk_bytes_;
  std::atomic<bool> gpu_ready_ = false;
  std::atomic<std::int64_t> cpu_nanoseconds_ = 0;
  std::atomic<bool> suits_gpu_ = true;
  std::mutex failure_mutex_;
  std::string failure_;
  std::future<void> starting_;
};

}  // namespace windrow
