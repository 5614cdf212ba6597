#include <algorithm>
#include <functional>

#include "cuda/context.cuh"
#include "cuda/launch.cuh"
#include "methods/coalescent/recombining.hpp"
#include "methods/coalescent/work.hpp"

namespace windrow::coalescent {
namespace {

// Together they fit a workspace's large slab.
constexpr std::size_t kForestBytes = std::size_t{400} << 20;
constexpr std::size_t kSumBytes = std::size_t{190} << 20;

/// The memory of as many trees as grow at once, each followed by some spare words.
struct Forest {
  Forest(GpuWorkspace& workspace, std::uint32_t leaf_count, std::size_t spare_words,
         std::size_t wanted)
      : leaves(leaf_count), words_each(Tree::words(leaves) + spare_words) {
    const std::size_t bytes_each =
        Tree::reals(leaves) * sizeof(double) + words_each * sizeof(std::uint32_t);
    trees = static_cast<unsigned>(std::clamp<std::size_t>(kForestBytes / bytes_each, 1, wanted));
    reals = workspace.allocate<double>(Tree::reals(leaves) * trees);
    words = workspace.allocate<std::uint32_t>(words_each * trees);
  }

  __device__ Tree tree(unsigned number) const {
    return {leaves, reals + Tree::reals(leaves) * number, words + words_each * number};
  }
  __device__ std::uint32_t* spare(unsigned number) const {
    return words + words_each * number + Tree::words(leaves);
  }

  std::uint32_t leaves;
  std::size_t words_each;
  unsigned trees;
  double* reals;
  std::uint32_t* words;
};

/// The same for trees that move, each followed by some spare doubles.
struct MovingForest {
  MovingForest(GpuWorkspace& workspace, std::uint32_t leaf_count, std::size_t spare_reals,
               std::size_t wanted)
      : leaves(leaf_count), reals_each(MovingMemory::real_count(leaves) + spare_reals) {
    const std::size_t bytes_each = MovingMemory::node_count(leaves) * sizeof(MovingNode) +
                                   reals_each * sizeof(double) +
                                   MovingMemory::word_count(leaves) * sizeof(std::uint32_t);
    trees = static_cast<unsigned>(std::clamp<std::size_t>(kForestBytes / bytes_each, 1, wanted));
    first = {workspace.allocate<MovingNode>(MovingMemory::node_count(leaves) * trees),
             workspace.allocate<double>(reals_each * trees),
             workspace.allocate<std::uint32_t>(MovingMemory::word_count(leaves) * trees)};
  }

  __device__ MovingMemory tree(unsigned number) const {
    return {first.nodes + MovingMemory::node_count(leaves) * number,
            first.reals + reals_each * number,
            first.words + MovingMemory::word_count(leaves) * number};
  }
  __device__ double* spare(unsigned number) const {
    return tree(number).reals + MovingMemory::real_count(leaves);
  }

  std::uint32_t leaves;
  std::size_t reals_each;
  unsigned trees;
  MovingMemory first;
};

/// A thread takes a replicate.
__global__ void simulate_recombining_loci(Locus locus, double rho, MovingForest forest,
                                          ReplicateRange range, Replicate* replicates,
                                          std::uint32_t* spectra) {
  if (thread_number() >= forest.trees) return;
  for (std::size_t i = thread_number(); i < range.count; i += forest.trees) {
    replicates[i] = simulate_recombining_locus(
        locus, rho, range.first + i, forest.tree(thread_number()),
        spectra == nullptr ? nullptr : spectra + i * locus.sample.copies);
  }
}

/// A warp takes a replicate. `sums` has a row for each sample.
__global__ void __launch_bounds__(2 * kLanes, 12)
    sweep_recombining_replicates(SampleList list, const double* rhos, MovingForest forest,
                                 ReplicateRange range, SiteSums* sums) {
  if (warp_number() >= forest.trees) return;
  for (std::uint32_t i = warp_number(); i < range.count; i += forest.trees) {
    simulate_recombining_samples(DeviceWarp{}, list, rhos, range.first + i,
                                 forest.tree(warp_number()), forest.spare(warp_number()), sums + i,
                                 range.count);
  }
}

/// A thread takes a replicate.
__global__ void simulate_loci(Locus locus, Forest forest, ReplicateRange range,
                              Replicate* replicates, std::uint32_t* spectra) {
  if (thread_number() >= forest.trees) return;
  for (std::size_t i = thread_number(); i < range.count; i += forest.trees) {
    replicates[i] =
        simulate_locus(locus, range.first + i, forest.tree(thread_number()),
                       spectra == nullptr ? nullptr : spectra + i * locus.sample.copies);
  }
}

/// A warp takes a replicate. `sums` has a row for each sample.
__global__ void sweep_replicates(SampleList list, Forest forest, ReplicateRange range,
                                 SiteSums* sums) {
  if (warp_number() >= forest.trees) return;
  for (std::uint32_t i = warp_number(); i < range.count; i += forest.trees) {
    simulate_samples(DeviceWarp{}, list, range.first + i, forest.tree(warp_number()),
                     forest.spare(warp_number()), sums + i, range.count);
  }
}

/// A thread takes an observed value. Its neighbours mostly read the same row.
__global__ void rank_observed(const Probe* probes, const std::uint32_t* probe_of,
                              const double* observed, std::size_t count, const SiteSums* sums,
                              std::size_t replicates, Tails* tails) {
  for (std::size_t i = thread_number(); i < count; i += thread_count()) {
    const Probe probe = probes[probe_of[i]];
    tails[i] += count_tails(probe, observed[i], sums + probe.sample * replicates, replicates);
  }
}

}  // namespace

Loci simulate_loci_on_gpu(GpuContext& gpu, const LocusWork& work, ReplicateRange range) {
  Loci loci{
      std::vector<Replicate>(range.count),
      std::vector<std::uint32_t>(work.spectra ? std::size_t{range.count} * work.sample.copies : 0)};
  GpuTask task(gpu);
  GpuWorkspace& workspace = task.workspace;
  const Locus locus = work.view(workspace.upload(work.history));
  auto* replicates = workspace.allocate<Replicate>(range.count);
  auto* spectra = work.spectra ? workspace.allocate<std::uint32_t>(loci.spectra.size()) : nullptr;
  if (work.rho > 0) {
    const MovingForest forest(workspace, locus.model.leaves, 0, range.count);
    launch<simulate_recombining_loci>(workspace.stream(), {forest.trees, 2 * kLanes}, locus,
                                      work.rho, forest, range, replicates, spectra);
  } else {
    const Forest forest(workspace, locus.model.leaves, 0, range.count);
    launch<simulate_loci>(workspace.stream(), {forest.trees, kLanes}, locus, forest, range,
                          replicates, spectra);
  }
  workspace.download(loci.replicates.data(), replicates, range.count);
  workspace.download(loci.spectra.data(), spectra, loci.spectra.size());
  workspace.wait();
  return loci;
}

std::vector<Tails> rank_on_gpu(GpuContext& gpu, const NullWork& work, ReplicateRange range) {
  std::vector<Tails> tails(work.observed.size());
  std::vector<std::uint32_t> probe_of(work.observed.size());
  for (std::uint32_t i = 0; i < work.probes.size(); ++i)
    std::fill(probe_of.begin() + work.probes[i].first, probe_of.begin() + work.probes[i].end, i);

  GpuTask task(gpu);
  GpuWorkspace& workspace = task.workspace;
  const SampleList list =
      work.view(workspace.upload(*work.history), workspace.upload(work.samples));
  const auto batch = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(kSumBytes / (list.count * sizeof(SiteSums)), 1, range.count));
  auto* sums = workspace.allocate<SiteSums>(std::size_t{list.count} * batch);
  std::function<void(ReplicateRange)> sweep;
  if (work.rhos.empty()) {
    sweep = [&, forest = Forest(workspace, list.model.leaves, list.most_sites, batch)](auto part) {
      launch<sweep_replicates>(workspace.stream(), {std::size_t{forest.trees} * kLanes, 2 * kLanes},
                               list, forest, part, sums);
    };
  } else {
    sweep = [&, forest = MovingForest(workspace, list.model.leaves, list.most_sites, batch),
             rhos = workspace.upload(work.rhos)](auto part) {
      launch<sweep_recombining_replicates>(workspace.stream(),
                                           {std::size_t{forest.trees} * kLanes, 2 * kLanes}, list,
                                           rhos, forest, part, sums);
    };
  }
  const Probe* probes = workspace.upload(work.probes);
  const std::uint32_t* probe_numbers = workspace.upload(probe_of);
  const double* observed = workspace.upload(work.observed);
  Tails* counted = workspace.upload(tails);
  for (std::uint32_t done = 0; done < range.count; done += batch) {
    const ReplicateRange part{range.first + done, std::min(batch, range.count - done)};
    sweep(part);
    launch<rank_observed>(workspace.stream(), {tails.size(), 2 * kLanes}, probes, probe_numbers,
                          observed, tails.size(), sums, std::size_t{part.count}, counted);
  }
  workspace.download(tails.data(), counted, tails.size());
  workspace.wait();
  return tails;
}

}  // namespace windrow::coalescent
