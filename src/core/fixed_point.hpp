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

/// A sum of up to 2^32 fixed-point values from -1 to 1, in two parts that never carry. The threads
/// of a GPU can therefore add to it at once.
struct SplitSum {
  static constexpr unsigned kLowBits = 30;

  std::uint64_t high = 0;
  std::uint64_t low = 0;

  WINDROW_HD static SplitSum of(Sum value) {
    return {static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> kLowBits),
            static_cast<std::uint64_t>(value) % (std::uint64_t{1} << kLowBits)};
  }
  WINDROW_HD void operator+=(const SplitSum& more) { *this = {high + more.high, low + more.low}; }
  /// Adds this to a sum that other threads add to as well.
  WINDROW_HD void add_to_shared(SplitSum& sum) const {
    add_shared(sum.high, high);
    add_shared(sum.low, low);
  }
  [[nodiscard]] Sum whole() const {
    return (static_cast<Sum>(SignedSum{static_cast<std::int64_t>(high)}) << kLowBits) + low;
  }
};

/// Returns the double nearest to a sum, as a cast would. A cast calls a slow library function, so
/// it serves only for sums beyond 2^106.
inline double nearest_double(SignedSum sum) {
  constexpr int kBits = 53;
  const auto top = static_cast<std::uint64_t>(sum >> (2 * kBits));
  if (top + 1 > 1) [[unlikely]] {
    return static_cast<double>(sum);
  }
  // A double holds each half exactly, so only the addition rounds.
  const auto high = static_cast<std::int64_t>(sum >> kBits);
  const auto low = static_cast<std::int64_t>(sum) & ((std::int64_t{1} << kBits) - 1);
  return static_cast<double>(high) * 0x1p53 + static_cast<double>(low);
}

inline double integer_value(Sum sum) {
  const auto whole = static_cast<SignedSum>(sum);
  const auto narrow = static_cast<std::int64_t>(whole);
  return narrow == whole ? static_cast<double>(narrow) : nearest_double(whole);
}

inline double fixed_value(Sum sum) {
  return nearest_double(static_cast<SignedSum>(sum)) / kFixedOne;
}

}  // namespace windrow
