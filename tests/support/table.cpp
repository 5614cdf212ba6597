#include "table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace windrow::test {
namespace {

double to_number(const std::string& cell) {
  char* end = nullptr;
  const double value = std::strtod(cell.c_str(), &end);
  return cell.empty() || *end != '\0' ? std::nan("") : value;
}

bool cells_match(const std::string& column, const std::string& actual,
                 const std::string& expected) {
  if (actual == expected) return true;
  if (column == "chrom" || column == "start" || column == "end" || column == "name") return false;
  // A difference that should be zero keeps the rounding errors of its terms.
  constexpr double kCancellation = 1e-13;
  const double wanted = to_number(expected);
  return std::abs(to_number(actual) - wanted) <= 1e-7 * std::abs(wanted) + kCancellation;
}

}  // namespace

Table Table::parse(std::string_view text) {
  if (!text.ends_with('\n')) throw std::runtime_error("the table does not end with a newline");
  text.remove_suffix(1);
  Table table;
  for (const std::string& line : split(text, "\n")) {
    if (table.columns.empty()) {
      table.columns = split(line, "\t");
    } else if (table.rows.emplace_back(split(line, "\t")).size() != table.columns.size()) {
      throw std::runtime_error("this row does not fit the header: " + line);
    }
  }
  return table;
}

const std::string& Table::at(std::size_t row, std::string_view column) const {
  const auto found = std::find(columns.begin(), columns.end(), column);
  if (found == columns.end()) {
    throw std::runtime_error("no column " + std::string(column) + " in " + join(columns, " "));
  }
  return rows.at(row).at(static_cast<std::size_t>(found - columns.begin()));
}

Strings Table::column(std::string_view name) const {
  Strings cells;
  for (std::size_t row = 0; row < rows.size(); ++row) cells.push_back(at(row, name));
  return cells;
}

double Table::number(std::size_t row, std::string_view column) const {
  return to_number(at(row, column));
}

testing::AssertionResult matches(const Table& actual, const Table& expected) {
  for (std::size_t row = 0; row < std::min(actual.rows.size(), expected.rows.size()); ++row) {
    for (const std::string& column : expected.columns) {
      if (!cells_match(column, actual.at(row, column), expected.at(row, column))) {
        return testing::AssertionFailure()
               << column << " is " << actual.at(row, column) << ", not " << expected.at(row, column)
               << ", in row " << row + 1 << ": " << join(actual.rows[row], " ").substr(0, 100);
      }
    }
  }
  if (actual.rows.size() != expected.rows.size()) {
    return testing::AssertionFailure()
           << actual.rows.size() << " rows, not " << expected.rows.size();
  }
  return testing::AssertionSuccess();
}

}  // namespace windrow::test
