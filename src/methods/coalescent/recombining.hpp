#pragma once

// Places mutations on genealogies with recombination, for host and device.

#include <array>
#include <cstddef>
#include <cstdint>

#include "methods/coalescent/moving_tree.hpp"
#include "methods/coalescent/mutations.hpp"
#include "methods/sampling.hpp"

namespace windrow::coalescent {

/// Draws mutations on branches by their length, and gives the number of copies that carry each.
class MutationPlacer {
 public:
  /// Takes `lengths` for 0 to all of the `copies`, of which the first and the last do not count.
  /// `memory` must have a double for each copy.
  template <class Warp>
  WINDROW_HD MutationPlacer(Warp warp, const double* lengths, std::uint32_t copies, double* memory)
      : reaches_(memory), count_(copies - 1) {
    warp.sync();
    double total = 0;
    for (std::uint32_t first = 0; first < count_; first += kLanesOf<Warp>) {
      const std::uint32_t own = first + warp.lane();
      const double reach = add_in_turn(warp, total, own < count_ ? lengths[own + 1] : 0);
      if (own < count_) memory[own] = reach;
    }
    warp.sync();
  }
  MutationPlacer() = default;

  [[nodiscard]] WINDROW_HD double total_length() const { return reaches_[count_ - 1]; }

  /// Returns the carriers of the mutation that lies a `share` of the way along the branches.
  [[nodiscard]] WINDROW_HD std::uint32_t carriers_at(double share) const {
    const double distance = share * total_length();
    std::size_t below = 0;
    for (std::size_t span = count_; span > 1; span -= span / 2)
      below += static_cast<std::size_t>(reaches_[below + span / 2 - 1] <= distance) * (span / 2);
    return static_cast<std::uint32_t>(below + 1);
  }

 private:
  /// The length of the branches with up to 1, 2, ... carriers.
  const double* reaches_ = nullptr;
  std::uint32_t count_ = 0;
};

/// Does what `remove_a_copy` does for a spectrum of `copies`.
template <class Warp>
WINDROW_HD void remove_a_copy(Warp warp, double* cells, std::uint32_t copies) {
#ifndef __CUDA_ARCH__
  if constexpr (kLanesOf<Warp> == 1) return windrow::remove_a_copy({cells, copies + 1});
#endif
  // Each lane takes several cells at once, so that their loads overlap.
  constexpr int kAtOnce = 8;
  constexpr int kWidth = kLanesOf<Warp>;
  const auto n = static_cast<int>(copies);
  const double share = 1.0 / n;
  for (int first = 0; first < n; first += kAtOnce * kWidth) {
    const int own = first + static_cast<int>(warp.lane());
    std::array<double, kAtOnce> fewer{};
    WINDROW_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      if (own + i * kWidth < n) fewer[i] = cell_without_a_copy(cells, own + i * kWidth, n, share);
    }
    warp.sync();
    WINDROW_UNROLL
    for (int i = 0; i < kAtOnce; ++i) {
      if (own + i * kWidth < n) cells[own + i * kWidth] = fewer[i];
    }
  }
  warp.sync();
}

/// Does what `simulate_samples` does, for samples that each have a 4Nr in `rhos`. Those rise, and
/// the samples are in their usual order only among those of the same 4Nr. `shares` is scratch space
/// for `list.most_sites` entries.
template <class Warp>
WINDROW_HD void simulate_recombining_samples(Warp warp, const SampleList list, const double* rhos,
                                             std::uint32_t replicate, const MovingMemory& memory,
                                             double* shares, SiteSums* sums, std::size_t stride) {
  MovingTree tree(warp, list.model, memory);
  tree.start(replicate);
  // Each mutation keeps its share of the way along the branches. A block of bits gives two.
  for (std::uint32_t site = 2 * warp.lane(); site < list.most_sites; site += 2 * kLanesOf<Warp>) {
    const RandomBlock bits = philox(list.model.poisson_key(replicate), site / 2);
    shares[site] = to_uniform(bits.first);
    if (site + 1 < list.most_sites) shares[site + 1] = to_uniform(bits.second);
  }
  double* lengths = nullptr;
  std::uint32_t copies = 0;
  MutationPlacer placer;
  SiteCounts counts;
  std::uint32_t counted = 0;
  for (std::uint32_t i = 0; i < list.count; ++i) {
    const Sample sample = list.samples[i];
    const bool is_longer = i == 0 || rhos[i] != rhos[i - 1];
    if (is_longer) {
      lengths = tree.move_to(rhos[i] / 2);
      copies = list.model.leaves;
    }
    if (is_longer || sample.copies != copies) {
      // Each site loses its own random copies, as it does when calls are missing.
      for (; copies > sample.copies; --copies) remove_a_copy(warp, lengths, copies);
      placer = MutationPlacer(warp, lengths, copies, tree.spare_reals());
      counts = {};
      counted = 0;
    }
    for (std::uint32_t site = counted + warp.lane(); site < sample.sites; site += kLanesOf<Warp>)
      counts.add(placer.carriers_at(shares[site]), copies);
    counted = sample.sites;
    const SiteSums total = counts.total(warp, copies);
    if (warp.lane() == 0) sums[i * stride] = total;
  }
  warp.sync();
}

/// Does what `simulate_locus` does, for a locus whose 4Nr is `rho`. Its model must have a leaf for
/// each copy.
WINDROW_HD Replicate simulate_recombining_locus(const Locus& locus, double rho,
                                                std::uint32_t replicate, const MovingMemory& memory,
                                                std::uint32_t* spectrum) {
  const std::uint32_t copies = locus.sample.copies;
  MovingTree tree(Solo{}, locus.model, memory);
  tree.start(replicate);
  const double* const lengths = tree.move_to(rho / 2);
  const MutationPlacer placer(Solo{}, lengths, copies, tree.spare_reals());
  Replicate result{{}, 0, tree.mean_height(rho / 2), placer.total_length()};
  for (std::uint32_t i = 0; spectrum != nullptr && i < copies; ++i) spectrum[i] = 0;
  SiteCounts counts;
  const auto add = [&](double share) {
    const std::uint32_t carriers = placer.carriers_at(share);
    counts.add(carriers, copies);
    result.sites += 1;
    if (spectrum != nullptr) ++spectrum[carriers];
  };
  RandomStream random(locus.model.poisson_key(replicate));
  for (std::uint32_t site = 0; site < locus.sample.sites; ++site) add(random.uniform());
  // Under θ, a Poisson process runs along the branches.
  const double mean_sites = locus.theta / 2 * result.length;
  for (double next = random.exponential(); next < mean_sites; next += random.exponential())
    add(next / mean_sites);
  result.sums = counts.total(Solo{}, copies);
  return result;
}

}  // namespace windrow::coalescent
