#include "cuda/context.cuh"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <utility>

#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "source/gpu/gpu_decoder.hpp"

namespace windrow {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr std::size_t kAlignment = 256;
constexpr std::size_t kMostWorkspaces = 16;

/// A chunk, the block that hangs over its end, and the table of its blocks.
constexpr std::size_t kPinnedBytes = kGpuChunkBytes + kMiB / 4;

/// Enough for a whole chunk's text and tokens, so that most workspaces allocate twice.
constexpr std::size_t kSmallSlabBytes = 32 * kMiB;
constexpr std::size_t kLargeSlabBytes = 2 * kGpuChunkTextBytes;

std::size_t aligned(std::size_t bytes) {
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

std::size_t affordable_workspaces() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  return std::clamp<std::size_t>(free_bytes / (5 * kLargeSlabBytes), 1, kMostWorkspaces);
}

/// More than CUDA's eight are a little faster, but each delays its start by 10 ms or more.
std::size_t hardware_queues() {
  const char* chosen = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS");
  return chosen == nullptr ? 8 : std::clamp(std::atoi(chosen), 2, 32);
}

std::size_t brief_queues() {
  return (hardware_queues() + 2) / 4;
}

/// Allocates `size` bytes. If the GPU is too full, it frees the spare blocks and lowers `size` to
/// `least`. That lets work which the CPU cannot take over be completed on a crowded GPU.
char* allocate_on(GpuContext& gpu, std::size_t& size, std::size_t least) {
  gpu.bind_thread();
  char* memory = nullptr;
  if (cudaMalloc(&memory, size) == cudaSuccess) return memory;
  cudaGetLastError();
  const std::lock_guard lock(gpu.spare_memory.mutex);
  for (const auto& spare : std::exchange(gpu.spare_memory.blocks, {})) cudaFree(spare.second);
  check(cudaMalloc(&memory, size = least));
  return memory;
}

}  // namespace

GpuContext::GpuContext(int device_number)
    : device(device_number),
      workspaces(affordable_workspaces()),
      brief_streams(brief_queues()),
      lengthy_streams(hardware_queues() - brief_queues()),
      crc_tables(load_text_kernels()) {}

void GpuContext::bind_thread() const {
  // Each call into CUDA waits for those of the other threads, so none is made in vain.
  thread_local int bound_device = 0;
  if (bound_device != device) check(cudaSetDevice(device));
  bound_device = device;
}

KeptMemory::KeptMemory(GpuContext& gpu, std::size_t bytes) : spares_(gpu.spare_memory) {
  std::unique_lock lock(spares_.mutex);
  auto spare = spares_.blocks.lower_bound(bytes);
  if (spare == spares_.blocks.end()) {
    lock.unlock();
    // Blocks come in few sizes, so that one which is given back soon fits again.
    std::size_t size = std::bit_ceil(std::max(bytes, 8 * kMiB));
    char* const memory = allocate_on(gpu, size, bytes);
    lock.lock();
    spare = spares_.blocks.emplace(size, memory);
  }
  memory_ = spares_.blocks.extract(spare);
}

KeptMemory::~KeptMemory() {
  const std::lock_guard lock(spares_.mutex);
  spares_.blocks.insert(std::move(memory_));
}

WorkspaceLease::WorkspaceLease(GpuContext& gpu) : lease_(gpu.workspaces) {
  gpu.bind_thread();
  GpuWorkspace& workspace = *lease_;
  workspace.context_ = &gpu;
  for (GpuWorkspace::Slab& slab : workspace.slabs_) slab.used = 0;
  workspace.pinned_used_ = 0;
}

StreamLease::StreamLease(GpuWorkspace& workspace, Length length)
    : workspace_(workspace),
      stream_(std::in_place, length == Length::brief ? workspace.context().brief_streams
                                                     : workspace.context().lengthy_streams) {
  Stream& lent = **stream_;
  if (!lent) {
    constexpr int kUrgent = -1;
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                       length == Length::brief ? kUrgent : 0));
    lent.reset(stream);
  }
  workspace.stream_ = lent.get();
}

StreamLease::~StreamLease() {
  if (stream_ && std::uncaught_exceptions() > 0) cudaStreamSynchronize(workspace_.stream_);
  workspace_.arrivals_.clear();
  workspace_.stream_ = nullptr;
}

void StreamLease::finish() {
  check(cudaStreamSynchronize(workspace_.stream_));
  stream_.reset();
  workspace_.complete_downloads();
}

void* GpuWorkspace::allocate_bytes(std::size_t bytes) {
  bytes = aligned(bytes);
  auto slab = std::find_if(slabs_.begin(), slabs_.end(),
                           [bytes](const Slab& other) { return other.size - other.used >= bytes; });
  if (slab == slabs_.end()) {
    std::size_t size = bytes <= kSmallSlabBytes / 2 ? kSmallSlabBytes
                                                    : std::max(kLargeSlabBytes, bytes + bytes / 2);
    char* const memory = allocate_on(*context_, size, std::max(bytes, kMiB));
    slab = slabs_.insert(slab, Slab{{memory, {}}, size, 0});
  }
  slab->used += bytes;
  return slab->memory.get() + slab->used - bytes;
}

void GpuWorkspace::clear(void* memory, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, stream()));
}

void GpuWorkspace::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()));
}

char* GpuWorkspace::allocate_text(std::size_t bytes) {
  char* text = allocate<char>(bytes);
  if (text != cleared_.data() || bytes > cleared_.size()) {
    clear(text, bytes);
    cleared_ = {text, bytes};
  }
  return text;
}

char* GpuWorkspace::stage(std::size_t bytes) {
  bytes = aligned(bytes);
  if (bytes > pinned_size_ - pinned_used_ && pinned_used_ > 0) wait();
  if (bytes > pinned_size_ || !pinned_) {
    pinned_.reset();
    pinned_size_ = 0;
    const std::size_t size = bytes <= kPinnedBytes ? kPinnedBytes : bytes + bytes / 8;
    char* memory = nullptr;
    check(cudaMallocHost(&memory, size));
    pinned_.reset(memory);
    pinned_size_ = size;
  }
  pinned_used_ += bytes;
  return pinned_.get() + pinned_used_ - bytes;
}

void GpuWorkspace::expect_chunks(std::size_t scale) {
  stage(kPinnedBytes + (scale - 1) * kGpuChunkBytes);
  pinned_used_ = 0;
}

void GpuWorkspace::upload_bytes(void* to, const char* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kPinnedBytes) {
    const std::size_t piece = std::min(bytes - done, kPinnedBytes);
    char* staged = stage(piece);
    std::memcpy(staged, from + done, piece);
    check(cudaMemcpyAsync(static_cast<char*>(to) + done, staged, piece, cudaMemcpyHostToDevice,
                          stream()));
  }
}

void GpuWorkspace::download_bytes(const void* from, std::size_t count, std::size_t item_bytes,
                                  const Receiver& receive) {
  const std::size_t bytes = count * item_bytes;
  const std::size_t most = kPinnedBytes / item_bytes * item_bytes;
  for (std::size_t done = 0; done < bytes; done += most) {
    const std::size_t piece = std::min(bytes - done, most);
    char* staged = stage(piece);
    check(cudaMemcpyAsync(staged, static_cast<const char*>(from) + done, piece,
                          cudaMemcpyDeviceToHost, stream()));
    arrivals_.push_back({receive, {staged, piece}, done});
  }
}

void GpuWorkspace::wait() {
  check(cudaStreamSynchronize(stream()));
  complete_downloads();
}

void GpuWorkspace::complete_downloads() {
  for (const Arrival& arrival : arrivals_) arrival.receive(arrival.staged, arrival.offset);
  arrivals_.clear();
  pinned_used_ = 0;
}

}  // namespace windrow
