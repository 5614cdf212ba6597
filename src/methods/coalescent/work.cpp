#include "methods/coalescent/work.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "methods/coalescent/recombining.hpp"

namespace windrow::coalescent {
namespace {

struct TreeMemory {
  explicit TreeMemory(std::uint32_t leaves)
      : reals(Tree::reals(leaves)),
        words(Tree::words(leaves)),
        tree(leaves, reals.data(), words.data()) {}

  std::vector<double> reals;
  std::vector<std::uint32_t> words;
  Tree tree;
};

/// Simulates one replicate of some work, and writes the sums of sample i to `sums[i * stride]`.
using SimulateSamples = std::function<void(std::uint32_t replicate, SiteSums*, std::size_t stride)>;

SimulateSamples simulator_for(const NullWork& work) {
  const SampleList list = work.view(work.history->data(), work.samples.data());
  if (work.rhos.empty()) {
    return [list, memory = std::make_shared<TreeMemory>(list.model.leaves),
            branches = std::vector<std::uint32_t>(list.most_sites)](
               std::uint32_t replicate, SiteSums* sums, std::size_t stride) mutable {
      simulate_samples(Solo{}, list, replicate, memory->tree, branches.data(), sums, stride);
    };
  }
  return [list, &work, memory = std::make_shared<MovingTreeMemory>(list.model.leaves),
          shares = std::vector<double>(list.most_sites)](std::uint32_t replicate, SiteSums* sums,
                                                         std::size_t stride) mutable {
    simulate_recombining_samples(Solo{}, list, work.rhos.data(), replicate, memory->view,
                                 shares.data(), sums, stride);
  };
}

/// For more observed values than this, a search beats a comparison with each.
constexpr std::uint32_t kFewObserved = 4;

bool has_few(const Probe& probe) {
  return probe.end - probe.first <= kFewObserved;
}

/// Counts each replicate once in `at_most`, at the lowest observed value that it does not exceed,
/// and once in `at_least`, at the highest that it reaches.
void mark_ranks(const Probe probe, const double* observed, const SiteSums* sums,
                std::size_t replicates, Tails* tails) {
  for (std::size_t i = 0; i < replicates; ++i) {
    const double value = probe.value(sums[i]);
    std::uint32_t place = probe.first;
    for (std::uint32_t span = probe.end - probe.first + 1; span > 1; span -= span / 2)
      place += value > observed[place + span / 2 - 1] + kTie ? span / 2 : 0;
    if (place < probe.end) ++tails[place].at_most;
    while (place < probe.end && value >= observed[place] - kTie) ++place;
    if (place > probe.first) ++tails[place - 1].at_least;
  }
}

void add_up_ranks(const Probe& probe, Tails* tails) {
  for (std::uint32_t i = probe.first + 1; i < probe.end; ++i)
    tails[i].at_most += tails[i - 1].at_most;
  for (std::uint32_t i = probe.end - 1; i > probe.first; --i)
    tails[i - 1].at_least += tails[i].at_least;
}

}  // namespace

Loci simulate_loci_on_cpu(const LocusWork& work, ReplicateRange range) {
  const Locus locus = work.view(work.history.data());
  const std::size_t copies = work.sample.copies;
  Loci loci{std::vector<Replicate>(range.count),
            std::vector<std::uint32_t>(work.spectra ? range.count * copies : 0)};
  const auto spectrum = [&](std::size_t i) {
    return work.spectra ? &loci.spectra[i * copies] : nullptr;
  };
  if (work.rho > 0) {
    const MovingTreeMemory memory(locus.model.leaves);
    for (std::uint32_t i = 0; i < range.count; ++i) {
      loci.replicates[i] =
          simulate_recombining_locus(locus, work.rho, range.first + i, memory.view, spectrum(i));
    }
    return loci;
  }
  const TreeMemory memory(locus.model.leaves);
  for (std::uint32_t i = 0; i < range.count; ++i)
    loci.replicates[i] = simulate_locus(locus, range.first + i, memory.tree, spectrum(i));
  return loci;
}

std::vector<Tails> rank_on_cpu(const NullWork& work, ReplicateRange range) {
  constexpr std::uint32_t kBatch = 15;  // Rows of a power of two would share the cache's sets.
  const SimulateSamples simulate = simulator_for(work);
  std::vector<SiteSums> sums(work.samples.size() * kBatch);
  std::vector<Tails> tails(work.observed.size());
  for (std::uint32_t done = 0; done < range.count; done += kBatch) {
    const std::uint32_t batch = std::min(kBatch, range.count - done);
    for (std::uint32_t i = 0; i < batch; ++i) simulate(range.first + done + i, &sums[i], kBatch);
    for (const Probe& probe : work.probes) {
      const SiteSums* row = &sums[std::size_t{probe.sample} * kBatch];
      if (has_few(probe)) {
        for (std::uint32_t i = probe.first; i < probe.end; ++i)
          tails[i] += count_tails(probe, work.observed[i], row, batch);
      } else {
        mark_ranks(probe, work.observed.data(), row, batch, tails.data());
      }
    }
  }
  for (const Probe& probe : work.probes) {
    if (!has_few(probe)) add_up_ranks(probe, tails.data());
  }
  return tails;
}

}  // namespace windrow::coalescent
