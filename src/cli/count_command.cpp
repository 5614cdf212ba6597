#include "cli/count_command.hpp"

#include <fmt/format.h>

#include "cli/facts.hpp"
#include "cli/option_groups.hpp"
#include "cli/record_counts.hpp"
#include "cli/subset_options.hpp"
#include "cli/values.hpp"
#include "core/text.hpp"

namespace windrow::cli {

void CountCommand::add_source_options(CountSource& source) {
  add_input_arguments(options, job_options, source.inputs);
  add_region_option(options, source.region);
  add_iupac_option(options, source.iupac_heterozygotes);
  add_population_options(options, job_options, source.populations, source.population_column,
                         source.only);
  add_subset_options(options, job_options, source.subset);
  add_callable_option(options, job_options, source.callable, source.callable_bed,
                      "The bases that count");
}

void CountCommand::add_block_option(std::int64_t& block_bp, const std::string& needs) {
  options.add({.name = "block",
               .placeholder = "SIZE|auto",
               .help = "Bases in a block (default: the most of 1Mb, 100kb, 10kb that gives 20)",
               .set =
                   [&block_bp](const std::string& text) {
                     block_bp = text::lower(text) == "auto" ? 0 : parse_bases(text);
                   },
               .needs = needs});
}

void CountCommand::add_filters_and_output(CountSource& source, bool has_tracks, double* min_maf) {
  OptionSet coding;
  add_site_class_options(coding, job_options, source.site_class);
  options.begin_group(coding.all().front().heading);
  for (Option option : coding.all()) {
    if (option.name == "genes" && !has_tracks) {
      option.needs = "site-class";
      option.help = "GFF3 or GTF";
    }
    options.add(std::move(option));
  }
  OptionSet filters;
  add_filter_options(filters, source.filters);
  for (Option option : filters.all()) {
    if (option.name == "min-maf" && min_maf != nullptr) {
      option.help = "Skip SNPs with a lower minor allele frequency (default 0.05)";
      option.set = [min_maf](const std::string& text) { *min_maf = parse_fraction(text); };
    }
    options.begin_group(option.heading);
    options.add(std::move(option));
  }
  add_output_options(options, job_options);
}

void CountCommand::add_last_options(CountSource& source, bool has_tracks) {
  add_filters_and_output(source, has_tracks);
  add_run_options(options, source.run);
  if (has_tracks) add_track_options(options, job_options, tracks);
  add_shard_options(options, shards);
}

std::string CountCommand::format_summary(const Job& job, const CountSummary& summary,
                                         const std::string& details) {
  std::string text = format_records(summary) + format_sites(summary) + details;
  text += fmt::format("Rows:     {}\nTime:     {}\nBack end: {}\n", summary.rows,
                      format_duration(job.seconds()),
                      format_text_back_end(summary.gpu_text_bytes, summary.text_bytes));
  return text;
}

void CountCommand::report(const Job& job, const CountSummary& summary) {
  job.report(format_summary(job, summary));
  job.record(facts_of(summary));
}

}  // namespace windrow::cli
