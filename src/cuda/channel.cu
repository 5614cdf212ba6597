#include "cuda/channel.cuh"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "cuda/launch.cuh"
#include "kernels/gpu_decoder.hpp"

namespace windrow {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr std::size_t kAlignment = 256;
constexpr std::size_t kMostChannels = 12;

/// A chunk, the block that hangs over its end, and the table of its blocks.
constexpr std::size_t kPinnedBytes = kGpuChunkBytes + kMiB / 4;

/// Enough for a whole chunk's text and tokens, so that most channels allocate twice.
constexpr std::size_t kSmallSlabBytes = 32 * kMiB;
constexpr std::size_t kLargeSlabBytes = 2 * kGpuChunkTextBytes;

std::size_t aligned(std::size_t bytes) {
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

std::size_t affordable_channels() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  return std::clamp<std::size_t>(free_bytes / (3 * kLargeSlabBytes), 1, kMostChannels);
}

/// More than CUDA's eight are a little faster, but each delays its start by 10 ms or more.
std::size_t hardware_queues() {
  const char* chosen = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS");
  return chosen == nullptr ? 8 : std::clamp(std::atoi(chosen), 2, 32);
}

// The pools are never destroyed: CUDA may be gone by the time that statics are.
ResourcePool<Stream>& streams(Turn::Length length) {
  static const std::size_t for_brief = (hardware_queues() + 2) / 4;
  static auto* const brief = new ResourcePool<Stream>(for_brief);
  static auto* const lengthy = new ResourcePool<Stream>(hardware_queues() - for_brief);
  return length == Turn::Length::brief ? *brief : *lengthy;
}

}  // namespace

ResourcePool<Channel>& channels() {
  static auto* const pool = new ResourcePool<Channel>(affordable_channels());
  return *pool;
}

Turn::Turn(Channel& channel, Length length) : channel_(channel), stream_(streams(length)) {
  if (!*stream_) {
    constexpr int kUrgent = -1;
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                       length == Length::brief ? kUrgent : 0));
    stream_->reset(stream);
  }
  channel.stream_ = stream_->get();
}

Turn::~Turn() {
  if (std::uncaught_exceptions() > 0) cudaStreamSynchronize(channel_.stream_);
  channel_.arrivals_.clear();
  channel_.stream_ = nullptr;
}

void* Channel::allocate_bytes(std::size_t bytes) {
  bytes = aligned(bytes);
  auto slab = std::find_if(slabs_.begin(), slabs_.end(),
                           [bytes](const Slab& other) { return other.size - other.used >= bytes; });
  if (slab == slabs_.end()) {
    const std::size_t size = bytes <= kSmallSlabBytes / 2
                                 ? kSmallSlabBytes
                                 : std::max(kLargeSlabBytes, bytes + bytes / 2);
    char* memory = nullptr;
    check(cudaMalloc(&memory, size));
    slab = slabs_.insert(slab, Slab{{memory, {}}, size, 0});
  }
  slab->used += bytes;
  return slab->memory.get() + slab->used - bytes;
}

char* Channel::stage(std::size_t bytes) {
  bytes = aligned(bytes);
  if (bytes > pinned_size_ - pinned_used_ && pinned_used_ > 0) wait();
  if (bytes > pinned_size_ || !pinned_) {
    pinned_.reset();
    pinned_size_ = 0;
    const std::size_t size = bytes <= kPinnedBytes ? kPinnedBytes : bytes + bytes / 4;
    char* memory = nullptr;
    check(cudaMallocHost(&memory, size));
    pinned_.reset(memory);
    pinned_size_ = size;
  }
  pinned_used_ += bytes;
  return pinned_.get() + pinned_used_ - bytes;
}

void Channel::upload_bytes(void* to, const char* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kPinnedBytes) {
    const std::size_t piece = std::min(bytes - done, kPinnedBytes);
    char* staged = stage(piece);
    std::memcpy(staged, from + done, piece);
    check(cudaMemcpyAsync(static_cast<char*>(to) + done, staged, piece, cudaMemcpyHostToDevice,
                          stream()));
  }
}

void Channel::download_bytes(char* to, const char* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kPinnedBytes) {
    const std::size_t piece = std::min(bytes - done, kPinnedBytes);
    char* staged = stage(piece);
    check(cudaMemcpyAsync(staged, from + done, piece, cudaMemcpyDeviceToHost, stream()));
    arrivals_.push_back({to + done, {staged, piece}});
  }
}

void Channel::wait() {
  check(cudaStreamSynchronize(stream()));
  for (const Arrival& arrival : arrivals_)
    std::memcpy(arrival.to, arrival.staged.data(), arrival.staged.size());
  arrivals_.clear();
  pinned_used_ = 0;
}

void Channel::recycle() {
  for (Slab& slab : slabs_) slab.used = 0;
  pinned_used_ = 0;
}

}  // namespace windrow
