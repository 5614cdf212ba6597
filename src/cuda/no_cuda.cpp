// The CUDA back end of a build without the CUDA toolkit.

#include "cuda/gpu.hpp"
#include "haplotype/strip.hpp"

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

namespace pbwt {

template <class Measure>
std::vector<typename Measure::Result> measure_on_gpu(const Strip& /*strip*/,
                                                     const Measure& /*measure*/) {
  refuse();
}

template std::vector<Areas> measure_on_gpu(const Strip&, const IhhMeasure&);
template std::vector<Spectrum> measure_on_gpu(const Strip&, const SpectrumMeasure&);

}  // namespace pbwt
}  // namespace windrow
