#include "cli/matrix_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/facts.hpp"
#include "cli/option_groups.hpp"
#include "cli/values.hpp"
#include "windrow/limits.hpp"

namespace windrow::cli {

void MatrixCommand::add_bases(std::string name, std::string help, std::int64_t& bases,
                              std::string needs) {
  options.add({.name = std::move(name),
               .placeholder = "SIZE",
               .help = std::move(help),
               .set = [&bases](Text text) { bases = parse_bases(text); },
               .needs = std::move(needs)});
}

void MatrixCommand::add_fraction(std::string name, std::string help, double& fraction,
                                 std::string needs) {
  options.add({.name = std::move(name),
               .placeholder = "F",
               .help = std::move(help),
               .set = [&fraction](Text text) { fraction = parse_fraction(text); },
               .needs = std::move(needs)});
}

void MatrixCommand::add_run_and_memory_options(RunOptions& run, std::size_t& memory_bytes) {
  add_run_options(options, run);
  options.add(
      {.name = "memory",
       .placeholder = "BYTES",
       .help = "What is held before a temporary file in TMPDIR takes over (default 2GB)",
       .set = [&memory_bytes](Text text) { memory_bytes = parse_bytes(text, limits::kPosition); }});
}

void MatrixCommand::run_job(CountSource& source,
                            const std::function<MatrixSummary(TrackedJob&)>& work) {
  share_genes(source.site_class, tracks);
  TrackedJob job(job_options, tracks, source.inputs);
  job.watch(source.run);
  const MatrixSummary summary = work(job);
  const CandidateSummary candidates = job.finish_all();
  std::string text = fmt::format("Matrix:   {} by {}\n", format_count(summary.samples, "sample"),
                                 format_count(summary.snps, "SNP"));
  if (summary.phased)
    text += *summary.phased ? "r² of:    haplotypes\n" : "r² of:    doses, without phase\n";
  constexpr std::size_t kComponentsShown = 4;
  for (std::size_t i = 0; i < std::min(summary.explained.size(), kComponentsShown); ++i)
    text += fmt::format("{} pc{} {:.2f}%", i == 0 ? "Variance:" : ",", i + 1,
                        100 * summary.explained[i]);
  if (!summary.explained.empty()) text += '\n';
  job.report(format_summary(job, summary, text) + format_candidates(candidates));
  job.record(facts_of(summary));
}

}  // namespace windrow::cli
