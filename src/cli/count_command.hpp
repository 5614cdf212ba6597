#pragma once

#include <cstdint>
#include <string>

#include "cli/command.hpp"
#include "cli/shard_options.hpp"
#include "cli/tracked_job.hpp"
#include "windrow/count_source.hpp"

namespace windrow::cli {

/// What the commands on biallelic allele counts share. A constructor adds the options in the order
/// of the help: `add_source_options`, its own, and then `add_last_options`.
class CountCommand : public Command {
 protected:
  /// Adds the inputs, the populations and the subset.
  void add_source_options(CountSource& source);
  void add_block_option(std::int64_t& block_bp, const std::string& needs = "");
  /// Adds the site classes, the filters, the output, the back end and the shards.
  void add_last_options(CountSource& source, bool has_tracks);
  /// Adds the first three of those. If there is a `min_maf`, that option sets it in place of the
  /// filter.
  void add_filters_and_output(CountSource& source, bool has_tracks, double* min_maf = nullptr);

  /// Returns the lines of a summary, with a command's own `details` before the number of rows.
  static std::string format_summary(const Job& job, const CountSummary& summary,
                                    const std::string& details = "");

  /// Reports a summary, as text and as values.
  static void report(const Job& job, const CountSummary& summary);

  /// Runs a request whose result is one table. `analyse` is its function in api/tables.hpp.
  template <class Request>
  void run_table(const Request& request,
                 CountSummary (*analyse)(const Request&, TableSink&, SharedPass&)) {
    if (shards.shard_bp) return run_split_job(job_options, shards, {request});
    share_genes(request.source.site_class, tracks);
    TrackedJob job(job_options, tracks, request.source.inputs);
    Request watched = request;
    job.watch(watched.source.run);
    const CountSummary summary = analyse(watched, job.tracked_table(), pass());
    const CandidateSummary candidates = job.finish_all();
    report(job, summary);
    job.report(format_candidates(candidates));
  }

  TrackOptions tracks;
  ShardOptions shards;
};

}  // namespace windrow::cli
