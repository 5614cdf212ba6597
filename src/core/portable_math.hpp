#pragma once

// Logarithms and exponentials computed with + - * / alone, accurate to about two units in the last
// place. The math libraries of the CPU and the GPU differ in the last bit, and one bit can flip the
// outcome of a test in rejection sampling.

#include <bit>
#include <cstdint>

#include "core/host_device.hpp"

namespace windrow::portable {

/// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

/// The largest argument of `atanh_excess`: a little over (sqrt(2) - 1) / (sqrt(2) + 1).
inline constexpr double kAtanhReach = 0.1716;

/// Returns atanh(s) - s without cancellation, for |s| up to kAtanhReach.
WINDROW_HD constexpr double atanh_excess(double s) {
  const double x = s * s;
  const double x2 = x * x;
  const double even =
      1.0 / 3 + x2 * (1.0 / 7 + x2 * (1.0 / 11 + x2 * (1.0 / 15 + x2 * (1.0 / 19))));
  const double odd = 1.0 / 5 + x2 * (1.0 / 9 + x2 * (1.0 / 13 + x2 * (1.0 / 17 + x2 * (1.0 / 21))));
  return s * x * (even + x * odd);
}

/// Returns the natural logarithm. `x` must be finite and at least 2^-1022.
WINDROW_HD constexpr double log(double x) {
  constexpr std::int64_t kRootHalf = 0x3FE6A09E667F3BCD;
  const auto bits = std::bit_cast<std::int64_t>(x);
  const std::int64_t exponent = (bits - kRootHalf) >> 52;
  const auto mantissa = std::bit_cast<double>(bits - exponent * (std::int64_t{1} << 52));
  const double s = (mantissa - 1) / (mantissa + 1);
  const auto doublings = static_cast<double>(static_cast<int>(exponent));
  return doublings * kLn2High + (2 * s + (2 * atanh_excess(s) + doublings * kLn2Low));
}

/// Returns e^x for x from minus infinity up to 709. Tiny results underflow gradually.
WINDROW_HD constexpr double exp(double x) {
  x = x > -746 ? x : -746;               // Not a branch, so that loops can be vectorised.
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves a whole number in the low bits.
  const double shifted = x * 1.4426950408889634 + kRounder;
  const double doublings = shifted - kRounder;
  const double r = x - doublings * kLn2High - doublings * kLn2Low;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = 1.0 / 2 + r * (1.0 / 6) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const double middle = 1.0 / 720 + r * (1.0 / 5040) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const double high =
      1.0 / 3628800 + r * (1.0 / 39916800) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  const double mantissa = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
  // In two steps, because the power of two may be too small for a double.
  const auto exponent = static_cast<std::int32_t>(std::bit_cast<std::int64_t>(shifted));
  const std::int32_t half = exponent >> 1;
  return mantissa * std::bit_cast<double>(std::int64_t{1023 + half} << 52) *
         std::bit_cast<double>(std::int64_t{1023 + exponent - half} << 52);
}

/// Returns log(1 + x), for x above -1.
WINDROW_HD constexpr double log1p(double x) {
  const double s = x / (2 + x);
  return s > -kAtanhReach && s < kAtanhReach ? 2 * (s + atanh_excess(s)) : log(1 + x);
}

/// Returns e^x - 1, for x up to 0. Dividing by the logarithm undoes the rounding of the power.
WINDROW_HD constexpr double expm1(double x) {
  const double power = exp(x);
  if (power == 1) return x;
  return power < 0.5 ? power - 1 : (power - 1) * x / log(power);
}

}  // namespace windrow::portable
