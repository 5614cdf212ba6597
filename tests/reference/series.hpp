#pragma once

// The operations on series as their definitions read: serial, in long double.

#include <cstddef>
#include <vector>

#include "windrow/series.hpp"

namespace windrow::reference {

using Series = std::vector<long double>;

/// The window that belongs to one position, summed afresh.
long double window_sum(const Series& values, std::size_t position, std::size_t width, bool center);
Series exponential_average(const Series& values, std::size_t period);
Series cumulative_sum(const Series& values, bool exclusive);
long double block_result(const Series& values, std::size_t begin, std::size_t end,
                         series::Reduction reduction);

struct Ranks {
  std::vector<std::uint64_t> rank;
  Series weight;
  Series cumulative;
};
Ranks ranks_of(const Series& values, series::Ranking ranking);

}  // namespace windrow::reference
