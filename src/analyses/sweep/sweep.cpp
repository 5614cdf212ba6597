#include "analyses/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <unordered_map>

#include "analyses/sweep/search.hpp"
#include "core/not_available.hpp"
#include "core/usage.hpp"
#include "engine/counts/count_analysis.hpp"
#include "io/table_output.hpp"

namespace windrow::sweeps {
namespace {

constexpr unsigned kCopyBits = 15;
static_assert(limits::kSweepCopies < 1U << kCopyBits);

/// Codes that are in descending order are so in n.
std::uint32_t code_of(const Kind& kind) {
  return (kind.n << kCopyBits | kind.x) << 1 | (kind.polarised ? 1U : 0U);
}

Kind kind_of(std::uint32_t code) {
  return {code >> (kCopyBits + 1), (code >> 1) % (1U << kCopyBits), code % 2 == 1};
}

/// All that the table follows from. A shard saves it.
struct State {
  std::int64_t grid_bp = 0;
  std::vector<std::string> populations;
  SiteAccount account;
  std::vector<std::vector<Snps>> snps;  ///< By contig and population.

  void append(State later) {
    std::move(later.snps.begin(), later.snps.end(), std::back_inserter(snps));
    account.append(later.account);
  }

  [[nodiscard]] bool is_sound() const {
    const auto is_snp = [](std::uint32_t code) {
      const Kind kind = kind_of(code);
      return kind.x > 0 && kind.x < kind.n && kind.n <= limits::kSweepCopies;
    };
    const auto are_snps = [&](const Snps& some) {
      return some.positions.size() == some.kinds.size() &&
             std::is_sorted(some.positions.begin(), some.positions.end()) &&
             std::all_of(some.kinds.begin(), some.kinds.end(), is_snp);
    };
    return grid_bp > 0 && snps.size() == account.contigs.size() &&
           std::all_of(snps.begin(), snps.end(), [&](const auto& of_contig) {
             return of_contig.size() == populations.size() &&
                    std::all_of(of_contig.begin(), of_contig.end(), are_snps);
           });
  }

  static void fields(auto& self, auto& visit) {
    visit(self.grid_bp, self.populations, self.account, self.snps);
  }
};

/// Returns the kinds of a population's SNPs, and replaces each SNP's code by the place of its kind.
std::vector<Kind> number_kinds(State& state, std::size_t population, ThreadPool& pool) {
  using ByCode = std::unordered_map<std::uint32_t, std::uint64_t>;
  // A task takes every so many contigs, of which there may be few or very many.
  const std::size_t tasks = pool.size();
  const auto for_each_code = [&](std::size_t task, auto visit) {
    for (std::size_t contig = task; contig < state.snps.size(); contig += tasks) {
      check_for_stop();
      for (std::uint32_t& code : state.snps[contig][population].kinds) visit(code);
    }
  };
  const auto count_codes = [&](std::size_t task) {
    ByCode part;
    for_each_code(task, [&part](std::uint32_t code) { ++part[code]; });
    return part;
  };
  ByCode by_code;
  map_in_order(pool, tasks, count_codes, [&](const ByCode& part) {
    for (const auto& [code, sites] : part) by_code[code] += sites;
  });
  std::vector<Kind> kinds;
  for (const auto& [code, sites] : by_code) kinds.emplace_back(kind_of(code)).sites = sites;
  std::sort(kinds.begin(), kinds.end(),
            [](const Kind& a, const Kind& b) { return code_of(a) > code_of(b); });
  for (std::size_t i = 0; i < kinds.size(); ++i) by_code[code_of(kinds[i])] = i;
  for_each_on(pool, tasks, [&](std::size_t task) {
    for_each_code(
        task, [&](std::uint32_t& code) { code = static_cast<std::uint32_t>(by_code.at(code)); });
  });
  return kinds;
}

/// Says what a population's SNPs lack, and returns whether they can show a sweep at all.
bool can_be_tested(std::span<const Kind> kinds, const std::string& population,
                   const Notices& notices) {
  const std::string name = text::quote(population);
  const bool polarised =
      std::any_of(kinds.begin(), kinds.end(), [](const Kind& kind) { return kind.polarised; });
  if (kinds.empty() || kinds.front().n < (polarised ? 3U : 4U)) {
    notices.say(fmt::format("Population {} has {}, so its rows are NA.", name,
                            kinds.empty() ? "no SNP" : "too few copies for a spectrum"));
    return false;
  }
  if (!polarised) {
    notices.say(
        fmt::format("No SNP of {} has an ancestral base, so its spectrum is folded, which has less "
                    "power. --ancestral says where they are.",
                    name));
  }
  std::uint64_t sites = 0;
  std::uint64_t singletons = 0;
  for (const Kind& kind : kinds) {
    sites += kind.sites;
    if (kind.x == 1 || kind.x + 1 == kind.n) singletons += kind.sites;
  }
  // A neutral sample of any size has ten times this share.
  if (100 * singletons < sites) {
    notices.say(
        fmt::format("Population {} has almost no singletons, as after a filter on frequency. A "
                    "sweep shows in rare "
                    "alleles, so it may be missed. Use calls that have them.",
                    name));
  }
  return true;
}

/// The positions of one contig that a task tests, as multiples of the grid.
struct GridSpan {
  std::size_t contig;
  Interval steps;
};

std::vector<GridSpan> cut_grid(const State& state) {
  constexpr std::int64_t kTaskPositions = 32;
  constexpr std::int64_t kMostRows = 200'000'000;
  std::vector<GridSpan> spans;
  std::int64_t rows = 0;
  for (std::size_t contig = 0; contig < state.account.contigs.size(); ++contig) {
    const Interval sites = state.account.contigs[contig].sites;
    const Interval steps{(sites.first + state.grid_bp - 1) / state.grid_bp,
                         sites.last / state.grid_bp};
    rows += std::min(steps.length(), kMostRows + 1) * std::ssize(state.populations);
    if (rows > kMostRows)
      throw Error(fmt::format(
          "the table would have more rows than the limit of {}. Use a larger --grid.", kMostRows));
    for (std::int64_t first = steps.first; first <= steps.last; first += kTaskPositions)
      spans.push_back({contig, steps.overlap({first, first + kTaskPositions - 1})});
  }
  if (spans.empty()) {
    throw Error(
        fmt::format("no multiple of {} lies between the first and the last site of a contig. Use a "
                    "smaller --grid.",
                    state.grid_bp));
  }
  return spans;
}

/// Returns the fits of a population at every position. Its table is freed before the next is made.
std::vector<Fit> fit_population(State& state, std::size_t population,
                                std::span<const GridSpan> spans, ThreadPool& pool,
                                const Notices& notices, const std::function<void()>& on_span) {
  const std::vector<Kind> kinds = number_kinds(state, population, pool);
  std::vector<Fit> fits;
  if (!can_be_tested(kinds, state.populations[population], notices)) return fits;
  const LogRatios ratios(kinds, pool);
  const auto fit_span = [&](std::size_t number) {
    const GridSpan& span = spans[number];
    AlphaSearch search(state.snps[span.contig][population], ratios);
    std::vector<Fit> found;
    for (std::int64_t step = span.steps.first; step <= span.steps.last; ++step) {
      check_for_stop();
      found.push_back(search.fit(step * state.grid_bp));
    }
    return found;
  };
  map_in_order(pool, spans.size(), fit_span, [&](const std::vector<Fit>& more) {
    fits.insert(fits.end(), more.begin(), more.end());
    on_span();
  });
  return fits;
}

/// Returns the number of rows.
std::uint64_t write_sweeps(State state, TableSink& sink, ThreadPool& pool, const Notices& notices,
                           const std::function<void(const Progress&)>& on_progress) {
  state.account.require_some("Check the populations and the filters.");
  const std::vector<GridSpan> spans = cut_grid(state);
  TableOutput table(sink,
                    make_schema({text_field("chrom"), integer_field("pos"),
                                 text_field("population"), real_field("clr"), real_field("alpha")}),
                    pool);
  Progress progress{.bytes_total = spans.size() * state.populations.size()};
  std::vector<std::vector<Fit>> fits;
  for (std::size_t population = 0; population < state.populations.size(); ++population) {
    fits.push_back(fit_population(state, population, spans, pool, notices, [&] {
      ++progress.bytes_done;
      if (on_progress) on_progress(progress);
    }));
  }
  std::size_t done = 0;
  for (const GridSpan& span : spans) {
    for (std::int64_t step = span.steps.first; step <= span.steps.last; ++step, ++done) {
      for (std::size_t population = 0; population < fits.size(); ++population) {
        const Fit fit =
            fits[population].empty() ? Fit{kNotAvailable, kNotAvailable} : fits[population][done];
        table.text(state.account.contigs[span.contig].name).integer(step * state.grid_bp);
        table.text(state.populations[population]).real(fit.clr).real(fit.alpha).end_row();
      }
    }
  }
  table.finish();
  return done * fits.size();
}

class Sweep final : public CountAnalysis {
 public:
  Sweep(Run& run, const SweepRequest& request, TableSink& sink)
      : CountAnalysis(run, request.source), sink_(sink) {
    state_.grid_bp = request.grid_bp;
    for (const std::string& name : populations()) state_.populations.push_back(shown_name(name));
  }

  [[nodiscard]] const CountSummary& summary() const { return summary_; }

  void finish() override {
    state_.account = end_reading(summary_);
    summary_.rows = write_sweeps(std::move(state_), sink_, pool(), notices(),
                                 run().executor.options().on_progress);
  }

  ShardFindings save(shards::PartWriter& part) override {
    return save_state("sweep", state_, part);
  }

 private:
  void add_site(const Site& site, std::span<const AlleleCounts> counts,
                std::vector<Snps>& snps) const {
    for (std::size_t population = 0; population < counts.size(); ++population) {
      const AlleleCounts& one = counts[population];
      if ((one.bases & (one.bases - 1)) == 0) continue;
      if (one.n() > limits::kSweepCopies) {
        throw Error(fmt::format(
            "population {} has {} copies, above the limit of {}. Choose fewer with --samples.",
            text::quote(state_.populations[population]), one.n(), limits::kSweepCopies));
      }
      snps[population].positions.push_back(site.first);
      snps[population].kinds.push_back(code_of(kind_of_snp(one, site.ancestral)));
    }
  }

  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const override {
    BiallelicCounts counts = counts_of(batch);
    std::vector<std::vector<Snps>> by_run;
    for (const ContigRun& on_contig : batch.runs) {
      std::vector<Snps>& snps =
          by_run.emplace_back(on_contig.first_site == 0 ? 0 : populations().size());
      for (const Site& site :
           std::span(batch.sites).subspan(on_contig.begin, on_contig.end - on_contig.begin)) {
        if (has_two_bases(site.seen & seen::kBases, site, drops))
          add_site(site, counts.at(site), snps);
      }
    }
    return {
        [self = self_, counted = std::move(by_run)](const SiteBatch&) { self->merge(counted); }};
  }

  void merge(const std::vector<std::vector<Snps>>& by_run) {
    state_.snps.resize(contigs().size(), std::vector<Snps>(populations().size()));
    for (std::size_t number = 0; number < by_run.size(); ++number) {
      for (std::size_t population = 0; population < by_run[number].size(); ++population) {
        const Snps& more = by_run[number][population];
        Snps& all = state_.snps[contig_of(number)][population];
        all.positions.insert(all.positions.end(), more.positions.begin(), more.positions.end());
        all.kinds.insert(all.kinds.end(), more.kinds.begin(), more.kinds.end());
      }
    }
  }

  Sweep* const self_ = this;
  TableSink& sink_;
  State state_;
  CountSummary summary_;
};

}  // namespace
}  // namespace windrow::sweeps

namespace windrow {

void check_request(const SweepRequest& request) {
  check_count_source(request.source);
  require_usage(request.grid_bp > 0 && request.grid_bp <= limits::kPosition,
                "sweep needs the spacing of the positions to test, as in --grid 10kb.");
}

Summarised<CountSummary> make_analysis(Run& run, const SweepRequest& request, TableSink& table) {
  return Summarised<CountSummary>(std::make_unique<sweeps::Sweep>(run, request, table));
}

shards::Job job_for(const SweepRequest& request) {
  return checked_job_of_sums(request);
}

void merge_sweeps(const std::vector<shards::Part>& parts, TableSink& table, ThreadPool& pool,
                  const Notices& notices, CountSummary& summary) {
  sweeps::write_sweeps(merged_state<sweeps::State>(parts, summary), table, pool, notices, {});
}

}  // namespace windrow
