#include "cli/option_groups.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "cli/values.hpp"
#include "core/suggest.hpp"
#include "core/text.hpp"
#include "windrow/limits.hpp"

namespace windrow::cli {
namespace {

using Kind = Option::Kind;

constexpr std::int64_t kMostThreads = 4096;
constexpr std::int64_t kLastDevice = 1023;

/// The keyword that `text` spells, or "" if it is the name of a file. A bare word that names no
/// file is taken for a misspelt keyword.
std::string keyword_or_file(Text text, const std::vector<std::string>& keywords) {
  std::string word = text::lower(text);
  if (std::count(keywords.begin(), keywords.end(), word) > 0) return word;
  if (text.find_first_of("./") != std::string::npos || access(text.c_str(), F_OK) == 0) return "";
  throw UsageError(
      fmt::format("'{}' is neither a keyword nor a file. {}", text, suggest_name(word, keywords)));
}

Windows parse_window(Text text) {
  const char first = text::lower(text).front();
  if (first < 'a' || first > 'z') return BaseWindows{.size_bp = parse_bases(text)};
  if (parse_choice(text, {"contig", "genome"}) == "contig") return ContigWindows{};
  return GenomeWindow{};
}

std::int64_t parse_snps(Text text) {
  return parse_count(text, 1, limits::kPosition);
}

std::uint32_t parse_threshold(Text text, std::int64_t least = 0) {
  return static_cast<std::uint32_t>(
      parse_count(text, least, std::numeric_limits<std::int32_t>::max()));
}

}  // namespace

void add_input_arguments(OptionSet& options, JobOptions& job, std::vector<std::string>& inputs) {
  options.begin_group("Inputs");
  options.add({.name = "inputs",
               .kind = Kind::arguments,
               .placeholder = "INPUT",
               .help = "VCF, BCF or FASTA files, or - for standard input",
               .set = [&](Text path) {
                 inputs.push_back(path);
                 job.files_read.insert(job.files_read.end(), {path, path + ".tbi", path + ".csi"});
               }});
}

void add_window_options(OptionSet& options, JobOptions& job, Windows& windows,
                        std::string& region) {
  options.begin_group("Windows");
  options.add({.name = "window",
               .placeholder = "SIZE",
               .help = "Bases in a window (default 10kb), or contig, or genome",
               .set = [&](Text text) { windows = parse_window(text); },
               .excludes = {{"window-snps"}, {"regions"}, {"step", {"contig", "genome"}}}});
  options.add({.name = "step",
               .placeholder = "SIZE",
               .help = "Bases from one window to the next (default: the window)",
               .set = [&](Text text) { get<BaseWindows>(windows).step_bp = parse_bases(text); },
               .excludes = {{"window-snps"}, {"regions"}}});
  options.add({.name = "window-snps",
               .placeholder = "N",
               .help = "Windows of N SNPs",
               .set = [&](Text text) { windows = SnpWindows{.size = parse_snps(text)}; },
               .excludes = {{"regions"}}});
  options.add({.name = "step-snps",
               .placeholder = "N",
               .help = "SNPs from one window to the next (default: the window)",
               .set = [&](Text text) { get<SnpWindows>(windows).step = parse_snps(text); },
               .needs = "window-snps"});
  options.add({.name = "varying-snps",
               .kind = Kind::flag,
               .help = "Count only the SNPs that vary among the chosen samples",
               .set = [&](Text) { get<SnpWindows>(windows).varying = true; },
               .needs = "window-snps"});
  options.add({.name = "regions",
               .placeholder = "FILE",
               .help = "A row per BED line, GFF or GTF gene, or line of a CATE gene list",
               .set = [&](Text path) {
                 windows = RegionWindows{.path = path, .feature = ""};
                 job.files_read.push_back(path);
               }});
  options.add({.name = "feature",
               .placeholder = "TYPE",
               .help = "Only these pieces of each gene, such as CDS or exon",
               .set = [&](Text text) { get<RegionWindows>(windows).feature = text; },
               .needs = "regions"});
  add_region_option(options, region);
}

void add_region_option(OptionSet& options, std::string& region) {
  options.add({.name = "region",
               .placeholder = "CHR:START-END",
               .help = "Only this span, through the index if there is one",
               .set = [&](Text text) { region = text; }});
}

void add_population_table_options(OptionSet& options, JobOptions& job, std::string& table,
                                  std::string& column, const std::string& help) {
  options.begin_group("Populations");
  options.add({.name = "pops", .placeholder = "FILE", .help = help, .set = [&](Text path) {
                 table = path;
                 job.files_read.push_back(path);
               }});
  options.add({.name = "pop-column",
               .placeholder = "NAME|N",
               .help = "The column that holds the population (default: 2)",
               .set = [&](Text text) { column = text; },
               .needs = "pops"});
}

void add_population_options(OptionSet& options, JobOptions& job, std::string& table,
                            std::string& column, std::vector<std::string>& only) {
  add_population_table_options(options, job, table, column,
                               "A table of samples and their populations (default: one for all)");
  options.add({.name = "only",
               .kind = Kind::list,
               .placeholder = "A,B",
               .help = "Only these populations",
               .set = [&](Text name) { only.push_back(name); },
               .needs = "pops"});
}

void add_callable_option(OptionSet& options, JobOptions& job, Callable& callable, std::string& bed,
                         const std::string& meaning) {
  options.add({.name = "callable",
               .placeholder = "WHICH",
               .help = meaning + ": auto (default), all, listed or FILE.bed",
               .set = [&](Text text) {
                 const std::string keyword = keyword_or_file(text, {"auto", "all", "listed"});
                 if (keyword == "auto") {
                   callable = Callable::automatic;
                 } else if (keyword == "all") {
                   callable = Callable::all;
                 } else if (keyword == "listed") {
                   callable = Callable::listed;
                 } else {
                   callable = Callable::bed;
                   bed = text;
                   job.files_read.push_back(text);
                 }
               }});
}

void add_ancestral_option(OptionSet& options, JobOptions& job, Ancestral& ancestral,
                          std::string& source) {
  options.add(
      {.name = "ancestral",
       .placeholder = "SOURCE",
       .help = "info (the AA field; default), ref, FILE.fa or pop:NAME",
       .set = [&](Text text) {
         constexpr std::string_view kPrefix = "pop:";
         if (text::lower(text).starts_with(kPrefix)) {
           ancestral = Ancestral::population;
           source = text.substr(kPrefix.size());
           if (source.empty()) throw UsageError("'pop:' lacks the name of a population.");
           return;
         }
         const std::string keyword = keyword_or_file(text, {"info", "ref"});
         if (keyword.empty()) {
           ancestral = Ancestral::fasta;
           source = text;
           job.files_read.insert(job.files_read.end(), {text, text + ".fai", text + ".gzi"});
         } else {
           ancestral = keyword == "info" ? Ancestral::info : Ancestral::ref;
         }
       }});
}

void add_iupac_option(OptionSet& options, bool& heterozygotes) {
  options.add({.name = "iupac",
               .placeholder = "missing|het",
               .help = "In alignments, R and the like are missing (default) or heterozygous",
               .set = [&](Text text) {
                 heterozygotes = parse_choice(text, {"missing", "het"}) == "het";
               }});
}

void add_annotation_options(OptionSet& options, JobOptions& job, std::string& genes,
                            std::string& reference, int& code, const std::string& needs) {
  options.add({.name = "genes",
               .placeholder = "FILE",
               .help = "GFF3 or GTF; a gene is its longest coding sequence",
               .set =
                   [&](Text path) {
                     genes = path;
                     job.files_read.push_back(path);
                   },
               .needs = needs});
  options.add(
      {.name = "reference",
       .placeholder = "FILE",
       .help = "The genome that the variants were called against, as FASTA",
       .set =
           [&](Text path) {
             reference = path;
             job.files_read.insert(job.files_read.end(), {path, path + ".fai", path + ".gzi"});
           },
       .needs = needs});
  options.add({.name = "code",
               .placeholder = "N",
               .help = "The NCBI genetic code (default: 1, the standard one)",
               .set = [&](Text text) { code = static_cast<int>(parse_count(text, 1, 33)); },
               .needs = needs});
}

void add_site_class_options(OptionSet& options, JobOptions& job, SiteClass& sites) {
  options.begin_group("Coding sites");
  options.add({.name = "site-class",
               .placeholder = "0fold|4fold",
               .help = "Only bases at which every change, or none, alters the amino acid",
               .set = [&](const std::string& text) {
                 const bool zero = parse_choice(text, {"0fold", "4fold"}) == "0fold";
                 sites.degeneracy = zero ? Degeneracy::zerofold : Degeneracy::fourfold;
               }});
  OptionSet annotation;
  add_annotation_options(annotation, job, sites.genes, sites.reference, sites.code, "site-class");
  for (Option option : annotation.all()) {
    if (option.name == "genes") {
      option.needs.clear();
      option.help = "GFF3 or GTF, for --site-class; or those or BED, for --candidates";
    }
    options.add(std::move(option));
  }
}

void add_filter_options(OptionSet& options, Filters& filters) {
  options.begin_group("Filters");
  options.add({.name = "biallelic",
               .kind = Kind::flag,
               .help = "Skip sites at which more than two bases are called",
               .set = [&](Text) { filters.biallelic = true; }});
  options.add({.name = "keep-filtered",
               .kind = Kind::flag,
               .help = "Use records whatever their FILTER, and calls whatever their FT",
               .set = [&](Text) { filters.keep_filtered = true; }});
  options.add({.name = "min-depth",
               .placeholder = "N",
               .help = "Calls with a lower DP are missing",
               .set = [&](Text text) { filters.min_depth = parse_threshold(text); }});
  options.add({.name = "max-depth",
               .placeholder = "N",
               .help = "Calls with a higher DP are missing",
               .set = [&](Text text) { filters.max_depth = parse_threshold(text, 1); }});
  options.add({.name = "min-gq",
               .placeholder = "N",
               .help = "Calls with a lower GQ are missing",
               .set = [&](Text text) { filters.min_gq = parse_threshold(text); }});
  options.add({.name = "max-missing",
               .placeholder = "F",
               .help = "Skip sites at which a larger share of the calls is missing",
               .set = [&](Text text) { filters.max_missing = parse_fraction(text); }});
  options.add({.name = "min-maf",
               .placeholder = "F",
               .help = "Skip SNPs with a lower minor allele frequency; this biases most results",
               .set = [&](Text text) { filters.min_maf = parse_fraction(text); }});

  options.begin_group("Reading the calls");
  options.add({.name = "keep-zero-depth",
               .kind = Kind::flag,
               .help = "Trust the calls of gVCF blocks that have no reads",
               .set = [&](Text) { filters.keep_zero_depth = true; }});
  options.add({.name = "haploid",
               .kind = Kind::flag,
               .help = "A homozygote is one copy, and a heterozygote is missing",
               .set = [&](Text) { filters.haploid = true; }});
  options.add({.name = "missing-as-ref",
               .kind = Kind::flag,
               .help = "A missing call is homozygous REF",
               .set = [&](Text) { filters.missing_as_ref = true; }});
}

void add_output_options(OptionSet& options, JobOptions& job) {
  options.begin_group("Output");
  options.add(
      {.name = "output",
       .letter = 'o',
       .placeholder = "FILE",
       .help = "It appears only when complete; .gz compresses it (default: standard output)",
       .set = [&](Text path) { job.output = path; }});
  add_quiet_option(options, job);
}

void add_table_argument(OptionSet& options, JobOptions& job, std::string help, std::string& table) {
  options.add({.name = "table",
               .kind = Kind::arguments,
               .placeholder = "TABLE",
               .help = std::move(help),
               .set =
                   [&job, &table](Text path) {
                     if (!table.empty()) {
                       throw UsageError(fmt::format(
                           "Give one table, and not both '{}' and '{}'. Join them first, or check "
                           "that each option has its value.",
                           table, path));
                     }
                     job.files_read.push_back(table = path);
                   },
               .repeats = false});
}

void add_quiet_option(OptionSet& options, JobOptions& job) {
  options.add({.name = "quiet",
               .kind = Kind::flag,
               .letter = 'q',
               .help = "No progress, notices or summary; errors are still printed",
               .set = [&](Text) { job.quiet = true; }});
}

void add_seed_option(OptionSet& options, std::uint64_t& seed, const std::string& needs) {
  options.add({.name = "seed",
               .placeholder = "N",
               .help = "The same seed gives the same table (default: 1)",
               .set =
                   [&](Text text) {
                     const auto value = text::to_number<std::uint64_t>(text);
                     if (!value)
                       throw UsageError("'" + text + "' is not a whole number from 0 to 2^64 - 1.");
                     seed = *value;
                   },
               .needs = needs});
}

void add_back_end_options(OptionSet& options, RunOptions& run) {
  options.begin_group("Speed (the result stays the same)");
  options.add({.name = "backend",
               .placeholder = "auto|cpu|cuda",
               .help = "auto (default) adds a GPU if the input is large enough",
               .set = [&](Text text) {
                 run.backend = parse_enumerator<Backend>(text, {"auto", "cpu", "cuda"});
               }});
  options.add({.name = "devices",
               .kind = Kind::list,
               .placeholder = "0,1|all",
               .help = "The GPUs to share the work among (default: the first)",
               .set = [&](Text text) {
                 if (text::lower(text) == "all") {
                   run.all_devices = true;
                 } else {
                   run.devices.push_back(static_cast<unsigned>(parse_count(text, 0, kLastDevice)));
                 }
               }});
  options.add({.name = "threads",
               .placeholder = "N",
               .help = "Threads to work on (default: one for each core)",
               .set = [&](Text text) {
                 run.threads = static_cast<unsigned>(parse_count(text, 1, kMostThreads));
               }});
}

void add_run_options(OptionSet& options, RunOptions& run) {
  add_back_end_options(options, run);
  options.add({.name = "chunk-size",
               .placeholder = "BYTES",
               .help = "Input in one unit of work, such as 4MB (default: by the input)",
               .set = [&](Text text) { run.chunk_bytes = parse_bytes(text); }});
}

}  // namespace windrow::cli
