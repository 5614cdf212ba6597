#pragma once

// What the two inflates know of DEFLATE (RFC 1951). Their loops differ: the CPU's fills runs and
// looks codes up in tables, and the GPU's keeps the threads of a warp in step.

#include <array>
#include <cstdint>

#include "core/host_device.hpp"

namespace windrow::deflate {

inline constexpr unsigned kLongestCode = 15;
inline constexpr unsigned kMostLiterals = 286;  ///< With the lengths and the end of a block.
inline constexpr unsigned kMostDistances = 30;

/// The symbols of the code in which a block's header gives the lengths of its other two codes.
inline constexpr unsigned kHeaderSymbols = 19;

/// The one of them whose own length comes `place`-th.
WINDROW_HD unsigned header_symbol(unsigned place) {
  static constexpr std::array<std::uint8_t, kHeaderSymbols> kOrder{
      16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  return kOrder[place];
}

/// How many lengths a header symbol stands for. 16 repeats the last; 17 and 18 are zeros.
template <class Bits>
WINDROW_HD unsigned take_repeats(unsigned symbol, Bits& bits) {
  return symbol < 16 ? 1 : symbol == 18 ? 11 + bits.take(7) : 3 + bits.take(symbol - 14);
}

/// What the symbol of a length or a distance stands for: `least`, plus the next `extra_bits`.
struct Grade {
  unsigned least;
  unsigned extra_bits;
};

/// They are coded like floating-point numbers with `mantissa` bits.
WINDROW_HD constexpr Grade grade_of(unsigned symbol, unsigned mantissa) {
  const unsigned exponent = symbol >> mantissa;
  const unsigned extra = exponent == 0 ? 0 : exponent - 1;
  return {(symbol - (extra << mantissa)) << extra, extra};
}

}  // namespace windrow::deflate
