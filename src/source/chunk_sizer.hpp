#pragma once

#include <cstddef>
#include <cstdint>

#include "io/raw_chunk.hpp"
#include "source/decoded_chunk.hpp"

namespace windrow {

/// Chooses the size of the next chunk from what the last ones held. A compressed byte may be one
/// byte of text or a thousand, and a line twenty bytes or a million.
class ChunkSizer {
 public:
  /// `row_bytes` is the memory that even the smallest batch turns into, such as one row of sums.
  /// `input_bytes` is 0 if it is unknown. `gpu_scale` is the run's `gpu_chunk_scale`.
  ChunkSizer(unsigned threads, std::size_t row_bytes, std::uint64_t input_bytes,
             std::size_t gpu_scale, std::size_t readers)
      : threads_(threads),
        row_bytes_(row_bytes),
        input_bytes_(input_bytes),
        gpu_scale_(static_cast<double>(gpu_scale)),
        readers_(static_cast<double>(readers)) {}

  /// Learns from a chunk that took `working_bytes` of memory, over all the analyses.
  void observe(const RawChunk& chunk, const DecodedChunk& decoded, std::size_t working_bytes);

  /// Until there is something to go by, chunks are small and should be decoded one at a time.
  [[nodiscard]] bool has_observed() const { return text_ > 0; }
  [[nodiscard]] double text_per_byte() const { return has_observed() ? text_ / bytes_ : 1; }

  /// Returns the size of the next chunk in stored bytes.
  /// `held` is whether the whole chunk will be in memory, as all but a plain file's are.
  std::size_t next(bool for_gpu, bool held);

  /// How many chunks may be decoded, or wait, at a time. Very wide rows of sums allow fewer.
  [[nodiscard]] std::size_t chunks_in_flight() const;

 private:
  /// The memory that a chunk's rows of sums should take.
  [[nodiscard]] std::size_t planned_bytes() const;

  unsigned threads_;
  std::size_t row_bytes_;
  std::uint64_t input_bytes_;
  double gpu_scale_;
  double readers_;
  double gpu_share_ = 0;
  // Sums over recent chunks.
  double bytes_ = 0;
  double text_ = 0;
  double lines_ = 0;
  double working_bytes_ = 0;
};

}  // namespace windrow
