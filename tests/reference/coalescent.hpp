#pragma once

#include <random>
#include <utility>
#include <vector>

#include "statistics.hpp"

namespace windrow::reference {

/// Generations ago, and the diploid size from then back. The first is of generation 0.
using Sizes = std::vector<std::pair<double, double>>;

/// The statistics of `sites` mutations on one genealogy of exactly `copies` leaves.
Values simulate_locus(int copies, int sites, const Sizes& sizes, std::mt19937_64& random);

}  // namespace windrow::reference
