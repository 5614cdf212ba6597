#pragma once

// The CUDA back end as the rest of the library sees it. No CUDA header is needed.

#include <cstddef>
#include <vector>

#include "decode/context.hpp"
#include "io/raw_chunk.hpp"
#include "sums/decoded_chunk.hpp"
#include "sums/segments.hpp"
#include "windrow/devices.hpp"
#include "windrow/error.hpp"

namespace windrow {

/// There is no GPU, or it failed. The input is not at fault.
class GpuError : public Error {
 public:
  using Error::Error;
};

/// Chunks up to this size, inflating to about this much, fit the buffers as first allocated.
inline constexpr std::size_t kGpuChunkBytes = std::size_t{6} << 20;
inline constexpr std::size_t kGpuChunkTextBytes = std::size_t{300} << 20;

/// The most groups of samples whose tallies fit a warp's shared memory.
inline constexpr std::size_t kGpuGroups = 1000;

/// Throws GpuError if there is none.
std::vector<Gpu> list_gpus();

/// Creates the CUDA context, which takes some tenths of a second once in a process.
/// Throws GpuError.
void start_gpu();

/// Decodes a chunk of VCF as decode_on_cpu does, but declines more. Calls from several threads
/// overlap on the GPU. Buffers are kept for later calls. Throws GpuError.
DecodedChunk decode_on_gpu(const RawChunk& chunk, const DecodeContext& context,
                           const SumPlan* plan);

}  // namespace windrow
