#pragma once

// The logic of the GPU kernels is written against a template parameter Warp, so that tests can run
// it on the host. A Warp object is the view that one of 32 lanes (threads that run the same code)
// has of its warp. It offers:
//
//   unsigned lane();                                      this lane's index, 0 to 31
//   std::uint32_t ballot(bool);                           a bit from each lane
//   std::uint32_t shuffle(std::uint32_t, unsigned from);  the value of lane `from` modulo 32
//   void sync();                                          each lane's writes become visible
//
// All lanes must reach each of the last three together.

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "core/host_device.hpp"

namespace windrow {

inline constexpr unsigned kLanes = 32;

/// A Warp of one lane, for a thread that works alone.
struct Solo {
  [[nodiscard]] WINDROW_HD static unsigned lane() { return 0; }
  [[nodiscard]] WINDROW_HD static std::uint32_t shuffle(std::uint32_t value, unsigned /*from*/) {
    return value;
  }
  WINDROW_HD static void sync() {}
};

template <class Warp>
inline constexpr unsigned kLanesOf = kLanes;
template <>
inline constexpr unsigned kLanesOf<Solo> = 1;

/// Does `Warp::shuffle` for a number of eight bytes.
template <class Warp, class Number>
WINDROW_HD Number shuffle_wide(Warp warp, Number value, unsigned from) {
  if (kLanesOf<Warp> == 1) return value;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t low = warp.shuffle(static_cast<std::uint32_t>(bits), from);
  const std::uint64_t high = warp.shuffle(static_cast<std::uint32_t>(bits >> 32), from);
  return std::bit_cast<Number>(high << 32 | low);
}

/// The sixteen bytes that one lane loads at a time. Text must be aligned for this type.
struct alignas(16) Quad {
  std::array<std::uint32_t, 4> words;
};

/// The number of bytes that a whole warp loads at a time, which the code calls a row.
inline constexpr unsigned kRowBytes = kLanes * sizeof(Quad);

/// Returns the sum of `value` over this lane and all lower lanes.
template <class Warp>
WINDROW_HD std::uint32_t inclusive_sum(Warp warp, std::uint32_t value) {
  WINDROW_UNROLL
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const std::uint32_t other = warp.shuffle(value, warp.lane() - distance);
    if (warp.lane() >= distance) value += other;
  }
  return value;
}

/// Combines the `value` of all lanes, and returns the result to every lane.
template <class Warp, class Combine>
WINDROW_HD std::uint32_t warp_reduce(Warp warp, std::uint32_t value, Combine combine) {
  WINDROW_UNROLL
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    value = combine(value, warp.shuffle(value, warp.lane() ^ distance));
  }
  return value;
}

template <class Warp>
WINDROW_HD std::uint32_t warp_sum(Warp warp, std::uint32_t value) {
  return warp_reduce(warp, value, std::plus<>());
}

/// Returns a word with 0x80 in each byte where `word` holds `letter`, and zero in the others.
WINDROW_HD std::uint32_t flag_bytes(std::uint32_t word, char letter) {
  const std::uint32_t other = word ^ 0x01010101U * static_cast<unsigned char>(letter);
  return ~(((other & 0x7F7F7F7FU) + 0x7F7F7F7FU) | other) & 0x80808080U;
}

/// Returns a mask whose bit i is set if byte i of `quad` is `letter`.
WINDROW_HD std::uint32_t find_bytes(const Quad& quad, char letter) {
  std::uint32_t bits = 0;
  WINDROW_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    bits |= (flag_bytes(quad.words[i], letter) * 0x00204081U >> 28) << 4 * i;
  }
  return bits;
}

/// Returns a 16-bit mask whose bit i is set if offset `at` + i lies in [begin, end).
WINDROW_HD std::uint32_t bytes_within(std::uint32_t at, std::uint32_t begin, std::uint32_t end) {
  const auto before = [at](std::uint32_t limit) {
    return limit <= at ? 0U : limit - at >= sizeof(Quad) ? 0xFFFFU : (1U << (limit - at)) - 1;
  };
  return before(end) & ~before(begin);
}

}  // namespace windrow
