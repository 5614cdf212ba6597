#pragma once

// Sums of products of allele frequencies. Each term is rounded to a multiple of 2^-51 and added as
// a whole number, so the order of the sites does not matter, and a sum of zeros is exactly zero.

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/fixed_point.hpp"

namespace windrow::gene_flow {

/// Adding this to a number from -1 to 1 leaves its multiple of 2^-51 in the low bits.
inline constexpr double kRounder = 3;

WINDROW_HD std::int64_t to_units(double term) {
  return std::bit_cast<std::int64_t>(term + kRounder) - std::bit_cast<std::int64_t>(kRounder);
}

inline double from_units(Sum sum) {
  return nearest_double(static_cast<SignedSum>(sum)) * 0x1p-51;
}

/// Returns a sum of `terms` terms of both signs, or 0 if it is no more than their rounding.
inline double unless_cancelled(double sum, double terms) {
  return std::abs(sum) <= terms * 0x1p-50 ? 0 : sum;
}

/// Some sums in those units. An empty list stands for zeros, since a batch adds to few of the
/// lists.
struct ExactSums {
  std::vector<Sum> sums;

  [[nodiscard]] Sum operator[](std::size_t place) const {
    return place < sums.size() ? sums[place] : 0;
  }
  void add(ExactSums more);
  [[nodiscard]] std::size_t bytes() const { return sums.size() * sizeof(Sum); }

  static void fields(auto& self, auto& visit) { visit(self.sums); }
};

/// Says what a site adds to one row of a matrix: x * a + y * b, in which x and y differ by column.
struct RowTerm {
  std::size_t row;
  double a;
  double b;
};

/// The columns that `add_terms` does at once. Its x and y are filled up with zeros to a multiple.
inline constexpr std::size_t kLanes = 8;

inline std::size_t padded(std::size_t columns) {
  return (columns + kLanes - 1) / kLanes * kLanes;
}

/// Adds the terms to `sums`, whose rows are as long as `x` and `y`.
using AddTerms = void (*)(std::span<const RowTerm> terms, std::span<const double> x,
                          const double* y, std::int64_t* sums);
/// Returns that function for one of `simd_choices()`.
AddTerms add_terms_for(std::string_view instruction_set);

/// Adds the terms of many sites to a matrix. It takes no memory until it gets some.
class MatrixSummer {
 public:
  MatrixSummer(std::size_t rows, std::size_t columns);

  /// Adds one site, which may have one term for each row, from -1 to 1. `x` and `y` are padded.
  void add(std::span<const RowTerm> terms, std::span<const double> x, std::span<const double> y);

  /// Does the same for one row, whose terms are given.
  void add_row(std::span<const double> terms);

  /// Returns the sums row by row, and starts again.
  ExactSums take();

 private:
  void make_room();
  void carry();

  std::size_t rows_;
  std::size_t columns_;
  AddTerms add_terms_;
  std::vector<std::int64_t> recent_;  ///< The sums of as many sites as are sure to fit.
  std::size_t recent_sites_ = 0;
  ExactSums all_;
};

}  // namespace windrow::gene_flow
