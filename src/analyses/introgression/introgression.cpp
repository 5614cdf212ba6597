#include "analyses/introgression/introgression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "analyses/introgression/pattern_kernels.hpp"
#include "analyses/introgression/trio_analysis.hpp"
#include "analyses/introgression/trio_tables.hpp"
#include "core/usage.hpp"
#include "io/newick.hpp"

namespace windrow::gene_flow {
namespace {

std::optional<RegionWindows> regions_of(const IntrogressionRequest& request) {
  const auto* regions = request.windows ? std::get_if<RegionWindows>(&*request.windows) : nullptr;
  return regions != nullptr ? std::optional(*regions) : std::nullopt;
}

/// Sums every trio over the whole input, by blocks.
class GenomeTrios final : public TrioAnalysis {
 public:
  GenomeTrios(Run& run, const IntrogressionRequest& request, TableSink& sink)
      : TrioAnalysis(run, request),
        sink_(sink),
        rows_(plan_),
        state_{plan_, {}, Blocks<ExactSums>(request.block_bp), {}} {
    start_cells(state_.patterns);
  }

  [[nodiscard]] Needs needs() const override {
    Needs needs = TrioAnalysis::needs();
    needs.least_bytes = rows_.pairs().size() * rows_.populations() * sizeof(Sum);
    return needs;
  }

  void finish() override {
    state_.account = end_reading(summary_);
    write_trios(std::move(state_), sink_, pool(), notices(), summary_);
  }

  ShardFindings save(shards::PartWriter& part) override {
    return save_state("introgression", state_, part);
  }

 private:
  struct BatchSums {
    std::vector<CellSums<ExactSums>> cells;
    TrioTotals totals;
  };

  BatchSums sum_on_cpu(const SiteBatch& batch, Drops& drops) const {
    PatternSummer summer(rows_);
    Frequencies frequencies(rows_.populations());
    BiallelicCounts counts = counts_of(batch);
    const auto add = [&](const Site& site, const ContigRun&) {
      if (const auto outgroup = read_site(counts, site, frequencies, drops))
        summer.add(frequencies, outgroup->p, outgroup->q);
    };
    auto cells = sum_cells(batch, cell_bp(), add, [&] { return summer.take_patterns(); });
    return {std::move(cells), summer.take_totals()};
  }

  BatchSums sum_on_gpu(const SiteBatch& batch, Drops& drops) const {
    PatternWork work{rows_, places_, outgroup_};
    Drops own_drops;
    const auto add = [&](const Site& site, const ContigRun&) {
      const unsigned bases = site.seen & seen::kBases;
      if (has_two_bases(bases, site, own_drops)) work.add({site.row, bases});
    };
    BatchSums found{sum_cells(batch, cell_bp(), add,
                              [&] {
                                ++work.cells;
                                return ExactSums();
                              }),
                    {}};
    // The CPU keeps no sums for a cell without terms, which matters if there are very many.
    constexpr std::size_t kMostSums = 4'000'000;
    const std::size_t of_cell = rows_.pairs().size() * rows_.populations();
    if (work.sites.empty() || (3 + work.cells) * of_cell > kMostSums)
      return sum_on_cpu(batch, drops);

    const PatternSums summed = sum_patterns_on_gpu(*batch.device, work);
    std::span<const SplitSum> rest = summed.sums;
    const auto take = [&rest](std::size_t count, bool has_terms, ExactSums& into) {
      if (has_terms) {
        into.sums.reserve(count);
        for (const SplitSum& sum : rest.first(count)) into.sums.push_back(sum.whole());
      }
      rest = rest.subspan(count);
    };
    found.totals.complete_sites = summed.kinds[kComplete];
    take(rows_.populations() * rows_.populations(), true, found.totals.complete);
    take(3 * of_cell, summed.kinds[kIncomplete] > 0, found.totals.incomplete);
    for (CellSums<ExactSums>& cell : found.cells) {
      const auto is_term = [](const SplitSum& sum) { return sum.whole() != 0; };
      take(of_cell, std::ranges::any_of(rest.first(of_cell), is_term), cell.sums);
    }
    own_drops[Drop::no_outgroup] += summed.kinds[kNoOutgroup];
    drops += own_drops;
    return found;
  }

  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const override {
    auto [cells, totals] = batch.device ? sum_on_gpu(batch, drops) : sum_on_cpu(batch, drops);
    const std::size_t bytes = bytes_of(cells) + totals.incomplete.bytes();
    return {[self = self_, counted = std::move(cells),
             more = std::move(totals)](const SiteBatch&) mutable {
              self->add_cells(counted, self->state_.patterns);
              self->state_.totals.add(std::move(more));
            },
            bytes};
  }

  GenomeTrios* const self_ = this;
  TableSink& sink_;
  const PairRows rows_;
  TrioState state_;
};

}  // namespace

CountSource source_with_outgroup(const IntrogressionRequest& request) {
  CountSource source = request.source;
  if (!source.only.empty()) source.only.push_back(request.outgroup);
  return source;
}

TrioAnalysis::TrioAnalysis(Run& run, const IntrogressionRequest& request)
    : CountAnalysis(run, source_with_outgroup(request), regions_of(request)),
      plan_(plan_trios(request, populations(), notices())),
      outgroup_(place_among(populations(), request.outgroup, "--outgroup", request.source)) {
  for (const std::string& name : plan_.names)
    places_.push_back(place_among(populations(), name, "--trio", request.source));
}

std::optional<BaseShares> TrioAnalysis::read_site(BiallelicCounts& all_counts, const Site& site,
                                                  Frequencies& frequencies, Drops& drops) const {
  const unsigned bases = site.seen & seen::kBases;
  if (!has_two_bases(bases, site, drops)) return std::nullopt;
  const std::span<const AlleleCounts> counts = all_counts.at(site);
  const AlleleCounts& outgroup = counts[outgroup_];
  if (outgroup.bases == 0) {
    ++drops[Drop::no_outgroup];
    return std::nullopt;
  }
  const Base base = rarer_base(bases, outgroup);
  frequencies.read(counts, places_, base);
  return shares_of(outgroup, base);
}

}  // namespace windrow::gene_flow

namespace windrow {

void check_request(const IntrogressionRequest& request) {
  check_count_source(request.source, request.block_bp);
  require_usage(!request.source.populations.empty(),
                "introgression needs a table of populations. Give it with --pops.");
  require_usage(!request.outgroup.empty(),
                "introgression needs an outgroup. Name its population with --outgroup.");
  require_usage(request.tree.empty() || (request.trios.empty() && !request.windows),
                "--tree cannot be combined with --trio or with windows.");
  require_usage(request.trios.size() <= limits::kPopulationSets,
                "there are more trios than the limit of 200,000.");
  for (const auto& trio : request.trios) {
    if (std::set{trio[0], trio[1], trio[2], request.outgroup}.size() == 4) continue;
    throw UsageError(fmt::format(
        "--trio {},{},{} must name three different populations, of which none is the outgroup.",
        trio[0], trio[1], trio[2]));
  }
  if (!request.windows) return;
  require_usage(!std::holds_alternative<GenomeWindow>(*request.windows),
                "for the whole genome, leave out --window.");
  require_usage(request.block_bp == 0, "windows have no jackknife. Leave out --block.");
  check_windows(*request.windows);
}

Summarised<CountSummary> make_analysis(Run& run, const IntrogressionRequest& request,
                                       TableSink& table) {
  if (request.windows) return gene_flow::make_window_analysis(run, request, table);
  return Summarised<CountSummary>(std::make_unique<gene_flow::GenomeTrios>(run, request, table));
}

shards::Job job_for(const IntrogressionRequest& request) {
  check_request(request);
  shards::Job job =
      job_of_sums(gene_flow::source_with_outgroup(request), [request](Run& run, TableSink& table) {
        return make_analysis(run, request, table).analysis;
      });
  if (!is_newick_text(request.tree)) job.side_files.push_back(request.tree);
  if (!request.windows) return job;
  job.division = shards::division_of(*request.windows, job.side_files);
  if (request.trios.empty()) {
    job.division = {.why_one_shard =
                        "The trios are arranged by their sums over all contigs, so this is one "
                        "shard. Name them with --trio to divide it."};
  }
  return job;
}

void merge_trios(const std::vector<shards::Part>& parts, TableSink& table, ThreadPool& pool,
                 const Notices& notices, CountSummary& summary) {
  gene_flow::write_trios(merged_state<gene_flow::TrioState>(parts, summary), table, pool, notices,
                         summary);
}

}  // namespace windrow
