#pragma once

#include <cstddef>
#include <cstdint>

#include "core/fixed_point.hpp"
#include "sums/terms.hpp"

namespace windrow {

struct Ratio {
  double numerator = 0;
  double denominator = 0;

  [[nodiscard]] double value() const { return numerator / denominator; }
};

/// The sums of one population, or of one pair, over a window.
class UnitSums {
 public:
  UnitSums(const Sum* terms, std::int64_t callable_bases, bool listed)
      : terms_(terms), callable_bases_(callable_bases), listed_(listed) {}

  [[nodiscard]] double count(std::size_t term) const { return integer_value(terms_[term]); }
  [[nodiscard]] double fraction(std::size_t term) const { return fixed_value(terms_[term]); }

  /// The denominator: sites at which there is something to compare.
  [[nodiscard]] double sites() const {
    return listed_ ? count(term::compared)
                   : static_cast<double>(callable_bases_) - count(term::uncompared);
  }

  /// pi of a population; dxy of a pair.
  [[nodiscard]] Ratio diversity() const {
    return listed_ ? Ratio{count(term::differences), count(term::comparisons)}
                   : Ratio{fraction(term::diversity), sites()};
  }

 private:
  const Sum* terms_;
  std::int64_t callable_bases_;
  bool listed_;
};

/// The sums of all populations and pairs over a window.
struct WindowSums {
  const Sum* row;
  TermLayout layout;
  std::int64_t callable_bases;
  bool listed;  ///< Only the sites in the file are callable.

  [[nodiscard]] UnitSums population(std::size_t number) const {
    return {row + TermLayout::population_offset(number), callable_bases, listed};
  }

  /// Of two different populations, in either order.
  [[nodiscard]] UnitSums pair(std::size_t one, std::size_t two) const {
    const std::size_t number =
        one < two ? layout.pair_number(one, two) : layout.pair_number(two, one);
    return {row + layout.pair_offset(number), callable_bases, listed};
  }
};

}  // namespace windrow
