#pragma once

#include <span>
#include <vector>

#include "windrow/mk.hpp"

namespace windrow::coding {

/// Benjamini and Hochberg's adjusted values, in the order of `p_values`.
std::vector<double> q_values(std::span<const double> p_values);

MkPooled pool_genes(std::span<const MkCounts> genes);

}  // namespace windrow::coding
