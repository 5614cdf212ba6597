#pragma once

// What becomes of allele counts when fewer copies are drawn from a sample, without replacement.

#include <cstdint>
#include <span>
#include <vector>

#include "core/host_device.hpp"

namespace windrow {

/// A distribution of whole numbers, without its tails where those are 0.
struct Band {
  std::uint32_t first = 0;
  std::vector<double> chances;  ///< Those of `first`, `first` + 1 and so on.
};

/// Returns the chances that `drawn` of `n` copies include j of the `x` that have an allele.
Band hypergeometric(std::uint32_t x, std::uint32_t n, std::uint32_t drawn);

/// Returns the chances of k successes in `n` trials. The odds of a success are `odds`, above 0.
Band binomial(std::uint32_t n, double odds);

/// Returns cell j of a spectrum of n - 1 copies, given the `cells` of n copies and 1/n.
WINDROW_HD double cell_without_a_copy(const double* cells, int j, int n, double share) {
  return (cells[j] * (n - j) + cells[j + 1] * (j + 1)) * share;
}

/// Turns a spectrum of n copies, which has n + 1 cells, into that of n - 1. Its last cell is then
/// no longer part of it.
void remove_a_copy(std::span<double> spectrum);

}  // namespace windrow
