#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "support/table.hpp"
#include "windrow/coalescent.hpp"

namespace windrow::test {

inline std::string coalescent_text(const CoalescentRequest& request) {
  std::string text;
  simulate_coalescent(request, [&](std::string_view rows) { text += rows; });
  return text;
}

inline CoalescentRequest with_sites(std::uint32_t copies, std::uint32_t sites,
                                    std::uint32_t replicates) {
  CoalescentRequest request;
  request.copies = copies;
  request.segregating = sites;
  request.replicates = replicates;
  request.run.backend = Backend::cpu;
  return request;
}

inline CoalescentRequest with_theta(std::uint32_t copies, double theta, std::uint32_t replicates) {
  CoalescentRequest request = with_sites(copies, 0, replicates);
  request.segregating.reset();
  request.theta = theta;
  return request;
}

/// The values of a column that are not NA.
struct Distribution {
  Distribution() = default;
  Distribution(const Table& table, std::string_view column) {
    for (const std::string& cell : table.column(column)) {
      if (cell != "NA") values.push_back(std::stod(cell));
    }
    std::sort(values.begin(), values.end());
  }

  [[nodiscard]] double size() const { return static_cast<double>(values.size()); }
  [[nodiscard]] double at_most(double bound) const {
    return static_cast<double>(std::upper_bound(values.begin(), values.end(), bound) -
                               values.begin());
  }
  [[nodiscard]] double share(double bound) const { return at_most(bound) / size(); }

  std::vector<double> values;
};

/// The distance between distribution functions that samples of these sizes pass once in a thousand.
inline double kolmogorov_limit(double one, double two = INFINITY) {
  return 1.95 * std::sqrt(1 / one + 1 / two);
}

}  // namespace windrow::test
