#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "windrow/error.hpp"
#include "windrow/run.hpp"

namespace windrow {

enum class CoalescentTable {
  replicates,  ///< A row of statistics for each genealogy.
  quantiles,   ///< A row of the same statistics for each of `CoalescentRequest::quantiles`.
  spectrum,    ///< The mean number of sites with 1, 2, ... derived copies.
};

/// Neutral genealogies of one population without recombination, with a new site for each mutation.
struct CoalescentRequest {
  std::uint32_t copies = 0;  ///< From 2. A diploid has two.
  /// 4 N u for the whole locus, with N the present size. Give either this or `segregating`.
  std::optional<double> theta;
  std::optional<std::uint32_t> segregating;  ///< That many mutations on every genealogy.
  std::string demography;                    ///< A table of sizes. Empty: a constant size.
  std::string population;                    ///< Whose sizes, if the table has several populations.
  std::uint32_t replicates = 10'000;
  std::uint64_t seed = 1;

  CoalescentTable table = CoalescentTable::replicates;
  std::vector<double> quantiles;  ///< Each from 0 to 1.
  RunOptions run;
};

struct CoalescentSummary {
  std::uint64_t replicates = 0;
  std::uint64_t gpu_replicates = 0;  ///< Those of them that the GPU simulated.
};

/// Hands the tab-separated table to `write`. It is the same bytes whatever `request.run` says.
/// Throws Error or UsageError; what was written by then is not a whole table.
CoalescentSummary simulate_coalescent(const CoalescentRequest& request, const TextSink& write);

}  // namespace windrow
