#pragma once

#include <span>
#include <vector>

namespace windrow {

/// Benjamini and Hochberg's q for each p-value, in the same order. A NaN is no test, and stays NaN.
std::vector<double> benjamini_hochberg(std::span<const double> p_values);

/// The same, of the p-values as a table prints them. So the q of a whole table can be had again, to
/// the last bit, from the p of its printed parts in any order.
std::vector<double> q_values(std::span<const double> p_values);

}  // namespace windrow
