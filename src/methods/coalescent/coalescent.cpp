#include "windrow/coalescent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/fixed_point.hpp"
#include "core/harmonic.hpp"
#include "core/usage.hpp"
#include "io/genetic_map.hpp"
#include "io/regions.hpp"
#include "io/table_output.hpp"
#include "io/text_table_sink.hpp"
#include "methods/coalescent/demography.hpp"
#include "methods/coalescent/expectations.hpp"
#include "methods/coalescent/locus_tables.hpp"
#include "methods/coalescent/slices.hpp"
#include "methods/coalescent/statistics.hpp"
#include "windrow/limits.hpp"

namespace windrow::coalescent {
namespace {

/// Of the largest size. It leaves a replicate next to no chance of far more than
/// limits::kSimulatedSites.
constexpr double kMostTheta = 1e5;
/// A thread of a GPU is too slow at growing larger trees.
constexpr std::uint32_t kLeavesForThread = 512;
/// A locus with more stays on the CPU, since a thread of a GPU is slow and cannot be interrupted.
constexpr double kMostRecombinationsForThread = 20'000;

void check_coalescent(const CoalescentRequest& request) {
  require_usage(request.copies >= 2 && request.copies <= limits::kSimulatedCopies,
                "give the number of sampled copies with -n, from 2 to 2,000,000.");
  require_usage(request.theta.has_value() != request.segregating.has_value(),
                "give either --theta, for a random number of sites, or --segregating.");
  require_usage(!request.theta || (*request.theta > 0 && *request.theta <= kMostTheta),
                "--theta is 4Nu for the whole locus: above 0, and at most 100,000.");
  require_usage(request.segregating.value_or(0) <= limits::kSimulatedSites,
                "--segregating is at most 10,000,000.");
  require_usage(request.replicates >= 1 && request.replicates <= limits::kReplicates,
                "--replicates is from 1 to 100,000,000.");
  require_usage(request.quantiles.empty() != (request.table == CoalescentTable::quantiles),
                "a table of quantiles needs at least one, and no other table takes any.");
  for (const double share : request.quantiles)
    require_usage(share >= 0 && share <= 1, "a quantile is from 0 to 1, such as 0.025.");
  const Recombination& recombination = request.recombination;
  check_history(recombination, request.constant_size, !request.demography.empty());
  require_usage(
      recombination.rate.has_value() == (request.length_bp > 0) &&
          recombination.maps.empty() == request.region.empty(),
      "give a rate of --recombination with the locus's --length, or a map with its --region.");
}

double morgans_of_locus(const CoalescentRequest& request) {
  if (request.recombination.maps.empty())
    return request.recombination.rate.value_or(0) * static_cast<double>(request.length_bp);
  const Region region = parse_region(request.region, {});
  const Interval span = region.pieces.front();
  require_usage(span.last < limits::kPosition,
                "--region needs a start and an end, as in chr2:1-50000.");
  GeneticMap map(request.recombination.maps, "--recombination");
  const double morgans = map.morgans(region.contig, span);
  Notices notices(request.run.on_notice);
  map.explain(notices);
  return morgans;
}

double recombinations_in(const LocusWork& work) {
  return work.rho == 0 ? 0 : work.rho / 2 * expected_tree_length(work.history, work.sample.copies);
}

LocusWork plan_loci(const CoalescentRequest& request) {
  const Demography demography(request.demography, request.constant_size);
  require_usage(request.population.empty() || demography.names_populations(),
                "--population needs a --demography table with a column 'population'.");
  LocusWork work{request.seed,
                 demography.of(request.population, "--population"),
                 {request.copies, request.segregating.value_or(0)},
                 request.theta.value_or(0),
                 request.table == CoalescentTable::spectrum,
                 4 * demography.present_size_of(request.population, "--population") *
                     morgans_of_locus(request)};
  require_usage(
      recombinations_in(work) <= 1e8,
      "a replicate would have over 100,000,000 recombinations. Simulate a shorter locus.");
  // So little changes nothing, and its reciprocal might not be finite.
  if (work.rho < 1e-100) work.rho = 0;
  for (const Epoch& epoch : work.history) {
    if (work.theta * epoch.size <= kMostTheta) continue;
    throw UsageError(
        fmt::format("--theta is of the present size. For a size {:g} times that it would be above "
                    "the limit of 100,000. Simulate a shorter locus.",
                    epoch.size));
  }
  return work;
}

constexpr std::size_t kMeasures = kNeutralityTests.size() + 5;
using Measures = std::array<double, kMeasures>;

/// The first measures count sites.
constexpr std::size_t kCountMeasures = 2;

/// A replicate's counts are integers, but a quantile of them may lie between two.
SchemaPtr measures_schema(TableField first, FieldType counts) {
  std::vector<TableField> fields{
      std::move(first), {"segregating", counts}, {"singletons", counts}, real_field("pi_sum")};
  for (const NeutralityTest& test : kNeutralityTests)
    fields.push_back(real_field(std::string(test.name)));
  fields.insert(fields.end(), {real_field("tmrca"), real_field("tree_length")});
  return make_schema(std::move(fields));
}

Measures measure(const Replicate& replicate, std::uint32_t copies) {
  const Sample sample{copies, static_cast<std::uint32_t>(replicate.sites)};
  Measures measures{replicate.sites, replicate.sums.singletons,
                    spectrum_of(sample, replicate.sums, TestSites::segregating).pi};
  std::size_t next = 3;
  for (const NeutralityTest& test : kNeutralityTests)
    measures[next++] = test.formula(spectrum_of(sample, replicate.sums, test.sites));
  measures[next++] = replicate.height;
  measures[next] = replicate.length;
  return measures;
}

/// Linear between the order statistics, as R and NumPy have it by default.
double quantile_of(const std::vector<double>& sorted, double share) {
  if (sorted.empty()) return kNotAvailable;
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (above - sorted[below]) * (place - static_cast<double>(below));
}

/// One run. Each table has a function for a slice, which any thread may call, and one for the end.
class LocusTables {
 public:
  LocusTables(const CoalescentRequest& request, TableSink& sink)
      : request_(request), sink_(sink), work_(plan_loci(request)) {}

  CoalescentSummary run() {
    Executor executor(request_.run);
    executor.start_gpus_if_demanded();
    std::unique_ptr<TableOutput> replicates;
    if (request_.table == CoalescentTable::replicates) {
      replicates = std::make_unique<TableOutput>(
          sink_, measures_schema(integer_field("replicate"), FieldType::integer), executor.pool());
    }
    if (work_.spectra) moments_.resize(request_.copies);
    const auto use = [&](const Loci& loci, std::uint32_t first) {
      if (replicates) return add_rows(*replicates, loci, first);
      return work_.spectra ? add_spectra(loci) : collect(loci);
    };
    const RangeJob job{{replicates_of(work_, request_.replicates, slice_cost(),
                                      simulate_loci_on_cpu, simulate_loci_on_gpu, use)},
                       request_.copies <= kLeavesForThread,
                       kSlicesOnEachGpu,
                       false,
                       recombinations_in(work_) > kMostRecombinationsForThread};
    Notices notices(request_.run.on_notice);
    const std::uint64_t on_gpu = run_ranges(job, executor, notices);
    if (replicates) replicates->finish();
    if (request_.table == CoalescentTable::quantiles) write_quantiles(executor.pool());
    if (work_.spectra) write_spectrum(executor.pool());
    return {request_.replicates, on_gpu};
  }

 private:
  struct Moments {
    Sum sum = 0;
    Sum squares = 0;
  };

  [[nodiscard]] ReplicateCost slice_cost() const {
    constexpr double kRowNanoseconds = 300;
    constexpr std::uint32_t kMostRows = 1 << 15;
    constexpr std::uint32_t kMostCounts = 1 << 23;
    const double sites = work_.sample.sites + work_.theta * harmonic_a(request_.copies);
    return {kRowNanoseconds + leaves_for(request_.copies) * kLeafNanoseconds +
                sites * kMutationNanoseconds +
                recombinations_in(work_) * recombination_nanoseconds(request_.copies),
            work_.spectra ? std::min(kMostRows, kMostCounts / request_.copies) : kMostRows};
  }

  [[nodiscard]] Delivery add_rows(TableOutput& output, const Loci& loci,
                                  std::uint32_t number) const {
    TableBuilder rows(output.schema());
    for (const Replicate& replicate : loci.replicates) {
      const Measures measures = measure(replicate, request_.copies);
      rows.integer(++number);
      for (std::size_t i = 0; i < kCountMeasures; ++i)
        rows.integer(static_cast<std::int64_t>(measures[i]));
      for (std::size_t i = kCountMeasures; i < kMeasures; ++i) rows.real(measures[i]);
      rows.end_row();
    }
    return [&output, table = rows.take()]() mutable { output.add(std::move(table)); };
  }

  Delivery collect(const Loci& loci) {
    std::vector<Measures> measured;
    measured.reserve(loci.replicates.size());
    for (const Replicate& replicate : loci.replicates)
      measured.push_back(measure(replicate, request_.copies));
    return [this, rows = std::move(measured)] {
      for (const Measures& row : rows) {
        for (std::size_t i = 0; i < kMeasures; ++i) {
          if (std::isfinite(row[i])) columns_[i].push_back(row[i]);
        }
      }
    };
  }

  void write_quantiles(ThreadPool& pool) {
    for_each_on(pool, columns_.size(),
                [this](std::size_t i) { std::sort(columns_[i].begin(), columns_[i].end()); });
    TableOutput rows(sink_, measures_schema(real_field("quantile"), FieldType::real), pool);
    for (const double share : request_.quantiles) {
      rows.real(share);
      for (const std::vector<double>& column : columns_) rows.real(quantile_of(column, share));
      rows.end_row();
    }
    rows.finish();
  }

  Delivery add_spectra(const Loci& loci) {
    std::vector<Moments> moments(request_.copies);
    for (auto count = loci.spectra.begin(); count != loci.spectra.end();) {
      for (Moments& of_class : moments) {
        const std::uint64_t sites = *count++;
        of_class.sum += sites;
        of_class.squares += sites * sites;
      }
    }
    return [this, part = std::move(moments)] {
      for (std::size_t i = 0; i < part.size(); ++i) {
        moments_[i].sum += part[i].sum;
        moments_[i].squares += part[i].squares;
      }
    };
  }

  void write_spectrum(ThreadPool& pool) const {
    const double replicates = request_.replicates;
    const bool has_theory = work_.theta > 0 && work_.history.size() == 1;
    TableOutput rows(sink_,
                     make_schema({integer_field("derived"), real_field("mean_sites"),
                                  real_field("se"), real_field("expected")}),
                     pool);
    for (std::uint32_t derived = 1; derived < request_.copies; ++derived) {
      const auto [sum, squares] = moments_[derived];
      const double scatter = integer_value(squares * request_.replicates - sum * sum);
      rows.integer(derived).real(integer_value(sum) / replicates);
      rows.real(std::sqrt(scatter / (replicates - 1)) / replicates);
      rows.real(has_theory ? work_.theta / derived : kNotAvailable).end_row();
    }
    rows.finish();
  }

  const CoalescentRequest& request_;
  TableSink& sink_;
  const LocusWork work_;
  std::array<std::vector<double>, kMeasures> columns_;
  std::vector<Moments> moments_;
};

}  // namespace
}  // namespace windrow::coalescent

namespace windrow {

CoalescentSummary simulate_coalescent(const CoalescentRequest& request, TableSink& table) {
  coalescent::check_coalescent(request);
  return coalescent::LocusTables(request, table).run();
}

CoalescentSummary simulate_coalescent(const CoalescentRequest& request, const TextSink& write) {
  TextTableSink table = print_to(write);
  return simulate_coalescent(request, table);
}

}  // namespace windrow
