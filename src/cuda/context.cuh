#pragma once

// The memory and streams with which tasks use a GPU.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "exec/gpu.hpp"
#include "exec/resource_pool.hpp"

namespace windrow {

struct CrcTables;

/// A deleter for std::unique_ptr that calls one of CUDA's functions.
template <auto kRelease>
struct Release {
  template <class Handle>
  void operator()(Handle handle) const {
    kRelease(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;

/// Pinned and device memory, which one thread uses for one task at a time. The memory is kept for
/// the next task, because allocating it is slow. Several workspaces together keep reading, copying
/// and kernels overlapped.
class GpuWorkspace {
 public:
  /// The GPU that the memory is on.
  [[nodiscard]] GpuContext& context() const { return *context_; }

  /// The stream of the current StreamLease. The functions below that copy or wait need one.
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// Returns uninitialised device memory, aligned to 256 bytes. It is valid until the task ends.
  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  /// Does `allocate`, and queues the clearing of the memory.
  template <class T>
  T* allocate_zeros(std::size_t count) {
    T* memory = allocate<T>(count);
    clear(memory, count * sizeof(T));
    return memory;
  }

  /// Queues the clearing of any device memory.
  void clear(void* memory, std::size_t bytes) const;

  /// Returns a copy of `count` values on the device, followed by `more` zeros.
  template <class T>
  T* extend(const T* values, std::size_t count, std::size_t more) {
    T* longer = allocate<T>(count + more);
    copy(longer, values, count * sizeof(T));
    clear(longer + count, more * sizeof(T));
    return longer;
  }

  /// Queues a copy within device memory.
  void copy(void* to, const void* from, std::size_t bytes) const;

  /// Does `allocate` for text that kernels read in whole words. Such reads take in bytes beyond
  /// what has been written and then ignore them, so this memory is cleared when it is first used.
  char* allocate_text(std::size_t bytes);

  /// Returns pinned memory. It is valid until the next `wait`, `stage`, `upload` or `download`.
  char* stage(std::size_t bytes);

  /// Makes room to stage a chunk of that `gpu_chunk_scale`, before anything has been staged.
  /// Pinning is slow, so it should be done once, and not again as the chunks grow.
  void expect_chunks(std::size_t scale);

  /// Queues a copy of `values` to the device, and returns the copy's address. The vector may be
  /// destroyed at once.
  template <class T>
  T* upload(const std::vector<T>& values) {
    T* uploaded = allocate<T>(values.size());
    upload_bytes(uploaded, reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return uploaded;
  }

  /// Queues a copy to the host. `to` is filled by the time that `wait` returns.
  template <class T>
  void download(T* to, const T* from, std::size_t count) {
    download_bytes(
        from, count, sizeof(T),
        [next = reinterpret_cast<char*>(to)](std::span<const char> piece, std::size_t offset) {
          std::memcpy(next + offset, piece.data(), piece.size());
        });
  }

  /// Does the same for a vector that starts empty. It appends, so that a large vector need not be
  /// zeroed first.
  template <class T>
  void download(std::vector<T>& to, const T* from, std::size_t count) {
    to.reserve(count);
    download_bytes(from, count, sizeof(T),
                   [&to](std::span<const char> piece, std::size_t /*offset*/) {
                     const auto* const values = reinterpret_cast<const T*>(piece.data());
                     to.insert(to.end(), values, values + piece.size() / sizeof(T));
                   });
  }

  /// Waits until all that was queued has run, and completes the downloads.
  void wait();

 private:
  friend class StreamLease;
  friend class WorkspaceLease;

  /// One allocation of device memory, which is handed out from its start.
  struct Slab {
    std::unique_ptr<char, Release<cudaFree>> memory;
    std::size_t size;
    std::size_t used;
  };
  /// Takes each piece of a download in order, with the number of bytes before it.
  using Receiver = std::function<void(std::span<const char>, std::size_t)>;

  /// A piece of a download that is on its way into pinned memory.
  struct Arrival {
    Receiver receive;
    std::span<const char> staged;
    std::size_t offset;
  };

  void* allocate_bytes(std::size_t bytes);
  void upload_bytes(void* to, const char* from, std::size_t bytes);
  void download_bytes(const void* from, std::size_t count, std::size_t item_bytes,
                      const Receiver& receive);
  void complete_downloads();

  GpuContext* context_ = nullptr;
  cudaStream_t stream_ = nullptr;
  std::vector<Slab> slabs_;
  std::span<const char> cleared_;  ///< What `allocate_text` last cleared.
  std::unique_ptr<char, Release<cudaFreeHost>> pinned_;
  std::size_t pinned_size_ = 0;
  std::size_t pinned_used_ = 0;
  std::vector<Arrival> arrivals_;
};

/// Device memory that outlives a task, such as the rows of a batch that waits for its turn. When it
/// is destroyed, it goes back to its context to be used again.
class KeptMemory {
 public:
  /// It may bind the calling thread to the GPU. Throws GpuError if there is no room.
  KeptMemory(GpuContext& gpu, std::size_t bytes);
  KeptMemory(const KeptMemory&) = delete;
  KeptMemory& operator=(const KeptMemory&) = delete;
  ~KeptMemory();

  [[nodiscard]] char* get() const { return memory_.mapped(); }

  /// The blocks that nobody is using, by size.
  struct Spares {
    std::mutex mutex;
    std::multimap<std::size_t, char*> blocks;
  };

 private:
  Spares& spares_;
  std::multimap<std::size_t, char*>::node_type memory_;
};

/// All that the process keeps on one GPU. Contexts share nothing, even if they are on the same GPU.
class GpuContext {
 public:
  /// The calling thread must already be bound to `device_number`.
  explicit GpuContext(int device_number);

  /// Makes this the GPU of the calling thread.
  void bind_thread() const;

  const int device;
  ResourcePool<GpuWorkspace> workspaces;
  /// Brief work has streams of its own, so that it does not wait behind inflating.
  ResourcePool<Stream> brief_streams;
  ResourcePool<Stream> lengthy_streams;
  const CrcTables* const crc_tables;  ///< In device memory.
  KeptMemory::Spares spare_memory;
};

/// Waits for one of a GPU's workspaces, and lends it to a task with all its memory free. It also
/// binds the calling thread to that GPU.
class WorkspaceLease {
 public:
  explicit WorkspaceLease(GpuContext& gpu);

  GpuWorkspace& operator*() { return *lease_; }

 private:
  ResourcePool<GpuWorkspace>::Lease lease_;
};

/// Lends a CUDA stream to one workspace. Call finish() or the workspace's wait() before the lease
/// ends, because the destructor synchronises only during an exception.
///
/// There is a stream for each hardware queue, since streams that share one wait for each other.
/// Waiting for a stream also staggers the workspaces, so that some are on the GPU while others read
/// their input.
class StreamLease {
 public:
  enum class Length { brief, lengthy };

  StreamLease(GpuWorkspace& workspace, Length length);
  StreamLease(const StreamLease&) = delete;
  StreamLease& operator=(const StreamLease&) = delete;
  ~StreamLease();

  /// Does what the workspace's wait() does, but gives the stream back before the downloads are
  /// copied to their places. Nothing more may be queued.
  void finish();

 private:
  GpuWorkspace& workspace_;
  std::optional<ResourcePool<Stream>::Lease> stream_;
};

/// A workspace and a stream, for a task that needs both from its start to its end.
struct GpuTask {
  explicit GpuTask(GpuContext& gpu)
      : lease(gpu), workspace(*lease), stream(workspace, StreamLease::Length::lengthy) {}

  WorkspaceLease lease;
  GpuWorkspace& workspace;
  StreamLease stream;
};

}  // namespace windrow
