// The CUDA back end of a build without the CUDA toolkit.

#include "cuda/gpu.hpp"

namespace windrow {
namespace {

[[noreturn]] void refuse() {
  throw GpuError("this windrow was built without the CUDA toolkit");
}

}  // namespace

std::vector<Gpu> list_gpus() {
  refuse();
}

void start_gpu() {
  refuse();
}

DecodedChunk decode_on_gpu(const RawChunk& /*chunk*/, const DecodeContext& /*context*/,
                           const SumPlan* /*plan*/) {
  refuse();
}

}  // namespace windrow
