#include "cuda/device_rows.cuh"

#include <vector>

#include "cuda/launch.cuh"
#include "cuda/stages.cuh"

namespace windrow {
namespace {

const CudaRows& cuda_rows(const DeviceRows& rows) {
  return static_cast<const CudaRows&>(rows);
}

template <class T>
std::vector<T> download_all(RowsTask& task, const T* from, std::size_t count) {
  std::vector<T> values;
  task.workspace.download(values, from, count);
  task.stream.finish();
  return values;
}

/// Copies rows of `words` words, which lie `stride` words apart in `from`, next to each other.
__global__ void __launch_bounds__(kBlockThreads)
    gather_kernel(const std::uint64_t* from, std::size_t stride, const std::uint32_t* rows,
                  std::size_t words, std::size_t total, std::uint64_t* to) {
  for (std::size_t i = thread_number(); i < total; i += thread_count())
    to[i] = from[rows[i / words] * stride + i % words];
}

__global__ void __launch_bounds__(kBlockThreads)
    two_bases_kernel(CudaRows::Arrays arrays, std::size_t populations, TwoBaseCounts* to) {
  for (std::size_t row = thread_number(); row < arrays.rows; row += thread_count()) {
    const AlleleCounts* const counts = arrays.counts + row * arrays.groups;
    std::uint32_t bases = 0;
    for (std::size_t i = 0; i < populations; ++i) bases |= counts[i].bases;
    for (std::size_t i = 0; i < populations; ++i)
      to[row * populations + i] = two_base_counts_of(counts[i], bases);
  }
}

}  // namespace

RowsTask::RowsTask(const DeviceRows& rows, StreamLease::Length length)
    : arrays(cuda_rows(rows).arrays_),
      workspace(cuda_rows(rows).decoder_ != nullptr ? *cuda_rows(rows).decoder_
                                                    : *lease_.emplace(rows.gpu())),
      stream(workspace, length) {}

void CudaRows::detach() {
  if (decoder_ == nullptr) return;
  const std::size_t count_bytes = arrays_.rows * arrays_.groups * sizeof(AlleleCounts);
  const std::size_t plane_bytes =
      arrays_.rows * arrays_.row_planes * arrays_.plane_words * sizeof(std::uint64_t);
  char* const memory = kept_.emplace(gpu_, count_bytes + plane_bytes).get();
  const RowsTask task(*this);
  task.workspace.copy(memory, arrays_.counts, count_bytes);
  task.workspace.copy(memory + count_bytes, arrays_.planes, plane_bytes);
  task.workspace.wait();
  arrays_.counts = reinterpret_cast<const AlleleCounts*>(memory);
  arrays_.planes = reinterpret_cast<const std::uint64_t*>(memory + count_bytes);
  decoder_ = nullptr;
}

std::vector<AlleleCounts> CudaRows::counts() const {
  RowsTask task(*this);
  return download_all(task, arrays_.counts, arrays_.rows * arrays_.groups);
}

std::vector<TwoBaseCounts> CudaRows::two_base_counts(std::size_t populations) const {
  RowsTask task(*this);
  auto* const counts = task.workspace.allocate<TwoBaseCounts>(arrays_.rows * populations);
  launch<two_bases_kernel>(task.workspace.stream(), {arrays_.rows, kBlockThreads}, arrays_,
                           populations, counts);
  return download_all(task, counts, arrays_.rows * populations);
}

std::vector<std::uint64_t> CudaRows::gather(Plane plane,
                                            std::span<const std::uint32_t> rows) const {
  const std::size_t words = arrays_.plane_words;
  const std::size_t total = rows.size() * words;
  if (total == 0) return {};
  RowsTask task(*this);
  GpuWorkspace& workspace = task.workspace;
  auto* const gathered = workspace.allocate<std::uint64_t>(total);
  launch<gather_kernel>(
      workspace.stream(), {total, kBlockThreads},
      arrays_.planes + static_cast<std::size_t>(plane) * words, arrays_.row_planes * words,
      workspace.upload(std::vector(rows.begin(), rows.end())), words, total, gathered);
  return download_all(task, gathered, total);
}

}  // namespace windrow
