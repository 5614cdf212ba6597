#include "source/chunk_sizer.hpp"

#include <algorithm>

#include "core/memory_budget.hpp"
#include "source/gpu/gpu_decoder.hpp"

namespace windrow {
namespace {

constexpr double kKiB = 1 << 10;
constexpr double kMiB = 1 << 20;

/// Up to three lines of a chunk are parsed serially, which must stay a small share.
constexpr double kLeastLines = 100;

}  // namespace

void ChunkSizer::observe(const RawChunk& chunk, const DecodedChunk& decoded,
                         std::size_t working_bytes) {
  if (chunk.size() == 0) return;
  const auto blend = [](double& sum, auto value) { sum = sum / 2 + static_cast<double>(value); };
  const std::uint64_t block_bytes = decoded.blocks.end - decoded.blocks.begin;
  blend(bytes_, std::max<std::uint64_t>(block_bytes, chunk.size()));
  blend(text_, std::max<std::uint64_t>(decoded.text_bytes, chunk.size()));
  blend(lines_, decoded.lines + 2);
  blend(working_bytes_, working_bytes + 1);
}

std::size_t ChunkSizer::planned_bytes() const {
  return row_bytes_ * std::min<std::size_t>(8, rows_within(kMostRowBytes, row_bytes_));
}

std::size_t ChunkSizer::chunks_in_flight() const {
  constexpr std::size_t kInFlightBytes = std::size_t{300} << 20;
  if (!has_observed()) return 1;
  // Summing a chunk takes about two more rows of work space.
  return std::min(2 * std::size_t{threads_} + 2,
                  rows_within(kInFlightBytes, planned_bytes() + 2 * row_bytes_));
}

std::size_t ChunkSizer::next(bool for_gpu, bool held) {
  if (!has_observed()) return static_cast<std::size_t>(4 * kKiB);
  const double text = for_gpu ? gpu_scale_ * kGpuChunkTextBytes : 12 * kMiB;
  // Each reader has its own room, but on a GPU every workspace must afford all of them.
  const double room = for_gpu ? std::min(readers_, 4.0) * gpu_scale_ * 64 * kMiB : readers_ * kMiB;
  const double working = std::max(room, static_cast<double>(planned_bytes()));
  double bytes = text * bytes_ / text_;
  if (for_gpu) {
    // The first chunks grow from small ones, so that the GPU does not wait for all to be read.
    gpu_share_ = std::min(1.0, gpu_share_ + 1.0 / 8);
    bytes = gpu_share_ * std::min(bytes, gpu_scale_ * kGpuChunkBytes);
  } else if (held) {
    bytes = std::min(bytes, kMiB);
  }
  if (input_bytes_ > 0 && !for_gpu) {
    bytes =
        std::min(bytes, std::max(32 * kKiB, static_cast<double>(input_bytes_) / (8 * threads_)));
  }
  bytes = std::max(bytes, std::min(kLeastLines * bytes_ / lines_, 64 * kMiB));
  bytes = std::min(bytes, working * bytes_ / working_bytes_);
  return static_cast<std::size_t>(std::max(bytes, 4 * kKiB));
}

}  // namespace windrow
