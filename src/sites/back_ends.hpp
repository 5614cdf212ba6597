#pragma once

#include <atomic>
#include <cstdint>

#include "core/notices.hpp"
#include "gpu/gpu_choice.hpp"
#include "io/raw_chunk.hpp"
#include "sites/input.hpp"
#include "sums/decoded_chunk.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// Decides where each chunk is decoded.
class BackEnds {
 public:
  /// Throws Error if `choice` is Backend::cuda and there is no usable GPU.
  BackEnds(Backend choice, unsigned threads) : gpu_(choice), threads_(threads) {}

  /// Starts CUDA in the background if `text_bytes` more would repay it, at the CPU's pace so far.
  void expect(const Input& input, double text_bytes);

  [[nodiscard]] bool uses_gpu(const Input& input) const;

  /// Safe from any thread. An `urgent` chunk stays on the CPU, which answers sooner.
  DecodedChunk decode(const RawChunk& chunk, const Input& input, const SumPlan* plan, bool urgent);

  /// Says why an input does not go where it was asked to, or why the GPU was given up.
  void explain(const Input& input, Notices& notices);

 private:
  [[nodiscard]] bool suits_gpu(const Input& input) const;

  GpuChoice gpu_;
  unsigned threads_;
  std::atomic<std::int64_t> cpu_nanoseconds_ = 0;  ///< Summed over the threads.
  std::atomic<std::uint64_t> cpu_text_bytes_ = 0;
};

}  // namespace windrow
