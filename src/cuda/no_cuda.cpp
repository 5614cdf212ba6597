// The CUDA back end of a build without the CUDA toolkit.

#include "coalescent/work.hpp"
#include "cuda/gpu.hpp"
#include "haplotype/strip.hpp"
#include "series/back_end.hpp"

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

std::unique_ptr<series::GpuBackEnd> series::make_gpu_back_end(CUstream_st* /*stream*/) {
  refuse();
}

void* series::detail::allocate_on_device(std::size_t /*rows*/, std::size_t /*length*/,
                                         std::size_t /*value_bytes*/) {
  refuse();
}

void series::detail::FreeOnDevice::operator()(void* /*data*/) const noexcept {}

namespace coalescent {

Loci simulate_loci_on_gpu(const LocusWork& /*work*/, ReplicateRange /*range*/) {
  refuse();
}

std::vector<Tails> rank_on_gpu(const NullWork& /*work*/, ReplicateRange /*range*/) {
  refuse();
}

}  // namespace coalescent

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
