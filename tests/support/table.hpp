#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text.hpp"

namespace windrow::test {

/// A tab-separated table with one header line.
struct Table {
  Strings columns;
  std::vector<Strings> rows;

  /// Throws if a row has too few or too many cells, or the last line is unfinished.
  static Table parse(std::string_view text);

  /// These throw if there is no such row or column.
  [[nodiscard]] const std::string& at(std::size_t row, std::string_view column) const;
  [[nodiscard]] Strings column(std::string_view name) const;
  /// NaN for NA.
  [[nodiscard]] double number(std::size_t row, std::string_view column) const;
};

/// Whether `actual` has the rows of `expected`, in every column that `expected` names. Text and
/// coordinates must be the same, and other numbers equal to a relative 1e-7.
testing::AssertionResult matches(const Table& actual, const Table& expected);

}  // namespace windrow::test
