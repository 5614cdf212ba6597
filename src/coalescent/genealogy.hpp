#pragma once

// Kingman's coalescent, for host and device. Times are in units of 2N generations, N being the
// present size.
//
// The genealogy of n copies is the part that joins the first n leaves of a slightly larger tree,
// whose size depends on n alone. That is exact under any history of sizes, and lets the samples
// that missing calls make of one population share their trees.

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "kernels/warp.hpp"
#include "simulate/philox.hpp"

namespace windrow::coalescent {

/// Within these, the sum over the sites of their differing pairs of copies fits 64 bits.
inline constexpr std::uint32_t kMostCopies = 2'000'000;
inline constexpr std::uint32_t kMostSites = 10'000'000;
inline constexpr std::uint32_t kMostReplicates = 100'000'000;

/// `copies`, rounded up to four significant bits.
inline std::uint32_t leaves_for(std::uint32_t copies) {
  const std::uint32_t step = copies < 16 ? 1 : std::bit_floor(copies) / 8;
  return (copies + step - 1) / step * step;
}

/// A time of one size. The clock is what time would be if the size had always been the present one.
struct Epoch {
  double time;  ///< When it begins, looking back.
  double clock;
  double end_clock;  ///< Infinite for the last.
  double size;       ///< Relative to the present.
};

/// With the number of a replicate, all that a tree depends on.
struct TreeModel {
  std::uint64_t seed;
  std::uint32_t leaves;
  const Epoch* epochs;

  // The streams of a replicate. Of a fixed number of mutations, each has its own.
  [[nodiscard]] WINDROW_HD StreamKey tree_key(std::uint32_t replicate) const {
    return {seed, replicate, leaves, 0};
  }
  [[nodiscard]] WINDROW_HD StreamKey poisson_key(std::uint32_t replicate) const {
    return {seed, replicate, leaves, 1};
  }
  [[nodiscard]] WINDROW_HD StreamKey mutation_key(std::uint32_t replicate,
                                                  std::uint32_t site) const {
    return {seed, replicate, leaves, 2 + site};
  }
};

/// A Warp of one lane, for a thread that works alone.
struct Solo {
  [[nodiscard]] WINDROW_HD static unsigned lane() { return 0; }
  [[nodiscard]] WINDROW_HD static std::uint32_t shuffle(std::uint32_t value, unsigned /*from*/) {
    return value;
  }
  WINDROW_HD static void sync() {}
};

template <class Warp>
inline constexpr unsigned kLanesOf = kLanes;
template <>
inline constexpr unsigned kLanesOf<Solo> = 1;

/// A view of a tree. Its nodes are the leaves, then their ancestors from the youngest to the root.
/// A node also names the branch above it.
struct Tree {
  /// The memory that a tree takes.
  WINDROW_HD static std::size_t reals(std::uint32_t leaves) { return std::size_t{2} * leaves; }
  WINDROW_HD static std::size_t words(std::uint32_t leaves) { return std::size_t{5} * leaves; }

  WINDROW_HD Tree(std::uint32_t leaf_count, double* real_memory, std::uint32_t* word_memory)
      : leaves(leaf_count),
        root(2 * leaves - 2),
        reach(real_memory),
        parent(word_memory),
        carriers(parent + root + 1),
        lineages(carriers + root + 1) {}

  std::uint32_t leaves;
  std::uint32_t root;
  double* reach;  ///< The lengths of the branches up to and including each, laid end to end.
  std::uint32_t* parent;
  std::uint32_t* carriers;  ///< The sampled copies below each branch.
  std::uint32_t* lineages;  ///< A word for each leaf, used only while the tree grows.

  [[nodiscard]] WINDROW_HD double length(std::uint32_t branch) const {
    return reach[branch] - (branch == 0 ? 0 : reach[branch - 1]);
  }

  /// Whether some of the copies, but not all, would carry a mutation on the branch.
  [[nodiscard]] WINDROW_HD bool segregates(std::uint32_t branch, std::uint32_t copies) const {
    return carriers[branch] - 1 < copies - 1;
  }

  /// The length of the genealogy of the sample.
  [[nodiscard]] WINDROW_HD double sampled_length(std::uint32_t copies) const {
    double sum = 0;
    for (std::uint32_t branch = 0; branch < root; ++branch)
      sum += segregates(branch, copies) ? length(branch) : 0;
    return sum;
  }

  /// Takes a leaf out of the sample.
  WINDROW_HD void drop(std::uint32_t leaf) const {
    for (std::uint32_t node = leaf; node != root; node = parent[node]) --carriers[node];
    --carriers[root];
  }
};

/// Leaves in each ancestor's place the wait for it and the two lineages that it joins. No draw
/// depends on another, so lanes or SIMD can share the work.
WINDROW_HD void draw_mergers(const StreamKey key, const Tree tree, std::uint32_t first,
                             std::uint32_t stride) {
  double* const waits = tree.reach + tree.leaves;
  std::uint32_t* const ones = tree.parent + tree.leaves;
  std::uint32_t* const others = tree.carriers + tree.leaves;
  const std::uint32_t mergers = tree.leaves - 1;
  for (std::size_t i = first; i < mergers; i += stride) {
    const auto merger = static_cast<std::uint32_t>(i);
    const RandomBlock bits = philox(key, merger);
    const auto lineages = static_cast<double>(static_cast<std::int32_t>(tree.leaves - merger));
    waits[i] = -2 * portable::log(to_uniform(bits.first)) / (lineages * (lineages - 1));
    // One number picks both: its whole part, then its fraction.
    const double pick = to_uniform(bits.second) * lineages;
    const auto one = static_cast<std::int32_t>(pick);
    ones[i] = one;
    others[i] = static_cast<std::int32_t>((pick - one) * (lineages - 1));
  }
}

/// `draw_mergers` for a whole tree, with the widest SIMD of the processor.
void draw_all_mergers(const StreamKey& key, const Tree& tree);

/// Builds the tree from what `draw_mergers` left.
WINDROW_HD void merge_lineages(const Epoch* epoch, const Tree tree) {
  double* const time = tree.reach;
  double clock = 0;
  for (std::uint32_t node = tree.leaves, left = node; node <= tree.root; ++node) {
    clock += time[node];
    while (clock > epoch->end_clock) ++epoch;
    time[node] = epoch->time + (clock - epoch->clock) * epoch->size;
    const std::uint32_t one_place = tree.parent[node];
    const std::uint32_t other_place = tree.carriers[node];
    const std::uint32_t one = tree.lineages[one_place];
    tree.lineages[one_place] = tree.lineages[--left];
    const std::uint32_t other = tree.lineages[other_place];
    tree.lineages[other_place] = node;
    tree.parent[one] = tree.parent[other] = node;
    tree.carriers[node] = tree.carriers[one] + tree.carriers[other];
  }
  // A parent comes after its children, so its time is still there when they need it.
  double reach = 0;
  for (std::uint32_t branch = 0; branch < tree.root; ++branch)
    tree.reach[branch] = reach += time[tree.parent[branch]] - time[branch];
}

/// Makes `tree` that of the replicate, with its first `copies` leaves as the sample.
template <class Warp>
WINDROW_HD void grow(Warp warp, const TreeModel& model, std::uint32_t replicate,
                     std::uint32_t copies, const Tree tree) {
  for (std::size_t leaf = warp.lane(); leaf < tree.leaves; leaf += kLanesOf<Warp>) {
    tree.reach[leaf] = 0;
    tree.carriers[leaf] = leaf < copies ? 1 : 0;
    tree.lineages[leaf] = static_cast<std::uint32_t>(leaf);
  }
  const StreamKey key = model.tree_key(replicate);
#ifndef __CUDA_ARCH__
  if constexpr (kLanesOf<Warp> == 1) {
    draw_all_mergers(key, tree);
  } else
#endif
  {
    draw_mergers(key, tree, warp.lane(), kLanesOf<Warp>);
  }
  warp.sync();
  if (warp.lane() == 0) merge_lineages(model.epochs, tree);
  warp.sync();
}

}  // namespace windrow::coalescent
