#pragma once

// Harmonic sums from + - * / alone, so that the CPU and the GPU agree to the last bit, which
// their own logarithms do not.

#include <array>
#include <cstdint>

#include "core/host_device.hpp"

namespace windrow {
namespace detail {

/// Below this many terms a sum comes from a table; above, the asymptotic series is exact to 1e-16.
inline constexpr std::uint64_t kTabulatedTerms = 48;

template <int kPower>
constexpr std::array<double, kTabulatedTerms> harmonic_table() {
  std::array<double, kTabulatedTerms> sums{};
  for (std::uint64_t i = 1; i < kTabulatedTerms; ++i) {
    sums[i] = sums[i - 1] + 1 / static_cast<double>(kPower == 1 ? i : i * i);
  }
  return sums;
}

WINDROW_HD double portable_log(double x) {
  int halvings = 0;
  for (; x > 1.4142135623730951; x /= 2) ++halvings;
  const double z = (x - 1) / (x + 1);
  double series = 0;
  WINDROW_UNROLL
  for (int odd = 23; odd > 0; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return 2 * z * series + halvings * 0.6931471805599453;
}

}  // namespace detail

/// Watterson's a: the sum of 1/i for i from 1 to n - 1. n is at least 1.
WINDROW_HD double harmonic_a(std::uint64_t n) {
  static constexpr auto kTable = detail::harmonic_table<1>();
  if (n <= detail::kTabulatedTerms) return kTable[n - 1];
  const auto terms = static_cast<double>(n - 1);
  const double x = 1 / terms;
  const double x2 = x * x;
  return detail::portable_log(terms) + 0.5772156649015329 + x / 2 -
         x2 * (1.0 / 12 - x2 * (1.0 / 120 - x2 * (1.0 / 252)));
}

/// Tajima's b: the sum of 1/i^2 for i from 1 to n - 1. n is at least 1.
inline double harmonic_b(std::uint64_t n) {
  static constexpr auto kTable = detail::harmonic_table<2>();
  if (n <= detail::kTabulatedTerms) return kTable[n - 1];
  const double x = 1 / static_cast<double>(n - 1);
  const double x2 = x * x;
  return 1.6449340668482264 - x + x2 / 2 - x * x2 * (1.0 / 6 - x2 * (1.0 / 30 - x2 * (1.0 / 42)));
}

}  // namespace windrow
