// The CUDA back end of a build without the CUDA toolkit.

#include "analyses/haplotype/transposed.hpp"
#include "analyses/introgression/pattern_kernels.hpp"
#include "analyses/ld/decay_bins.hpp"
#include "analyses/samples/run_kernels.hpp"
#include "analyses/samples/slot_sums.hpp"
#include "exec/gpu.hpp"
#include "methods/coalescent/work.hpp"
#include "methods/matrix/sample_products.hpp"
#include "methods/simulate/draw_sums.hpp"
#include "methods/simulate/replicates.hpp"
#include "methods/sums/batch_sums.hpp"
#include "source/gpu/gpu_decoder.hpp"
#include "tools/series/back_end.hpp"

namespace windrow {
namespace {

[[noreturn]] void refuse() {
  throw GpuAbsent("this windrow was built without the CUDA toolkit");
}

}  // namespace

std::vector<Gpu> list_gpus() {
  refuse();
}

void load_kernel_on(std::size_t /*gpu*/) {
  refuse();
}

void check_current_gpu() {
  refuse();
}

std::vector<GpuContext*> start_gpus(const RunOptions& /*options*/) {
  refuse();
}

void decode_on_gpu(GpuContext& /*gpu*/, const RawChunk& /*chunk*/,
                   std::span<const DecodeJob> /*jobs*/, std::size_t /*scale*/,
                   const DecodedSink& /*take*/) {
  refuse();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one takes the segments apart.
SegmentSums sum_segments_on_gpu(Segments /*segments*/, const DeviceRows& /*rows*/,
                                const SumPlan& /*plan*/) {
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

std::vector<WholeDoseSum> sum_groups_on_gpu(const DeviceRows& /*device*/,
                                            const std::vector<std::uint32_t>& /*rows*/,
                                            const std::vector<SampleSlots::Group>& /*groups*/) {
  refuse();
}

by_sample::BatchSlotSums by_sample::sum_slots_on_gpu(const DeviceRows& /*device*/,
                                                     const std::vector<std::uint32_t>& /*rows*/,
                                                     const SampleSlots& /*samples*/) {
  refuse();
}

std::vector<linkage::DecayBin> linkage::sum_decay_on_gpu(const DeviceRows& /*device*/,
                                                         std::span<const DecayList> /*lists*/,
                                                         std::uint32_t /*bin_bp*/,
                                                         std::uint32_t /*bins*/) {
  refuse();
}

gene_flow::PatternSums gene_flow::sum_patterns_on_gpu(const DeviceRows& /*device*/,
                                                      const PatternWork& /*work*/) {
  refuse();
}

std::vector<by_sample::FoundRun> by_sample::walk_on_gpu(const DeviceSnps& /*snps*/,
                                                        const RunModel& /*model*/,
                                                        const SampleSlots& /*samples*/,
                                                        std::vector<Paths>& /*paths*/) {
  refuse();
}

namespace matrix {

void link_on_gpu(const DeviceRows& /*device*/, const PairList& /*list*/, double /*max_r2*/,
                 Links& /*links*/) {
  refuse();
}

DeviceCodes keep_codes_on_gpu(const DeviceRows& /*device*/,
                              const std::vector<std::uint32_t>& /*rows*/) {
  refuse();
}

DeviceCodes send_codes_to_gpu(GpuContext& /*gpu*/, const std::vector<std::uint64_t>& /*codes*/,
                              CodeLayout /*layout*/) {
  refuse();
}

std::shared_ptr<KeptMemory> make_matrix_on_gpu(GpuContext& /*gpu*/, std::size_t /*side*/) {
  refuse();
}

void add_terms_on_gpu(const DeviceCodes& /*codes*/, std::span<const SampleTerm> /*terms*/,
                      std::span<const KeptMemory* const> /*matrices*/) {
  refuse();
}

std::vector<std::uint64_t> read_cells_from_gpu(GpuContext& /*gpu*/, const KeptMemory& /*matrix*/,
                                               std::size_t /*first*/, std::size_t /*count*/) {
  refuse();
}

}  // namespace matrix

namespace coalescent {

Loci simulate_loci_on_gpu(GpuContext& /*gpu*/, const LocusWork& /*work*/,
                          ReplicateRange /*range*/) {
  refuse();
}

std::vector<Tails> rank_on_gpu(GpuContext& /*gpu*/, const NullWork& /*work*/,
                               ReplicateRange /*range*/) {
  refuse();
}

}  // namespace coalescent

namespace simulation {

void draw_on_gpu(GpuContext& /*gpu*/, const DrawPlan& /*plan*/, Span /*span*/, double* /*values*/) {
  refuse();
}

DrawSums sum_draws_on_gpu(GpuContext& /*gpu*/, const DrawPlan& /*plan*/, const Ruler& /*ruler*/,
                          Span /*span*/) {
  refuse();
}

template <class Model>
Survivors advance_on_gpu(GpuContext& /*gpu*/, const Model& /*model*/, Span /*span*/,
                         std::uint32_t /*few*/, History& /*history*/) {
  refuse();
}

template Survivors advance_on_gpu(GpuContext&, const BranchingModel&, Span, std::uint32_t,
                                  History&);
template Survivors advance_on_gpu(GpuContext&, const DriftModel&, Span, std::uint32_t, History&);

}  // namespace simulation

namespace pbwt {

template <class Measure>
std::vector<typename Measure::Result> measure_on_gpu(GpuContext& /*gpu*/,
                                                     const ScoringTask& /*task*/,
                                                     const Measure& /*measure*/) {
  refuse();
}

template std::vector<Areas> measure_on_gpu(GpuContext&, const ScoringTask&, const IhhMeasure&);
template std::vector<HaplotypeGroupSizes> measure_on_gpu(GpuContext&, const ScoringTask&,
                                                         const GroupSizesMeasure&);

}  // namespace pbwt
}  // namespace windrow
