#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace windrow {

/// A sum of integers or of fixed-point fractions. Addition is associative and wraps around, so
/// any order gives the same bits and the difference of two prefix sums is exact.
__extension__ using Sum = unsigned __int128;
__extension__ using SignedSum = __int128;

inline constexpr double kFixedOne = 0x1p60;

/// A value between -8 and 8, cut to 60 binary places.
WINDROW_HD Sum to_fixed(double value) {
  return static_cast<Sum>(static_cast<SignedSum>(static_cast<std::int64_t>(value * kFixedOne)));
}

inline double integer_value(Sum sum) {
  const auto whole = static_cast<SignedSum>(sum);
  const auto narrow = static_cast<std::int64_t>(whole);
  return narrow == whole ? static_cast<double>(narrow) : static_cast<double>(whole);
}

inline double fixed_value(Sum sum) {
  return integer_value(sum) / kFixedOne;
}

}  // namespace windrow
