#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/resource_pool.hpp"

namespace windrow {

template <auto kRelease>
struct Release {
  template <class Handle>
  void operator()(Handle handle) const {
    kRelease(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;

/// Pinned and device memory, which one thread uses for one chunk at a time. Several channels
/// together keep reading, copying and kernels overlapped.
class Channel {
 public:
  /// That of the current Turn.
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Device memory, aligned to 256 bytes, until the next `recycle`.
  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  /// Pinned memory, until the next `wait`, `stage`, `upload` or `download`.
  char* stage(std::size_t bytes);

  /// A copy on the device. `values` may go at once.
  template <class T>
  T* upload(const std::vector<T>& values) {
    T* copy = allocate<T>(values.size());
    upload_bytes(copy, reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return copy;
  }

  /// `to` is filled by the time that `wait` returns.
  template <class T>
  void download(T* to, const T* from, std::size_t count) {
    download_bytes(reinterpret_cast<char*>(to), reinterpret_cast<const char*>(from),
                   count * sizeof(T));
  }

  void wait();

  /// Makes all memory available again, between turns.
  void recycle();

 private:
  friend class Turn;

  struct Slab {
    std::unique_ptr<char, Release<cudaFree>> memory;
    std::size_t size;
    std::size_t used;
  };
  struct Arrival {
    char* to;
    std::span<const char> staged;
  };

  void* allocate_bytes(std::size_t bytes);
  void upload_bytes(void* to, const char* from, std::size_t bytes);
  void download_bytes(char* to, const char* from, std::size_t bytes);

  cudaStream_t stream_ = nullptr;
  std::vector<Slab> slabs_;
  std::unique_ptr<char, Release<cudaFreeHost>> pinned_;
  std::size_t pinned_size_ = 0;
  std::size_t pinned_used_ = 0;
  std::vector<Arrival> arrivals_;
};

/// The process's channels.
ResourcePool<Channel>& channels();

/// A channel's use of a stream. It ends when all that was queued has run.
///
/// There is a stream for each hardware queue, since streams that share
/// one wait for each other. Taking turns also keeps the channels out of step, so that some are on
/// the GPU while others read.
class Turn {
 public:
  /// Brief work has streams of its own, so that it does not wait behind inflating.
  enum class Length { brief, lengthy };

  Turn(Channel& channel, Length length);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  Channel& channel_;
  ResourcePool<Stream>::Lease stream_;
};

}  // namespace windrow
