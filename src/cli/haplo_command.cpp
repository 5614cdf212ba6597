#include <fmt/format.h>

#include <utility>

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
#include "windrow/haplo.hpp"
#include "windrow/limits.hpp"

namespace windrow::cli {
namespace {

std::string format_haplotype_summary(const HaplotypeSummary& summary, std::string_view rows,
                                     std::string_view detail, double seconds) {
  std::string text = format_records(summary);
  text += fmt::format("{:9} {}{}", rows, summary.rows, detail);
  if (!summary.convention.empty()) {
    std::uint64_t unscored = 0;
    for (const SkippedRecords& some : summary.unscored) unscored += some.count;
    text += fmt::format(", {} scored, {} NA\n{}Score:    {}", summary.rows - unscored, unscored,
                        format_reasons(summary.unscored), summary.convention);
  }
  return text + fmt::format("\nTime:     {}\nBack end: {}\n", format_duration(seconds),
                            format_back_end(summary.gpu_rows, summary.rows));
}

double parse_score_threshold(const std::string& text) {
  if (const auto value = text::to_number<double>(text); value && *value >= 0) return *value;
  throw UsageError(fmt::format("'{}' is not a number from 0 up, such as 2 or 2.5.", text));
}

/// Adds the options that the haplotype commands share.
class HaploCommand : public Command {
 protected:
  void add_sources(HaplotypeSource& source) {
    add_input_arguments(options, job_options, source.inputs);
    add_region_option(options, source.region);
    options.add_flag("assume-phased", "Read 0/1 as 0|1; otherwise it is an error",
                     source.assume_phased);
    add_population_options(options, job_options, source.populations, source.population_column,
                           source.only);
  }

  void add_ancestral(HaplotypeSource& source) {
    OptionSet common;
    add_ancestral_option(common, job_options, source.ancestral, source.ancestral_source);
    Option option = common.all().front();
    option.help = "ref (default: ALT is derived), info (AA), FILE.fa or pop:NAME";
    options.add(std::move(option));
  }

  void add_map(std::vector<MapFile>& maps) {
    options.add({.name = "map",
                 .kind = Option::Kind::list,
                 .placeholder = "[CHR=]FILE",
                 .help = "Genetic maps: PLINK, HapMap, IMPUTE2 or SHAPEIT (default: bases)",
                 .set = [&](Text text) { maps.push_back(parse_map_file(text, job_options)); }});
  }

  void add_filters(double& maf, const std::string& maf_help) {
    add_subset_options(options, job_options, subset_);
    OptionSet common;
    add_filter_options(common, filters_);
    options.begin_group("Filters");
    add("maf", "F", maf_help, [&](Text text) { maf = parse_fraction(text); });
    for (const char* name : {"min-maf", "min-depth", "max-depth", "min-gq"})
      options.add(*common.find(name));
    options.add_flag("keep-filtered", "Use records whatever their FILTER", filters_.keep_filtered);
  }

  void add(std::string name, std::string placeholder, std::string help,
           std::function<void(Text)> set, std::string needs = {}) {
    options.add({.name = std::move(name),
                 .placeholder = std::move(placeholder),
                 .help = std::move(help),
                 .set = std::move(set),
                 .needs = std::move(needs)});
  }

  /// For the commands that scan a genome.
  void add_tracks_and_shards() {
    add_track_options(options, job_options, tracks_);
    add_shard_options(options, shards_);
  }

  void apply_filters(HaplotypeSource& source) const {
    source.keep_filtered = filters_.keep_filtered;
    source.min_depth = filters_.min_depth;
    source.min_gq = filters_.min_gq;
    source.max_depth = filters_.max_depth;
    source.min_maf = filters_.min_maf;
    source.subset = subset_;
  }

  /// False if the job is not split.
  [[nodiscard]] bool run_if_split(const ShardedJob& work) const {
    if (shards_.shard_bp) run_split_job(job_options, shards_, work);
    return shards_.shard_bp.has_value();
  }

  /// `rows` heads the line of the summary that counts them, and `detail` follows the count.
  void run_job(HaplotypeSource& source, std::string_view rows,
               const std::function<HaplotypeSummary(TrackedJob&)>& work,
               std::string_view detail = {}) const {
    TrackedJob job(job_options, tracks_, source.inputs);
    job.watch(source.run);
    const HaplotypeSummary summary = work(job);
    const CandidateSummary candidates = job.finish_all();
    job.record(facts_of(summary));
    job.report(format_haplotype_summary(summary, rows, detail, job.seconds()) +
               format_candidates(candidates));
  }

 private:
  Filters filters_;
  Subset subset_;
  TrackOptions tracks_;
  ShardOptions shards_;
};

class IhhCommand : public HaploCommand {
 public:
  IhhCommand(IhhScore score, Help help) : help_(std::move(help)) {
    request_.score = score;
    const bool across = score == IhhScore::xpehh;
    add_sources(request_.source);
    if (across) {
      add(
          "query", "NAME", "The population in which a sweep scores above 0",
          [&](Text name) { request_.query = name; }, "reference");
      options.add({.name = "reference",
                   .placeholder = "NAME",
                   .help = "The other (default: the two of --only, or alphabetical order)",
                   .set = [&](Text name) { request_.reference = name; },
                   .excludes = {{"only"}},
                   .needs = "query"});
    }
    add_integration_options(score);
    add_filters(request_.maf, "The least minor allele frequency of a core (default 0.05)");
    if (!across)
      options.add_flag("keep-low-freq", "Keep rarer SNPs in the flanks", request_.keep_low_freq);
    add_output_options(options, job_options);
    if (!across) {
      add("bins", "N", "Frequency bins for standardising (default 100)", [&](Text text) {
        request_.bins = static_cast<std::uint32_t>(parse_count(text, 1, 10'000));
      });
    }
    add("window", "SIZE", "A row per window, with its share of extreme scores", [&](Text text) {
      request_.window_bp = parse_bases(text);
      by_window_ = true;
    });
    add(
        "threshold", "Z", "A standardised score further from 0 is extreme (default 2)",
        [&](Text text) { request_.threshold = parse_score_threshold(text); }, "window");
    add(
        "cores", "FILE", "With --window: write the row of each core as well, here",
        [&](Text path) { cores_path_ = path; }, "window");
    add_run_options(options, request_.source.run);
    add_tracks_and_shards();
  }

  [[nodiscard]] Help help() const override { return help_; }

  void run() override {
    if (counts_snps_) request_.score = IhhScore::xpnsl;
    apply_filters(request_.source);
    if (run_if_split({.request = request_, .ihh_windows = by_window_})) return;
    run_job(request_.source, "Cores:", [&](TrackedJob& job) {
      request_.on_populations = [&job](const auto& names) { job.expect_populations(names); };
      if (!by_window_) return scan_ihh(request_, &job.tracked_table(), nullptr, pass());
      return scan_ihh(request_, job.add_table(cores_path_, "--cores"), &job.tracked_table(),
                      pass());
    });
  }

 private:
  void add_integration_options(IhhScore score) {
    const bool nsl = score == IhhScore::nsl;
    options.begin_group("Integration (the defaults are selscan's)");
    if (score == IhhScore::xpehh) {
      options.add_flag("nsl", "XP-nSL: count distance in SNPs, to a cutoff of 0 and 100 SNPs",
                       counts_snps_);
    } else {
      add_ancestral(request_.source);
    }
    if (!nsl) add_map(request_.maps);
    add("cutoff", "F", fmt::format("The EHH at which to stop (default {})", nsl ? "0" : "0.05"),
        [&](Text text) { request_.cutoff = parse_fraction(text); });
    add("max-extend", nsl ? "N" : "SIZE",
        fmt::format("The longest flank (default {})", nsl ? "100 SNPs" : "1Mb"), [&](Text text) {
          request_.max_extend = request_.score == IhhScore::nsl || counts_snps_
                                    ? parse_count(text, 1, limits::kPosition)
                                    : parse_bases(text);
        });
    add("gap-scale", "SIZE", "A longer step is scaled down to this (default 20kb)",
        [&](Text text) { request_.gap_scale_bp = parse_bases(text); });
    add("max-gap", "SIZE", "A core whose flank meets a longer step is NA (default 200kb)",
        [&](Text text) { request_.max_gap_bp = parse_bases(text); });
    options.add_flag("trunc-ok", "Score a core whose flank reaches the edge of the data",
                     request_.trunc_ok);
    add("convention", "NAME",
        score == IhhScore::xpehh ? "selscan: log10 (default); voight: ln"
                                 : "selscan: log10(derived/ancestral) (default); voight: -ln of it",
        [&](Text text) {
          request_.convention = parse_choice(text, {"selscan", "voight"}) == "voight"
                                    ? IhhConvention::voight
                                    : IhhConvention::selscan;
        });
  }

  Help help_;
  IhhRequest request_;
  bool counts_snps_ = false;
  bool by_window_ = false;
  std::string cores_path_;
};

class EhhCommand : public HaploCommand {
 public:
  EhhCommand() {
    add_sources(request_.source);
    options.begin_group("Cores");
    // Not a list, whose commas would cut 136,608,646 apart.
    add("core", "CHR:POS", "A SNP, or a region as CHR:START-END; several between spaces",
        [&](Text text) {
          for (std::string_view rest = text; !rest.empty();) {
            const std::string_view core = text::take_until(rest, ' ');
            if (!core.empty()) request_.cores.emplace_back(core);
          }
        });
    add("regions", "FILE", "Core regions: BED lines, GFF or GTF genes, or a CATE gene list",
        [&](Text path) {
          request_.regions = path;
          job_options.files_read.push_back(path);
        });
    options.add({.name = "flank",
                 .placeholder = "SIZE",
                 .help = "Bases on each side of a core (default 100kb)",
                 .set = [&](Text text) { request_.flank_bp = parse_bases(text); },
                 .excludes = {{"flank-snps"}}});
    add("flank-snps", "N", "N SNPs on each side",
        [&](Text text) { request_.flank_snps = parse_count(text, 1, limits::kPosition); });
    add_ancestral(request_.source);
    add_map(request_.maps);
    add_filters(request_.maf, "Skip SNPs with a lower minor allele frequency (default 0)");
    add_output_options(options, job_options);
    add_run_options(options, request_.source.run);
  }

  [[nodiscard]] Help help() const override {
    return {
        .name = "haplo ehh",
        .summary = "The decay of haplotype homozygosity around a SNP or a region",
        .details = "Example:\n  windrow haplo ehh chr2.vcf.gz --core 2:136608646 --flank 500kb\n"};
  }

  void run() override {
    apply_filters(request_.source);
    run_job(request_.source, "Rows:", [&](TrackedJob& job) {
      return trace_ehh(request_, job.tracked_table(), pass());
    });
  }

 private:
  EhhRequest request_;
};

class GarudCommand : public HaploCommand {
 public:
  GarudCommand() {
    add_sources(request_.source);
    options.begin_group("Windows");
    add("window-snps", "N", "SNPs in a window (default 400)",
        [&](Text text) { request_.windows.size = parse_count(text, 1, limits::kPosition); });
    add("step-snps", "N", "SNPs from one window to the next (default: the window)",
        [&](Text text) { request_.windows.step = parse_count(text, 1, limits::kPosition); });
    options.add_flag("varying-snps", "Count only the SNPs that vary among the chosen samples",
                     request_.windows.varying);
    add_null_table_options(options, job_options, request_.simulated, nullptr);
    add_filters(request_.maf, "Skip SNPs with a lower minor allele frequency (default 0)");
    add_output_options(options, job_options);
    add_run_options(options, request_.source.run);
    add_tracks_and_shards();
  }

  [[nodiscard]] Help help() const override {
    return {.name = "haplo garud",
            .summary = "Garud's H1, H12, H123 and H2/H1 in windows of SNPs",
            .details =
                "Example:\n  windrow haplo garud chr*.vcf.gz --window-snps 400 --step-snps 50\n"};
  }

  void run() override {
    apply_filters(request_.source);
    if (run_if_split({request_})) return;
    run_job(
        request_.source, "Windows:",
        [&](TrackedJob& job) { return scan_garud(request_, job.tracked_table(), pass()); },
        request_.windows.varying || request_.maf > 0
            ? ", of SNPs that vary among the chosen samples"
            : ", of listed SNPs, varying among the chosen samples or not (see --varying-snps)");
  }

 private:
  GarudRequest request_;
};

}  // namespace

void add_haplo_commands(Commands& commands) {
  const auto add_ihh = [&commands](IhhScore score, Command::Help help) {
    commands.push_back(std::make_unique<IhhCommand>(score, std::move(help)));
  };
  commands.push_back(std::make_unique<EhhCommand>());
  add_ihh(
      IhhScore::ihs,
      {"haplo ihs", "The integrated haplotype score of each common SNP",
       "Example:\n  windrow haplo ihs chr*.vcf.gz --map genome.map --ancestral info -o ihs.tsv\n"});
  add_ihh(IhhScore::nsl, {"haplo nsl", "The same with distance in SNPs, which needs no map",
                          "Example:\n  windrow haplo nsl chr*.vcf.gz --window 100kb -o nsl.tsv\n"});
  add_ihh(IhhScore::xpehh,
          {"haplo xpehh", "XP-EHH or XP-nSL: haplotype lengths in one population against another",
           "Example:\n"
           "  windrow haplo xpehh chr2.vcf.gz --pops samples.tsv --query CHB --reference YRI\n"});
  commands.push_back(std::make_unique<GarudCommand>());
}

}  // namespace windrow::cli
