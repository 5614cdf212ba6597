#pragma once

#include <algorithm>
#include <cstdint>

#include "core/host_device.hpp"

namespace windrow::matrix {

/// Sums over the `n` haplotypes, or doses, that are called at both of two SNPs x and y.
struct PairSums {
  std::int64_t n;
  std::int64_t x;
  std::int64_t y;
  std::int64_t xx;
  std::int64_t yy;
  std::int64_t xy;

  /// If either side is constant, the pair has no r².
  [[nodiscard]] WINDROW_HD bool is_defined() const { return n * xx != x * x && n * yy != y * y; }
  [[nodiscard]] WINDROW_HD double r2() const {
    const auto covariance = static_cast<double>(n * xy - x * y);
    return covariance * covariance /
           (static_cast<double>(n * xx - x * x) * static_cast<double>(n * yy - y * y));
  }
  // These two are for haplotypes.
  [[nodiscard]] double d() const {
    return static_cast<double>(n * xy - x * y) / static_cast<double>(n * n);
  }
  [[nodiscard]] double d_prime() const {
    const std::int64_t excess = n * xy - x * y;
    const std::int64_t most =
        excess > 0 ? std::min(x * (n - y), (n - x) * y) : std::min(x * y, (n - x) * (n - y));
    return static_cast<double>(excess) / static_cast<double>(most);
  }
};

}  // namespace windrow::matrix
