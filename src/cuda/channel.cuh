#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace windrow {

/// A stream with its own pinned and device memory, which one thread uses for one chunk at a time.
/// Several channels together keep reading, copying and kernels overlapped.
class Channel {
 public:
  Channel();

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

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

  /// Makes all memory available again. Nothing may be running.
  void recycle();

 private:
  template <auto kRelease>
  struct Release {
    template <class Handle>
    void operator()(Handle handle) const {
      kRelease(handle);
    }
  };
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

  std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>> stream_;
  std::vector<Slab> slabs_;
  std::unique_ptr<char, Release<cudaFreeHost>> pinned_;
  std::size_t pinned_size_ = 0;
  std::size_t pinned_used_ = 0;
  std::vector<Arrival> arrivals_;
};

/// The use of one of the process's channels, waited for if all are busy.
class ChannelLease {
 public:
  ChannelLease();
  ChannelLease(const ChannelLease&) = delete;
  ChannelLease& operator=(const ChannelLease&) = delete;
  ~ChannelLease();

  Channel& operator*() const { return *channel_; }

 private:
  std::unique_ptr<Channel> channel_;
};

}  // namespace windrow
