#include "cli/scan_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/tables.hpp"
#include "cli/command.hpp"
#include "cli/facts.hpp"
#include "cli/null_options.hpp"
#include "cli/option_groups.hpp"
#include "cli/progress.hpp"
#include "cli/record_counts.hpp"
#include "cli/shard_options.hpp"
#include "cli/subset_options.hpp"
#include "cli/tracked_job.hpp"
#include "cli/values.hpp"
#include "core/text.hpp"
#include "core/usage.hpp"
#include "windrow/limits.hpp"

namespace windrow::cli {
namespace {

std::string list_statistics(std::string_view heading, StatisticScope scope) {
  std::string text = fmt::format("{}:\n", heading);
  for (const StatisticInfo& statistic : statistics()) {
    if (statistic.scope != scope) continue;
    text += fmt::format("  {:14} {}\n", statistic.name, statistic.description);
  }
  return text + "\n";
}

std::string describe(Callable callable, Degeneracy degeneracy) {
  std::string kind;
  if (degeneracy != Degeneracy::any)
    kind = degeneracy == Degeneracy::fourfold ? "4fold " : "0fold ";
  if (callable == Callable::listed) return fmt::format("the listed {}sites", kind);
  if (callable == Callable::bed) return fmt::format("the {}bases of the mask", kind);
  return fmt::format("all {}bases", kind);
}

std::string format_intervals(const JackknifeSummary& jackknife) {
  constexpr std::size_t kShown = JackknifeSummary::kFirstColumns;
  const std::vector<JackknifeInterval>& intervals = jackknife.intervals;
  if (intervals.empty() || jackknife.blocks < 2) return "";
  std::string text = fmt::format("95% intervals, by a jackknife over {} blocks of {} bases:\n",
                                 jackknife.blocks, jackknife.block_bp);
  for (std::size_t i = 0; i < std::min(intervals.size(), kShown); ++i) {
    const JackknifeInterval& one = intervals[i];
    text += std::isfinite(one.low) ? fmt::format("  {:24} {:<11.4g} {:.4g} to {:.4g}\n", one.column,
                                                 one.estimate, one.low, one.high)
                                   : fmt::format("  {:24} NA\n", one.column);
  }
  if (intervals.size() > kShown) text += fmt::format("  and {} more\n", intervals.size() - kShown);
  return text;
}

std::string format_summary(const ScanSummary& summary, const ScanRequest& request, double seconds) {
  const Degeneracy degeneracy = request.site_class.degeneracy;
  std::string text = format_records(summary);
  if (summary.failed_calls > 0) {
    text += fmt::format("Masked:   {} whose FT names a filter\n",
                        format_count(summary.failed_calls, "call"));
  }
  if (summary.zero_depth_bases > 0) {
    text += fmt::format("Masked:   {} in blocks without reads, summed over the samples\n",
                        format_count(summary.zero_depth_bases, "base"));
  }
  text += fmt::format("Windows:  {}, from {}; callable: {}\n", summary.windows,
                      format_count(summary.sites, "site"), describe(summary.callable, degeneracy));
  if (std::holds_alternative<SnpWindows>(request.windows)) {
    text += request.counts_varying_snps()
                ? "SNPs:     those that vary among the chosen samples\n"
                : "SNPs:     all that the input lists; --varying-snps counts only those that vary\n"
                  "          among the chosen samples\n";
  }
  text += format_histories(summary.null.histories);
  if (summary.null.p_values > 0) {
    text += fmt::format(
        "Null:     {}, from {} of n and S, on {}\n", format_count(summary.null.p_values, "p-value"),
        format_count(summary.null.samples, "pair"), summary.null.used_gpu ? "cuda" : "cpu");
  }
  const auto bytes = static_cast<double>(summary.text_bytes);
  text += fmt::format("Time:     {} for {} of text, {}/s\n", format_duration(seconds),
                      format_bytes(bytes), format_bytes(bytes / seconds));
  return text + fmt::format("Back end: {}\n",
                            format_text_back_end(summary.gpu_text_bytes, summary.text_bytes));
}

void add_null_options(OptionSet& options, JobOptions& job, NullModel& model,
                      std::string* fitted_path) {
  options.begin_group("P-values of the neutrality tests, from the coalescent");
  options.add({.name = "null",
               .placeholder = "N",
               .help = "Adds _p and _q columns, from N neutral replicates such as 10000",
               .set = [&](const std::string& text) {
                 model.replicates =
                     static_cast<std::uint32_t>(parse_count(text, 1, limits::kReplicates));
               }});
  add_recombination_option(options, job, model.recombination, "null");
  add_demography_option(options, job, model.demography, model.constant_size, &model.fits_sizes,
                        "null");
  add_mutation_rate_option(options, model.mutation_rate, "demography");
  if (fitted_path != nullptr) {
    options.add({.name = "fitted",
                 .placeholder = "FILE",
                 .help = "Write the fitted sizes and the spectra here",
                 .set = [fitted_path, &model](const std::string& path) {
                   require_usage(model.fits_sizes, "it needs --demography fit.");
                   *fitted_path = path;
                 }});
  }
  add_seed_option(options, model.seed, "null");
}

class ScanCommand : public Command {
 public:
  ScanCommand() {
    add_scan_options(options, job_options, request_, &fitted_path_);
    add_track_options(options, job_options, tracks_);
    add_shard_options(options, shards_);
    request_.jackknife.in_summary = true;
  }

  [[nodiscard]] Help help() const override {
    return {.name = "scan",
            .summary = "Diversity, neutrality tests and divergence in windows",
            .details =
                list_statistics("Statistics of a population", StatisticScope::population) +
                list_statistics("Of each pair", StatisticScope::pair) +
                list_statistics("Of one of exactly three", StatisticScope::trio) +
                "Examples:\n"
                "  windrow scan cohort.vcf.gz --window 50kb --step 10kb -o scan.tsv\n"
                "  windrow scan chr*.bcf --pops samples.tsv --regions genes.gff --stats pi,fst\n"};
  }

  void run() override {
    if (shards_.shard_bp) return run_split_job(job_options, shards_, {request_});
    share_genes(request_.site_class, tracks_);
    TrackedJob job(job_options, tracks_, request_.inputs);
    job.watch(request_.run);
    TableSink* const fitted = job.add_table(fitted_path_, "--fitted");
    const ScanSummary summary = scan(request_, job.tracked_table(), pass());
    if (fitted != nullptr) write_histories(summary.null.histories, *fitted);
    const CandidateSummary candidates = job.finish_all();
    job.record(facts_of(summary));
    job.report(format_summary(summary, request_, job.seconds()));
    job.report(format_candidates(candidates));
    const std::string intervals = format_intervals(summary.jackknife);
    job.report(intervals);
    if (!intervals.empty() && !request_.jackknife.in_table)
      job.report("--jackknife auto adds those of every column to the table.\n");
  }

 private:
  ScanRequest request_;
  TrackOptions tracks_;
  ShardOptions shards_;
  std::string fitted_path_;
};

}  // namespace

void add_scan_options(OptionSet& options, JobOptions& job, ScanRequest& request,
                      std::string* fitted_path) {
  add_input_arguments(options, job, request.inputs);
  add_window_options(options, job, request.windows, request.region);
  add_population_options(options, job, request.populations, request.population_column,
                         request.only);
  add_subset_options(options, job, request.subset);

  options.begin_group("Statistics");
  options.add({.name = "stats",
               .kind = Option::Kind::list,
               .placeholder = "A,B|all",
               .help = "Default: sites,segregating,pi,theta_w,tajima_d; for pairs, dxy,fst",
               .set = [&](const std::string& name) { request.statistics.push_back(name); }});
  options.add({.name = "jackknife",
               .placeholder = "SIZE|auto",
               .help = "With --window genome: columns for intervals, from blocks of this size",
               .set = [&](const std::string& text) {
                 request.jackknife.in_table = true;
                 request.jackknife.block_bp = text::lower(text) == "auto" ? 0 : parse_bases(text);
               }});
  add_callable_option(options, job, request.callable, request.callable_bed);
  options.add({.name = "uncalled",
               .placeholder = "share|invariant",
               .help = "Unlisted bases are uncalled as often as listed ones (default), or never",
               .set = [&](const std::string& text) {
                 request.uncalled = parse_enumerator<Uncalled>(text, {"share", "invariant"});
               }});
  options.add({.name = "min-sites",
               .placeholder = "N",
               .help = "A window with fewer callable sites is NA",
               .set = [&](const std::string& text) {
                 request.min_sites = parse_count(text, 0, limits::kPosition);
               }});
  add_ancestral_option(options, job, request.ancestral, request.ancestral_source);
  add_iupac_option(options, request.iupac_heterozygotes);

  add_null_options(options, job, request.null, fitted_path);
  add_null_table_options(options, job, request.simulated, &request.null);

  add_site_class_options(options, job, request.site_class);
  add_filter_options(options, request.filters);
  add_output_options(options, job);
  options.add({.name = "long",
               .kind = Option::Kind::flag,
               .help = "A row per window, statistic and population",
               .set = [&](const std::string&) { request.long_format = true; }});
  add_run_options(options, request.run);
}

std::unique_ptr<Command> make_scan_command() {
  return std::make_unique<ScanCommand>();
}

}  // namespace windrow::cli
