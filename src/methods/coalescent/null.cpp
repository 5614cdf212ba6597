#include "methods/coalescent/null.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "exec/parallel_sort.hpp"
#include "methods/coalescent/expectations.hpp"
#include "methods/coalescent/slices.hpp"
#include "methods/coalescent/statistics.hpp"

namespace windrow::coalescent {
namespace {

/// They bound the memory of a slice. Further work grows the same trees again.
constexpr std::size_t kSamplesInWork = 8192;
constexpr std::size_t kObservedInWork = std::size_t{1} << 20;
/// A slice leaves much of a GPU idle, so several run there at once.
constexpr std::uint32_t kMostInNullSlice = 2000;
/// Few trees of more leaves fit a GPU at once, and it grows each far more slowly than a core.
constexpr std::uint32_t kLeavesForWarp = 20'480;

/// Reads the weights off the test's own formula, one sum at a time. Each is moved over its whole
/// range, so that little is lost to rounding.
Probe probe_for(const NeutralityTest& test, Sample sample) {
  const auto value = [&](const SiteSums& sums) {
    return test.formula(spectrum_of(sample, sums, test.sites));
  };
  Probe probe{};
  probe.constant = value({});
  const auto weigh = [&](double SiteSums::*sum, double most_per_site) {
    SiteSums sums;
    sums.*sum = most_per_site * sample.sites;
    probe.weights.*sum = (value(sums) - probe.constant) / sums.*sum;
  };
  const double n = sample.copies;
  weigh(&SiteSums::differences, n * n / 4);
  weigh(&SiteSums::derived, n);
  weigh(&SiteSums::singletons, 1);
  weigh(&SiteSums::derived_singletons, 1);
  return probe;
}

/// The least and the greatest value of a test in any replicate of this sample.
///
/// At either, all sites have one number i of derived copies. From 2 to n - 2 the test is a parabola
/// in i, so only the ends, the singletons and the nearest to the vertex can be that number.
std::pair<double, double> attainable(const Probe& probe, Sample sample) {
  const double n = sample.copies;
  const double sites = sample.sites;
  const auto with_all_at = [&](double i) {
    return probe.value(
        {sites * i * (n - i), sites * i, i == 1 || i == n - 1 ? sites : 0, i == 1 ? sites : 0});
  };
  const SiteSums& weights = probe.weights;
  const double vertex =
      weights.differences == 0
          ? 2
          : std::clamp(std::round((n + weights.derived / weights.differences) / 2), 2.0, n - 2);
  return std::minmax({with_all_at(1), with_all_at(2), with_all_at(vertex), with_all_at(n - 2),
                      with_all_at(n - 1)});
}

/// Returns half the change of a test when one singleton gains a copy, less what that owes to the
/// count of singletons.
///
/// With few sites a test takes few values, about twice this far apart. Sites whose n differ move a
/// window slightly off its value, and the replicates that have it must still count as ties.
double half_step(const Observation& observation) {
  constexpr std::uint32_t kFewSites = 20;
  if (!observation.is_uneven || observation.sample.sites > kFewSites) return 0;
  const SiteSums weights =
      probe_for(kNeutralityTests[observation.test], observation.sample).weights;
  return std::abs(weights.differences * (observation.sample.copies - 3) + weights.derived) / 2;
}

/// Rounds the recombination of windows, so that many share their replicates.
class RhoClasses {
 public:
  explicit RhoClasses(const NullRequest& request) : request_(request) {}

  /// Returns how many recombinations a replicate has for each unit of 4Nr.
  double events_per_rho(const History& history, std::uint32_t copies) {
    const auto [known, is_new] = events_.try_emplace({&history, leaves_for(copies)});
    if (is_new) known->second = expected_tree_length(history, leaves_for(copies)) / 2;
    return known->second;
  }

  /// The classes are a fourth root of two apart. Where every site has long had a tree of its own,
  /// more recombination changes next to nothing, and is left out.
  double rounded_rho(const Observation& one) {
    constexpr double kFewestEvents = 1.0 / 32;
    const double unit = events_per_rho(*request_.histories[one.history], one.sample.copies);
    const double wanted = std::clamp(one.rho * unit, kFewestEvents, 100 + 10.0 * one.sample.sites);
    if (wanted > kMostRecombinations) ++too_long;
    const double step = portable::log(2) / 4;
    return portable::exp(std::round(portable::log(std::min(wanted, kMostRecombinations)) / step) *
                         step) /
           unit;
  }

  std::uint64_t too_long = 0;

 private:
  const NullRequest& request_;
  std::map<std::pair<const History*, std::uint32_t>, double> events_;
};

/// Observations with their places, in the order that a NullWork needs. The one that is to give
/// Tails::at_most has twice the number of the original, and any other that gives Tails::at_least
/// has one more.
using Ordered = std::vector<std::pair<Observation, std::size_t>>;

Ordered in_working_order(std::span<const Observation> observations, RhoClasses* classes,
                         ThreadPool& pool) {
  Ordered ordered;
  ordered.reserve(observations.size());
  for (std::size_t i = 0; i < observations.size(); ++i) {
    Observation one = observations[i];
    one.rho = classes == nullptr ? 0 : classes->rounded_rho(one);
    const double slack = half_step(one);
    ordered.emplace_back(one, 2 * i).first.value += slack;
    if (slack > 0) ordered.emplace_back(one, 2 * i + 1).first.value -= slack;
  }
  const auto key = [](const Observation& one) {
    return std::tuple(one.history, one.rho == 0 ? 0 : ~leaves_for(one.sample.copies), one.rho,
                      ~one.sample.copies, one.sample.sites, one.test, one.value);
  };
  sort_on(pool, std::span(ordered),
          [key](const auto& one, const auto& two) { return key(one.first) < key(two.first); });
  return ordered;
}

constexpr std::size_t kNoValue = ~std::size_t{0};

struct NullPlan {
  std::vector<NullWork> works;
  /// For each place of an Ordered, its value among those of all works.
  std::vector<std::size_t> value_of;
  std::uint64_t samples = 0;
};

NullPlan plan_null(std::span<const Observation> observations, const NullRequest& request,
                   RhoClasses& classes, ThreadPool& pool) {
  NullPlan plan;
  plan.value_of.resize(2 * observations.size(), kNoValue);
  std::size_t values = 0;
  const Observation* last = nullptr;
  std::pair<double, double> range;
  for (const auto& [next, place] :
       in_working_order(observations, request.recombines ? &classes : nullptr, pool)) {
    const bool same_trees = last != nullptr && last->history == next.history &&
                            leaves_for(last->sample.copies) == leaves_for(next.sample.copies);
    const bool same_sample = same_trees && last->rho == next.rho &&
                             last->sample.copies == next.sample.copies &&
                             last->sample.sites == next.sample.sites;
    const bool same_test = same_sample && last->test == next.test;
    if (!same_trees || (!same_sample && (plan.works.back().samples.size() >= kSamplesInWork ||
                                         plan.works.back().observed.size() >= kObservedInWork))) {
      plan.works.push_back({request.seed, request.histories[next.history]});
    }
    NullWork& work = plan.works.back();
    if (!same_sample) {
      work.samples.push_back(next.sample);
      if (request.recombines) work.rhos.push_back(next.rho);
      work.most_sites = std::max(work.most_sites, next.sample.sites);
      ++plan.samples;
    }
    if (!same_test) {
      Probe& probe = work.probes.emplace_back(probe_for(kNeutralityTests[next.test], next.sample));
      probe.sample = static_cast<std::uint32_t>(work.samples.size() - 1);
      probe.first = probe.end = static_cast<std::uint32_t>(work.observed.size());
      range = attainable(probe, next.sample);
    }
    // Missing calls or a third allele can put a window just beyond every possible replicate. Two
    // singletons would then get the least p of all, however often the null gives two singletons.
    const double value = std::clamp(next.value, range.first, range.second);
    if (!same_test || work.observed.back() != value) {
      work.observed.push_back(value);
      ++work.probes.back().end;
      ++values;
    }
    plan.value_of[place] = values - 1;
    last = &next;
  }
  return plan;
}

ReplicateCost cost_of_replicate(const NullWork& work, RhoClasses& classes) {
  double steps = 0;
  for (std::size_t i = 0; i < work.samples.size(); ++i) {
    const bool last_of_its_n = i + 1 == work.samples.size() ||
                               work.samples[i + 1].copies != work.samples[i].copies ||
                               work.samples[i + 1].sites <= work.samples[i].sites;
    steps += 4 + (last_of_its_n ? work.samples[i].sites : 0);
  }
  for (const Probe& probe : work.probes) steps += std::bit_width(probe.end - probe.first);
  const std::uint32_t leaves = leaves_for(work.samples[0].copies);
  const double plain =
      leaves * kLeafNanoseconds + work.most_sites * kMutationNanoseconds + steps * kStepNanoseconds;
  if (work.rhos.empty()) return {plain, kMostInNullSlice};
  // Adding up a slice's tails takes the calling thread about as long as a replicate takes a worker.
  constexpr std::uint32_t kLeastInSlice = 60;
  const double events = work.rhos.back() * classes.events_per_rho(*work.history, leaves);
  return {plain + events * recombination_nanoseconds(leaves), kMostInNullSlice, kLeastInSlice};
}

}  // namespace

Ranks rank_under_null(std::span<const Observation> observations, const NullRequest& request,
                      Executor& executor, Notices& notices) {
  RhoClasses classes(request);
  const NullPlan plan = plan_null(observations, request, classes, executor.pool());
  std::uint32_t leaves = 0;
  std::size_t values = 0;
  for (const NullWork& work : plan.works) {
    leaves = std::max(leaves, leaves_for(work.samples[0].copies));
    values += work.observed.size();
  }

  std::vector<Tails> tails(values);
  RangeJob job{{}, leaves <= kLeavesForWarp, kSlicesOnEachGpu};
  Tails* totals = tails.data();
  for (const NullWork& work : plan.works) {
    const auto add_up = [totals](std::vector<Tails> of_slice, std::uint32_t /*first*/) -> Delivery {
      return [totals, part = std::move(of_slice)] {
        for (std::size_t i = 0; i < part.size(); ++i) totals[i] += part[i];
      };
    };
    job.ranges.push_back(replicates_of(work, request.replicates, cost_of_replicate(work, classes),
                                       rank_on_cpu, rank_on_gpu, add_up));
    totals += work.observed.size();
  }
  Ranks ranks{{}, plan.samples, run_ranges(job, executor, notices) > 0, classes.too_long};
  ranks.tails.reserve(observations.size());
  for (std::size_t place = 0; place < plan.value_of.size(); place += 2) {
    Tails& found = ranks.tails.emplace_back(tails[plan.value_of[place]]);
    if (plan.value_of[place + 1] != kNoValue)
      found.at_least = tails[plan.value_of[place + 1]].at_least;
  }
  return ranks;
}

}  // namespace windrow::coalescent
