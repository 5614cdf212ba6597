// The GPU back end of series/: memory, copies, and the rank weights, which CUB sorts.

#include <cub/device/device_radix_sort.cuh>

#include "cuda/series_queue.cuh"

namespace windrow::series {
namespace {

template <class T>
struct MakeKey {
  RankJob<T> job;
  std::size_t row;
  std::uint64_t* keys;
  std::uint64_t* positions;

  __device__ void operator()(std::size_t /*row*/, std::size_t i) const {
    keys[i] = job.key(row, i);
    positions[i] = i;
  }
};

template <class T>
struct WeighRank : MakeKey<T> {
  __device__ void operator()(std::size_t /*row*/, std::size_t place) const {
    std::size_t end = this->job.in.length;
    std::size_t ranked = this->keys[end - 1] == kUnranked ? 0 : end;
    while (ranked < end) {
      const std::size_t middle = (ranked + end) / 2;
      if (this->keys[middle] == kUnranked) {
        end = middle;
      } else {
        ranked = middle + 1;
      }
    }
    this->job.write(this->row, this->positions[place], place, ranked);
  }
};

class CudaBackEnd : public GpuBackEnd {
 public:
  explicit CudaBackEnd(cudaStream_t stream) { queue_.stream = stream; }

  void run(const Task& task) override {
    std::visit([this](const auto& job) { enqueue(queue_, job); }, task);
  }

  View<const std::uint64_t> find_runs(View<const std::int32_t> keys) override {
    return series::find_runs(queue_, keys);
  }

  void copy(View<const char> from, View<char> to) override {
    constexpr std::size_t kWidestPitch = 0x7FFFFFFF;
    const cudaStream_t stream = queue_.stream;
    if (from.rows == 1 || (from.stride == from.length && to.stride == to.length)) {
      check(
          cudaMemcpyAsync(to.data, from.data, from.rows * from.length, cudaMemcpyDefault, stream));
    } else if (std::max(from.stride, to.stride) <= kWidestPitch) {
      check(cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, from.length, from.rows,
                              cudaMemcpyDefault, stream));
    } else {
      for (std::size_t row = 0; row < from.rows; ++row) {
        check(cudaMemcpyAsync(to.row(row), from.row(row), from.length, cudaMemcpyDefault, stream));
      }
    }
  }

  void* stage(unsigned number, std::size_t bytes) override {
    return stages_.at(number).take<char>(bytes);
  }

  void wait() override { check(cudaStreamSynchronize(queue_.stream)); }

 private:
  Queue queue_;
  std::array<DeviceRoom, kStages> stages_;
};

}  // namespace

template <class T>
void enqueue(Queue& queue, const RankJob<T>& job) {
  // As doubles, floats do not differ in their lowest bits.
  constexpr int kFirstBit = std::is_same_v<T, float> ? 29 : 0;
  const std::uint64_t length = job.in.length;
  std::uint64_t* room = queue.marks.take<std::uint64_t>(4 * length);
  cub::DoubleBuffer<std::uint64_t> keys(room, room + length);
  cub::DoubleBuffer<std::uint64_t> positions(room + 2 * length, room + 3 * length);
  std::size_t bytes = 0;
  const auto sort = [&](void* work) {
    check(cub::DeviceRadixSort::SortPairs(work, bytes, keys, positions, length, kFirstBit, 64,
                                          queue.stream));
  };
  sort(nullptr);
  char* work = queue.work.take<char>(bytes);
  for (std::size_t row = 0; row < job.in.rows; ++row) {
    for_rows(queue, 1, length, MakeKey<T>{job, row, keys.Current(), positions.Current()});
    sort(work);
    for_rows(queue, 1, length, WeighRank<T>{{job, row, keys.Current(), positions.Current()}});
  }
}

std::unique_ptr<GpuBackEnd> make_gpu_back_end(CUstream_st* stream) {
  return std::make_unique<CudaBackEnd>(stream);
}

void* detail::allocate_on_device(std::size_t rows, std::size_t length, std::size_t value_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(rows, length, &bytes) ||
      __builtin_mul_overflow(bytes, value_bytes, &bytes)) {
    check(cudaErrorMemoryAllocation);
  }
  void* data = nullptr;
  const cudaError_t status = cudaMalloc(&data, bytes);
  if (status == cudaErrorInsufficientDriver) list_gpus();  // Which says if there is no driver.
  check(status);
  return data;
}

void detail::FreeOnDevice::operator()(void* data) const noexcept {
  cudaFree(data);
}

}  // namespace windrow::series
