#pragma once

// Macros and bit and memory primitives for code that is compiled for both the CPU and the GPU.
// WINDROW_HD marks such a function.

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define WINDROW_HD __host__ __device__ __forceinline__
#else
#define WINDROW_HD inline
#endif

/// Unrolls the next loop in full on the GPU, which keeps the arrays that it indexes in registers.
#ifdef __CUDA_ARCH__
#define WINDROW_UNROLL _Pragma("unroll")
#define WINDROW_NO_UNROLL _Pragma("unroll 1")
#else
#define WINDROW_UNROLL
#define WINDROW_NO_UNROLL
#endif

namespace windrow {

static_assert(std::endian::native == std::endian::little);

WINDROW_HD unsigned count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return static_cast<unsigned>(std::popcount(bits));
#endif
}

/// Returns the index of the lowest set bit. `bits` must not be zero.
WINDROW_HD unsigned lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return static_cast<unsigned>(std::countr_zero(bits));
#endif
}

/// These two do the same for 64 bits.
WINDROW_HD unsigned count_wide_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return static_cast<unsigned>(std::popcount(bits));
#endif
}
WINDROW_HD unsigned lowest_wide_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return static_cast<unsigned>(std::countr_zero(bits));
#endif
}

/// Returns the index of the lowest nonzero byte. `bytes` must not be zero.
WINDROW_HD unsigned lowest_byte(std::uint64_t bytes) {
  return lowest_wide_bit(bytes) / 8;
}

WINDROW_HD std::uint32_t reverse_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __brev(bits);
#else
  bits = (bits >> 1 & 0x55555555U) | (bits & 0x55555555U) << 1;
  bits = (bits >> 2 & 0x33333333U) | (bits & 0x33333333U) << 2;
  bits = (bits >> 4 & 0x0F0F0F0FU) | (bits & 0x0F0F0F0FU) << 4;
  return __builtin_bswap32(bits);
#endif
}

/// Joins `low` and `high` into eight bytes, and returns the four at offset `bytes` (0 to 3).
WINDROW_HD std::uint32_t bytes_from(std::uint32_t low, std::uint32_t high, unsigned bytes) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, 8 * bytes);
#else
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> 8 * bytes);
#endif
}

/// Reads a T. On the GPU `from` must be aligned for it.
template <class T>
WINDROW_HD T load(const char* from) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const T*>(from);
#else
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
#endif
}

/// Asks for the memory at `address` to be brought into the nearest cache.
WINDROW_HD void prefetch(const char* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(__cvta_generic_to_global(address)));
#else
  __builtin_prefetch(address);
#endif
}

/// Reads eight bytes from an address of any alignment. The GPU loads the two aligned 8-byte words
/// around them, so all sixteen of those bytes must be readable.
WINDROW_HD std::uint64_t eight_bytes(const char* from) {
#ifdef __CUDA_ARCH__
  const unsigned skipped = reinterpret_cast<std::uintptr_t>(from) % 8;
  return load<std::uint64_t>(from - skipped) >> 8 * skipped |
         load<std::uint64_t>(from - skipped + 8) << 1 << (63 - 8 * skipped);
#else
  return load<std::uint64_t>(from);
#endif
}

/// Writes a T. On the GPU `to` must be aligned for it.
template <class T>
WINDROW_HD void store(char* to, T value) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<T*>(to) = value;
#else
  std::memcpy(to, &value, sizeof value);
#endif
}

/// Adds to a counter and returns its previous value. The addition is atomic on the GPU, where
/// threads share the counter, but not on the CPU.
WINDROW_HD std::uint32_t bump(std::uint32_t& counter, std::uint32_t amount = 1) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, amount);
#else
  return (counter += amount) - amount;
#endif
}

/// Adds to a sum in the same way.
WINDROW_HD void add_shared(std::uint64_t& sum, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), amount);
#else
  sum += amount;
#endif
}

}  // namespace windrow
