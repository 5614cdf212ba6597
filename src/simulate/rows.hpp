#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/number_format.hpp"
#include "windrow/simulate.hpp"

namespace windrow::simulation {

/// A tab-separated table, cell by cell.
struct Rows {
  std::string text;

  explicit Rows(std::string_view header) { word(header).end(); }

  Rows& word(std::string_view cell) {
    text.append(cell).push_back('\t');
    return *this;
  }
  Rows& real(double value) {
    std::array<char, kNumberBytes> cell{};
    return word({cell.data(), write_real(cell.data(), value)});
  }
  /// Every digit of a whole number of any type.
  template <class Number>
  Rows& whole(Number value) {
    std::array<char, kNumberBytes> cell{};
    return word({cell.data(), write_integer(cell.data(), static_cast<std::int64_t>(value))});
  }
  Rows& estimate(const SimulatedEstimate& cells) {
    return real(cells.value).real(cells.standard_error).real(cells.expected);
  }
  Rows& missing(int cells) {
    for (int i = 0; i < cells; ++i) word("NA");
    return *this;
  }
  void end() { text.back() = '\n'; }
};

}  // namespace windrow::simulation
