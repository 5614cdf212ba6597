#pragma once

#include <span>
#include <vector>

namespace windrow {

/// Benjamini and Hochberg's q for each p-value, in the same order. A NaN is no test, and stays NaN.
///
/// Each p is first rounded to the digits that a table prints, and their order makes no difference.
/// So the q of a whole table can be had again, to the last bit, from the p of its printed parts.
std::vector<double> q_values(std::span<const double> p_values);

}  // namespace windrow
