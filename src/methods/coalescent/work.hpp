#pragma once

// The two jobs that the CPU or the GPU does for a range of replicates: simulating loci, and ranking
// observed values under the null model.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "exec/gpu.hpp"
#include "methods/coalescent/mutations.hpp"

namespace windrow::coalescent {

struct ReplicateRange {
  std::uint32_t first;
  std::uint32_t count;
};

/// The sizes of a population, from the present back.
using History = std::vector<Epoch>;

/// Owns the parameters of a run of `simulate coalescent`. `spectra` asks for frequency spectra too.
struct LocusWork {
  std::uint64_t seed;
  History history;
  Sample sample;
  double theta;
  bool spectra;
  double rho = 0;  ///< 4Nr of the whole locus.

  /// Returns the model, given the address of `history` or of its copy in device memory.
  [[nodiscard]] Locus view(const Epoch* epochs) const {
    return {{seed, rho > 0 ? sample.copies : leaves_for(sample.copies), epochs}, sample, theta};
  }
};

/// The simulated loci of a range of replicates, in order.
struct Loci {
  std::vector<Replicate> replicates;
  std::vector<std::uint32_t> spectra;  ///< If asked for: n counts for each replicate.
};

Loci simulate_loci_on_cpu(const LocusWork& work, ReplicateRange range);
/// Gives the same result as `simulate_loci_on_cpu`, on a GPU. Throws GpuError.
Loci simulate_loci_on_gpu(GpuContext& gpu, const LocusWork& work, ReplicateRange range);

/// Two values of a test count as equal if they are this close. Rounding moves them by under 10^-11.
inline constexpr double kTie = 1e-9;

/// One neutrality test for one sample size, and the observed values to rank under it. With n and S
/// fixed, a test is linear in the SiteSums, so it is stored as a constant and weights.
struct Probe {
  double constant;
  std::uint32_t sample;  ///< An index into NullWork::samples.
  std::uint32_t first;   ///< Its values are [first, end) of NullWork::observed, in rising order.
  std::uint32_t end;
  SiteSums weights;

  [[nodiscard]] WINDROW_HD double value(const SiteSums& sums) const {
    return (constant + weights.differences * sums.differences) + weights.derived * sums.derived +
           (weights.singletons * sums.singletons +
            weights.derived_singletons * sums.derived_singletons);
  }
};

/// How many replicates lie on either side of an observed value. A tie counts on both sides.
struct Tails {
  std::uint32_t at_most = 0;
  std::uint32_t at_least = 0;

  WINDROW_HD void operator+=(const Tails& other) {
    at_most += other.at_most;
    at_least += other.at_least;
  }
};

/// Compares `observed` with the test's value in each of the `replicates` whose `sums` are given.
WINDROW_HD Tails count_tails(const Probe probe, double observed, const SiteSums* sums,
                             std::size_t replicates) {
  Tails tails;
  for (std::size_t i = 0; i < replicates; ++i) {
    const double value = probe.value(sums[i]);
    tails += {value <= observed + kTie ? 1U : 0U, value >= observed - kTie ? 1U : 0U};
  }
  return tails;
}

/// A batch of observed values to rank, whose samples can all use the same trees.
struct NullWork {
  std::uint64_t seed;
  const History* history;
  std::vector<Sample> samples{};  ///< In the order of a SampleList.
  std::uint32_t most_sites = 0;
  std::vector<Probe> probes{};
  std::vector<double> observed{};
  /// With recombination, the 4Nr of each sample; see `simulate_recombining_samples`.
  std::vector<double> rhos{};

  /// Returns the samples, given the addresses of the history and `samples` on the host or device.
  [[nodiscard]] SampleList view(const Epoch* epochs, const Sample* list) const {
    return {{seed, leaves_for(samples[0].copies), epochs},
            list,
            static_cast<std::uint32_t>(samples.size()),
            most_sites};
  }
};

/// Simulates the replicates in `range`, and returns the tails of each value in `work.observed`.
std::vector<Tails> rank_on_cpu(const NullWork& work, ReplicateRange range);
/// Gives the same result as `rank_on_cpu`, on a GPU. Throws GpuError.
std::vector<Tails> rank_on_gpu(GpuContext& gpu, const NullWork& work, ReplicateRange range);

}  // namespace windrow::coalescent
