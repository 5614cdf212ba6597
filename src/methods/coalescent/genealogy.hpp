#pragma once

// Kingman's coalescent, for host and device. Times are in units of 2N generations, where N is the
// present size.
//
// The genealogy of n sampled copies is the subtree that joins the first n leaves of a slightly
// larger tree, whose size depends only on n (see `leaves_for`). This is exact under any history of
// sizes. It lets windows share trees when missing calls give them slightly different n.

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "core/warp.hpp"
#include "methods/simulate/philox.hpp"

namespace windrow::coalescent {

/// Returns the number of leaves in the tree for a sample: `copies`, rounded up to four significant
/// bits.
inline std::uint32_t leaves_for(std::uint32_t copies) {
  const std::uint32_t step = copies < 16 ? 1 : std::bit_floor(copies) / 8;
  return (copies + step - 1) / step * step;
}

/// A period of constant population size. The clock is coalescent time: what time would be if the
/// size had always been the present one.
struct Epoch {
  double time;       ///< When it begins, looking back.
  double clock;      ///< The clock when it begins.
  double end_clock;  ///< The clock when it ends; infinite for the last epoch.
  double size;       ///< Relative to the present.
};

/// Everything that determines a tree, apart from the number of its replicate.
struct TreeModel {
  std::uint64_t seed;
  std::uint32_t leaves;
  const Epoch* epochs;

  /// These name the random streams of a replicate: one for its tree, one for a Poisson number of
  /// mutations, and one for each mutation when their number is fixed.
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

/// A view of a tree in memory that the caller owns. Nodes are numbered with the leaves first, then
/// their ancestors from the youngest to the root. A node's number also names the branch above it.
struct Tree {
  /// These return how many doubles, and how many 32-bit words, a tree needs.
  WINDROW_HD static std::size_t reals(std::uint32_t leaves) { return std::size_t{2} * leaves; }
  WINDROW_HD static std::size_t words(std::uint32_t leaves) { return std::size_t{6} * leaves; }

  WINDROW_HD Tree(std::uint32_t leaf_count, double* real_memory, std::uint32_t* word_memory)
      : leaves(leaf_count),
        root(2 * leaves - 2),
        reach(real_memory),
        parent(word_memory),
        carriers(parent + root + 1),
        lineages(carriers + root + 1) {}

  std::uint32_t leaves;
  std::uint32_t root;
  double* reach;  ///< The total length of the branches up to and including each one.
  std::uint32_t* parent;
  std::uint32_t* carriers;  ///< The number of sampled copies below each branch.
  std::uint32_t* lineages;  ///< While the tree grows: a node and its carriers for each lineage.

  [[nodiscard]] WINDROW_HD double length(std::uint32_t branch) const {
    return reach[branch] - (branch == 0 ? 0 : reach[branch - 1]);
  }

  /// Whether some of the copies, but not all, would carry a mutation on the branch.
  [[nodiscard]] WINDROW_HD bool segregates(std::uint32_t branch, std::uint32_t copies) const {
    return carriers[branch] - 1 < copies - 1;
  }

  /// Returns the total branch length of the sample's own genealogy.
  [[nodiscard]] WINDROW_HD double sampled_length(std::uint32_t copies) const {
    double sum = 0;
    for (std::uint32_t branch = 0; branch < root; ++branch)
      sum += segregates(branch, copies) ? length(branch) : 0;
    return sum;
  }

  /// Takes a leaf out of the sample. Several lanes may do so at once.
  WINDROW_HD void drop(std::uint32_t leaf) const {
    for (std::uint32_t node = leaf; node != root; node = parent[node]) bump(carriers[node], ~0U);
    bump(carriers[root], ~0U);
  }
};

/// Draws the mergers `first`, `first + stride` and so on. Each ancestor's slots temporarily receive
/// the waiting time (in `reach`) and the two lineages that it joins (in `parent` and `carriers`).
/// No draw depends on another, so GPU lanes or SIMD can share the work.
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

/// Runs `draw_mergers` for a whole tree, with the widest SIMD that the processor has.
void draw_all_mergers(const StreamKey& key, const Tree& tree);

/// Adds each lane's `value` to `total`, and returns the total up to this lane. It adds them in
/// turn, so that a warp rounds as one thread would.
template <class Warp>
WINDROW_HD double add_in_turn(Warp warp, double& total, double value) {
  double own = 0;
  for (unsigned from = 0; from < kLanesOf<Warp>; ++from) {
    total += shuffle_wide(warp, value, from);
    if (from == warp.lane()) own = total;
  }
  return own;
}

/// Makes `node` the parent of two entries of `tree.lineages`: the one at index `one` and, after the
/// last entry has moved into that gap, the one at index `other`. All loads come first, since a GPU
/// would otherwise wait for each in turn.
WINDROW_HD void merge(const Tree& tree, std::uint32_t node, std::uint32_t one,
                      std::uint32_t other) {
  struct Lineage {
    std::uint32_t node;
    std::uint32_t carriers;
  };
  const auto at = [&](std::size_t place) {
    return Lineage{tree.lineages[2 * place], tree.lineages[2 * place + 1]};
  };
  const auto put = [&](std::size_t place, Lineage lineage) {
    tree.lineages[2 * place] = lineage.node;
    tree.lineages[2 * place + 1] = lineage.carriers;
  };
  const std::uint32_t last_place = tree.root + 1 - node;
  const Lineage first = at(one);
  const Lineage second = at(other == one ? last_place : other);
  put(one, at(last_place));
  put(other, {node, first.carriers + second.carriers});
  tree.parent[first.node] = tree.parent[second.node] = node;
  tree.carriers[node] = first.carriers + second.carriers;
}

/// Turns what `draw_mergers` left into parents and carriers, with each node's time in `reach`.
template <class Warp>
WINDROW_HD void merge_lineages(Warp warp, const Epoch* epoch, const Tree tree) {
  double total = 0;
  for (std::uint32_t first = tree.leaves; first <= tree.root; first += kLanesOf<Warp>) {
    const std::uint32_t node = first + warp.lane();
    const bool exists = node <= tree.root;
    const std::uint32_t one = exists ? tree.parent[node] : 0;
    const std::uint32_t other = exists ? tree.carriers[node] : 0;
    const double clock = add_in_turn(warp, total, exists ? tree.reach[node] : 0);
    while (clock > epoch->end_clock) ++epoch;
    if (exists) tree.reach[node] = epoch->time + (clock - epoch->clock) * epoch->size;
    for (unsigned i = 0; i < kLanesOf<Warp> && first + i <= tree.root; ++i) {
      const std::uint32_t its_one = warp.shuffle(one, i);
      const std::uint32_t its_other = warp.shuffle(other, i);
      if (warp.lane() == 0) merge(tree, first + i, its_one, its_other);
    }
  }
}

/// Replaces the node times in `reach` by cumulative branch lengths. This works in place because a
/// parent comes after its children, so its time is still there when they need it.
template <class Warp>
WINDROW_HD void lay_out_branches(Warp warp, const Tree tree) {
  double* const time = tree.reach;
  double total = 0;
  for (std::uint32_t first = 0; first < tree.root; first += kLanesOf<Warp>) {
    const std::uint32_t branch = first + warp.lane();
    const bool exists = branch < tree.root;
    const double reach =
        add_in_turn(warp, total, exists ? time[tree.parent[branch]] - time[branch] : 0);
    warp.sync();
    if (exists) tree.reach[branch] = reach;
  }
}

/// Builds the replicate's tree in `tree`, with its first `copies` leaves as the sample.
template <class Warp>
WINDROW_HD void grow(Warp warp, const TreeModel& model, std::uint32_t replicate,
                     std::uint32_t copies, const Tree tree) {
  for (std::size_t leaf = warp.lane(); leaf < tree.leaves; leaf += kLanesOf<Warp>) {
    tree.reach[leaf] = 0;
    tree.carriers[leaf] = tree.lineages[2 * leaf + 1] = leaf < copies ? 1 : 0;
    tree.lineages[2 * leaf] = static_cast<std::uint32_t>(leaf);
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
  merge_lineages(warp, model.epochs, tree);
  warp.sync();
  lay_out_branches(warp, tree);
  warp.sync();
}

}  // namespace windrow::coalescent
