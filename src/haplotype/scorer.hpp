#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/notices.hpp"
#include "gpu/gpu_choice.hpp"
#include "haplotype/strip.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// Decides where each strip is measured, and how large it should be.
class Scorer {
 public:
  /// Throws Error if `run` asks for Backend::cuda and there is no usable GPU.
  Scorer(const RunOptions& run, unsigned threads);

  /// The markers to take in one task, each of whose flanks has about `flank` more.
  [[nodiscard]] std::size_t block_rows(std::size_t haplotypes, std::size_t flank) const;

  /// Starts CUDA in the background if the rest of the input would repay it, at the pace so far.
  void expect(const Progress& progress);

  /// Safe from any thread. Sets `by_gpu` if it is used.
  template <class Measure>
  std::vector<typename Measure::Result> measure(const pbwt::Strip& strip, const Measure& what,
                                                bool& by_gpu) {
    if (auto results = gpu_.attempt([&] { return pbwt::measure_on_gpu(strip, what); })) {
      by_gpu = true;
      return std::move(*results);
    }
    const auto start = std::chrono::steady_clock::now();
    auto results = pbwt::measure_on_cpu(strip, what);
    note_cpu_time(strip, std::chrono::steady_clock::now() - start);
    return results;
  }

  /// Says why the GPU was given up, if it was.
  void explain(Notices& notices) { gpu_.explain(notices); }

 private:
  void note_cpu_time(const pbwt::Strip& strip, std::chrono::nanoseconds time);

  GpuChoice gpu_;
  unsigned threads_;
  std::size_t chunk_bytes_;
  std::atomic<std::int64_t> cpu_nanoseconds_ = 0;
  std::atomic<bool> suits_gpu_ = true;
};

}  // namespace windrow
