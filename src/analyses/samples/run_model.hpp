#pragma once

// The model of runs of homozygosity, in arithmetic that gives the same bits on a CPU and a GPU.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "analyses/samples/viterbi_step.hpp"
#include "core/portable_math.hpp"

namespace windrow::by_sample {

/// A run of homozygosity.
struct HomozygousRun {
  std::uint32_t sample = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t snps = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.sample, self.start, self.end, self.snps);
  }
};

/// The members are those of RohRequest.
struct RunModel {
  /// Most SNPs are nearer to the last one than this.
  static constexpr std::size_t kTabulated = 2048;

  double error;
  double hw_to_az;
  double az_to_hw;
  const Transition* table = nullptr;  ///< What `tabulate` gave, on the host or the device.

  /// Returns the log odds of a run against the outside that each dose gives.
  [[nodiscard]] WINDROW_HD std::array<double, 3> odds_of_calls(double p) const {
    const double q = 1 - p;
    const auto odds = [&](double none, double one, double two) {
      return portable::log((q * none + p * two) / (q * q * none + 2 * p * q * one + p * p * two));
    };
    const double right = 1 - error - error * error;
    return {odds(right, error, error * error), odds(error, 1 - 2 * error, error),
            odds(error * error, error, right)};
  }

  /// Returns the chances of a step that comes from the SNP at `from`, or from none if that is 0.
  [[nodiscard]] WINDROW_HD Transition transition(double from, double to) const {
    if (from == 0) return {};
    return to - from < kTabulated ? table[static_cast<int>(to - from)] : over(to - from);
  }

  [[nodiscard]] std::vector<Transition> tabulate() const {
    std::vector<Transition> by_distance(kTabulated);
    for (std::size_t i = 1; i < kTabulated; ++i) by_distance[i] = over(static_cast<double>(i));
    return by_distance;
  }

  [[nodiscard]] WINDROW_HD Transition over(double distance) const {
    const double rate = hw_to_az + az_to_hw;
    const double time = -portable::expm1(distance * portable::log1p(-rate)) / rate;
    return {portable::log1p(-az_to_hw * time), portable::log(hw_to_az * time),
            portable::log(az_to_hw * time), portable::log1p(-hw_to_az * time)};
  }
};

/// Starts or ends a run after a sample's last decided SNP. A run that ends is given to `take`,
/// without its sample.
template <class Take>
WINDROW_HD void change_state(Paths& paths, std::size_t lane, Take take) {
  if (paths.run_start[lane] == 0) {
    paths.run_start[lane] = paths.first_undecided[lane];
    paths.run_start_snps[lane] = paths.decided_snps[lane] + 1;
    return;
  }
  take(HomozygousRun{
      0, static_cast<std::int64_t>(paths.run_start[lane]),
      static_cast<std::int64_t>(paths.decided_position[lane]),
      static_cast<std::int64_t>(paths.decided_snps[lane] - paths.run_start_snps[lane] + 1)});
  paths.run_start[lane] = 0;
}

}  // namespace windrow::by_sample
