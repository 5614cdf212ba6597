#pragma once

// What the analyses of biallelic allele counts share: see windrow/count_source.hpp.

#include <atomic>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/analysis.hpp"
#include "engine/counts/blocks.hpp"
#include "engine/counts/saved_state.hpp"
#include "engine/counts/site_account.hpp"
#include "engine/shards/job.hpp"
#include "engine/windows/windows.hpp"
#include "methods/coding/reference_check.hpp"
#include "source/records/biallelic_counts.hpp"
#include "windrow/count_source.hpp"

namespace windrow {

/// A site with three bases stays among the sites, so Filters::biallelic is switched off here.
InputSpec input_spec_of(const CountSource& source);

/// Throws UsageError for what no input could satisfy. `block_bp` may be 0.
void check_count_source(const CountSource& source, std::int64_t block_bp = 0);

/// Describes a job whose shards are whole contigs, and save their sums.
shards::Job job_of_sums(const CountSource& source, decltype(shards::Job::make) make);

/// Checks a request, and describes such a job for it. `further` are the arguments of its
/// `make_analysis` after the table, which are null since a shard writes no further table.
template <class Request, class... Further>
shards::Job checked_job_of_sums(const Request& request, Further... further) {
  check_request(request);
  return job_of_sums(request.source, [request, further...](Run& run, TableSink& table) {
    return make_analysis(run, request, table, further...).analysis;
  });
}

/// Says whether a site has exactly two `bases`. If it has not, it is entered in `drops`.
inline bool has_two_bases(unsigned bases, const Site& site, Drops& drops) {
  const unsigned later = bases & (bases - 1);
  if (later != 0 && (later & (later - 1)) == 0) return true;
  drops[later != 0   ? Drop::three_bases
        : bases != 0 ? Drop::one_base
                     : Drop::uncalled] += static_cast<std::uint64_t>(site.last - site.first + 1);
  return false;
}

/// Enters the blocks in the summary, and gives a notice if there are too few to trust what is
/// computed from them.
void report_blocks(std::size_t blocks, std::int64_t block_bp, CountSummary& summary,
                   const Notices& notices);

/// An analysis that counts each batch on a worker, and keeps the account of contigs and sites.
class CountAnalysis : public Analysis {
 public:
  /// A batch may leave its rows on a GPU.
  [[nodiscard]] Needs needs() const override;

 protected:
  CountAnalysis(Run& run, const CountSource& source,
                const std::optional<RegionWindows>& regions = {});
  /// Reads by `spec`, which an analysis has made of `source` in its own way.
  CountAnalysis(Run& run, const CountSource& source, InputSpec spec,
                const std::optional<RegionWindows>& regions);

  /// What a worker has made of a batch.
  struct Counted {
    /// Adds it to the analysis, in the order of the input. It gets the batch, without its sites.
    std::function<void(const SiteBatch&)> merge;
    std::size_t bytes = 0;
  };

  /// Runs on any thread, and must change nothing but `drops`. See AnalysisOf::process.
  [[nodiscard]] virtual Counted count(const SiteBatch& batch, Drops& drops) const = 0;

  /// Returns the counts of the chosen populations, without those of `--ancestral pop:NAME`.
  [[nodiscard]] BiallelicCounts counts_of(const SiteBatch& batch) const {
    return {batch, populations().size()};
  }

  /// Returns the place in SiteAccount::contigs of a run of the batch that is being merged. The run
  /// must have sites.
  [[nodiscard]] std::size_t contig_of(std::size_t run) const { return contig_of_run_[run]; }

  /// The size of the cells in which `count` is to sum, for `add_cells`.
  [[nodiscard]] std::int64_t cell_bp() const { return cell_bp_; }
  void start_cells(const BlockGrid& grid) { cell_bp_ = grid.cell_bp(); }

  /// Adds the cells of the batch that is being merged to `blocks`.
  template <class Sums>
  void add_cells(std::vector<CellSums<Sums>>& cells, Blocks<Sums>& blocks) {
    for (CellSums<Sums>& cell : cells) {
      const std::size_t contig = contig_of(cell.run);
      // Which contigs share a block depends on all before them, which a shard does not know.
      if (std::exchange(open_contig_, contig) != contig && !is_shard())
        blocks.close_contig(known_bases(contigs_[contig - 1], selection().span()).length());
      const auto callable_to = [&](std::int64_t end) {
        return callable_bases({contigs_[contig].name}, selection().span().overlap({1, end}),
                              selection().positions());
      };
      blocks.add(blocks.cell_at(contig, cell.position, callable_to), std::move(cell.sums));
    }
    cell_bp_ = blocks.cell_bp();
  }

  /// Makes the checks that follow the reading, fills in what `summary` says of records and sites,
  /// and returns the account. Unless `needs_sites` is false, a run without sites is an Error.
  SiteAccount end_reading(CountSummary& summary, bool needs_sites = true);

  /// Does what `save` must, for a `state` that has the members `account` and `fields`. The merge
  /// finds `command` in the part's notes.
  template <class State>
  ShardFindings save_state(const char* command, State& state, shards::PartWriter& part) {
    CountSummary unused;
    state.account = end_reading(unused);
    return write_state(command, state, part);
  }

  /// Does the same after `end_reading`, whose account is in `state` already.
  template <class State>
  ShardFindings write_state(const char* command, const State& state, shards::PartWriter& part) {
    StateWriter writer(part);
    writer(state);
    writer.finish();
    return findings({std::string("command\t") + command});
  }

  [[nodiscard]] ShardFindings findings(std::vector<std::string> notes = {}) const;
  /// The contigs that have sites, in order.
  [[nodiscard]] const std::vector<Contig>& contigs() const { return contigs_; }

 private:
  [[nodiscard]] Contribution contribute(SiteBatch batch) const final;
  void enter(const SiteBatch& batch, const Drops& drops);

  CountAnalysis* const self_ = this;  ///< Lets the calling thread merge what a worker has made.
  bool has_mask_;
  coding::ReferenceCheck reference_check_;
  std::vector<Contig> contigs_;
  std::vector<std::size_t> contig_of_run_;
  std::size_t open_contig_ = 0;  ///< The one that `add_cells` added to last.
  Drops drops_;
  /// It only grows, and the cells of an earlier value lie within those of a later one.
  std::atomic<std::int64_t> cell_bp_ = limits::kPosition;
};

/// Reads the states that the shards of a job saved, and returns them as one. `State` has the
/// functions `is_sound()` and `append(State)`.
template <class State>
State merged_state(const std::vector<shards::Part>& parts, CountSummary& summary) {
  State all;
  for (const shards::Part& part : parts) {
    State one;
    StateReader reader(part);
    reader(one);
    reader.require(one.is_sound());
    if (&part == &parts.front()) {
      all = std::move(one);
    } else {
      all.append(std::move(one));
    }
  }
  all.account.describe(summary);
  return all;
}

}  // namespace windrow
