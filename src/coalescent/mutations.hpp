#pragma once

// Mutations on a tree, for host and device. The tests of neutrality need only how many copies
// carry each.

#include <cstddef>
#include <cstdint>

#include "coalescent/genealogy.hpp"

namespace windrow::coalescent {

/// n and S.
struct Sample {
  std::uint32_t copies;
  std::uint32_t sites;
};

/// Sums over the sites of a replicate, at each of which i copies are derived.
struct alignas(16) SiteSums {
  double differences = 0;  ///< i (n - i)
  double derived = 0;      ///< i
  double singletons = 0;   ///< Of either allele.
  double derived_singletons = 0;
};

/// The same in integers, which lanes can add in any order.
struct SiteCounts {
  std::uint64_t squares = 0;
  std::uint64_t derived = 0;
  std::uint32_t derived_singletons = 0;
  std::uint32_t ancestral_singletons = 0;

  WINDROW_HD void add(std::uint32_t carriers, std::uint32_t copies) {
    squares += std::uint64_t{carriers} * carriers;
    derived += carriers;
    derived_singletons += carriers == 1 ? 1 : 0;
    ancestral_singletons += carriers == copies - 1 ? 1 : 0;
  }

  /// Of all lanes together. `squares` may have wrapped around; the difference is right even so.
  template <class Warp>
  [[nodiscard]] WINDROW_HD SiteSums total(Warp warp, std::uint32_t copies) const {
    const auto sum = [warp](std::uint64_t value) {
      for (unsigned distance = 1; distance < kLanesOf<Warp>; distance *= 2) {
        const unsigned from = warp.lane() ^ distance;
        const std::uint64_t high = warp.shuffle(static_cast<std::uint32_t>(value >> 32), from);
        value += high << 32 | warp.shuffle(static_cast<std::uint32_t>(value), from);
      }
      return value;
    };
    const std::uint64_t both = sum(std::uint64_t{ancestral_singletons} << 32 | derived_singletons);
    const auto low = static_cast<std::uint32_t>(both);
    const auto high = static_cast<std::uint32_t>(both >> 32);
    return {static_cast<double>(sum(derived * copies - squares)), static_cast<double>(sum(derived)),
            static_cast<double>(copies == 2 ? low : low + high), static_cast<double>(low)};
  }
};

/// The branch at a distance along all of them.
WINDROW_HD std::uint32_t branch_at(const Tree& tree, double distance) {
  std::uint32_t low = 0;
  for (std::uint32_t span = tree.root; span > 1; span -= span / 2)
    low += tree.reach[low + span / 2 - 1] <= distance ? span / 2 : 0;
  return low;
}

/// The same along the branches of the sample alone, for a `share` of their length. It is slow.
WINDROW_HD std::uint32_t sampled_branch_at(const Tree& tree, std::uint32_t copies, double share) {
  double distance = share * tree.sampled_length(copies);
  std::uint32_t found = 0;
  for (std::uint32_t branch = 0; branch < tree.root && distance >= 0; ++branch) {
    if (!tree.segregates(branch, copies)) continue;
    found = branch;
    distance -= tree.length(branch);
  }
  return found;
}

/// Puts a mutation on the sample's genealogy, uniformly by length, and returns its carriers.
///
/// Its stream proposes points on the whole tree, and the first that segregates is taken. `kept`
/// gets that branch, which is then also the answer for any smaller sample in which it segregates.
/// If the sample has very little of the tree, the proposals run out and `kept` gets the root.
WINDROW_HD std::uint32_t place_mutation(const StreamKey& key, const Tree& tree,
                                        std::uint32_t copies, std::uint32_t& kept) {
  constexpr std::uint32_t kProposals = 16;
  for (std::uint32_t proposal = 0; proposal < kProposals; ++proposal) {
    kept = branch_at(tree, to_uniform(philox(key, proposal).first) * tree.reach[tree.root - 1]);
    if (tree.segregates(kept, copies)) return tree.carriers[kept];
  }
  kept = tree.root;
  return tree.carriers[sampled_branch_at(tree, copies, to_uniform(philox(key, kProposals).first))];
}

/// Samples that share their trees: by falling copies, then by rising sites.
struct SampleList {
  TreeModel model;
  const Sample* samples;
  std::uint32_t count;
  std::uint32_t most_sites;
};

/// Writes the sums of one replicate for each sample, `stride` apart. A sample of S sites has the
/// first S mutations, so its sums do not depend on the others in the list. `branches` has room for
/// the most sites.
template <class Warp>
WINDROW_HD void sweep_samples(Warp warp, const SampleList list, std::uint32_t replicate,
                              const Tree tree, std::uint32_t* branches, SiteSums* sums,
                              std::size_t stride) {
  std::uint32_t copies = list.samples[0].copies;
  for (std::uint32_t site = warp.lane(); site < list.most_sites; site += kLanesOf<Warp>)
    branches[site] = tree.root;
  grow(warp, list.model, replicate, copies, tree);

  SiteCounts counts;
  std::uint32_t counted = 0;
  for (std::uint32_t i = 0; i < list.count; ++i) {
    const Sample sample = list.samples[i];
    if (sample.copies != copies) {
      warp.sync();
      for (std::uint32_t leaf = sample.copies; warp.lane() == 0 && leaf < copies; ++leaf)
        tree.drop(leaf);
      warp.sync();
      copies = sample.copies;
      counts = {};
      counted = 0;
    }
    for (std::uint32_t site = counted + warp.lane(); site < sample.sites; site += kLanesOf<Warp>) {
      const std::uint32_t branch = branches[site];
      counts.add(tree.segregates(branch, copies)
                     ? tree.carriers[branch]
                     : place_mutation(list.model.key(replicate, kFirstMutationStream + site), tree,
                                      copies, branches[site]),
                 copies);
    }
    counted = sample.sites;
    const SiteSums total = counts.total(warp, copies);
    if (warp.lane() == 0) sums[i * stride] = total;
  }
  warp.sync();
}

/// What `simulate coalescent` draws.
struct Locus {
  TreeModel model;
  Sample sample;
  double theta;  ///< If above 0, it decides the number of sites.
};

struct Replicate {
  SiteSums sums;
  double sites;
  double height;
  double length;
};

/// With a fixed number of sites, the sums are those of `sweep_samples`. `spectrum` is null, or gets
/// the number of sites with 0 to n - 1 derived copies.
WINDROW_HD Replicate simulate_locus(const Locus& locus, std::uint32_t replicate, const Tree tree,
                                    std::uint32_t* spectrum) {
  const std::uint32_t copies = locus.sample.copies;
  grow(Solo{}, locus.model, replicate, copies, tree);
  Replicate result{{}, 0, 0, tree.sampled_length(copies)};
  for (std::uint32_t node = 0; tree.segregates(node, copies); node = tree.parent[node])
    result.height += tree.length(node);

  for (std::uint32_t i = 0; spectrum != nullptr && i < copies; ++i) spectrum[i] = 0;
  SiteCounts counts;
  const auto add = [&](std::uint32_t carriers) {
    counts.add(carriers, copies);
    result.sites += 1;
    if (spectrum != nullptr) ++spectrum[carriers];
  };
  if (locus.theta > 0) {
    // A Poisson process runs along the branches, laid end to end.
    RandomStream stream(locus.model.key(replicate, kPoissonStream));
    const double gap = 2 / locus.theta;
    double next = gap * stream.exponential();
    for (std::uint32_t branch = 0; branch < tree.root; ++branch) {
      for (; next < tree.reach[branch]; next += gap * stream.exponential()) {
        if (tree.segregates(branch, copies)) add(tree.carriers[branch]);
      }
    }
  } else {
    for (std::uint32_t site = 0, kept = 0; site < locus.sample.sites; ++site) {
      add(place_mutation(locus.model.key(replicate, kFirstMutationStream + site), tree, copies,
                         kept));
    }
  }
  result.sums = counts.total(Solo{}, copies);
  return result;
}

}  // namespace windrow::coalescent
