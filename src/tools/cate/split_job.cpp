// -svcf: a VCF by chromosome (CHR), or as an indexed folder (CTSPLIT).

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <unordered_map>

#include "core/suggest.hpp"
#include "core/text.hpp"
#include "tools/cate/jobs.hpp"
#include "tools/cate/source.hpp"
#include "tools/cate/staging.hpp"
#include "tools/cate/tables.hpp"
#include "tools/cate/vcf_lines.hpp"
#include "windrow/output.hpp"

namespace windrow::cate {
namespace {

using Path = std::filesystem::path;

/// `bcftools sort` needs lines of the header that many files lack, those of CHR mode among them.
constexpr std::string_view kSortRemedy =
    "Sort the file: (zgrep '^#' FILE; zgrep -v '^#' FILE | LC_ALL=C sort -s -k1,1 -k2,2n) > "
    "sorted.vcf";

struct Chromosome {
  std::string name;
  std::uint64_t records = 0;
  std::vector<std::uint64_t> called;  ///< By sample.
};

std::string summarise_calls(const std::vector<std::string>& samples,
                            const std::vector<Chromosome>& chromosomes) {
  std::string table = "Individual_ID";
  for (const Chromosome& chromosome : chromosomes) table += '\t' + chromosome.name;
  table += '\n';
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    table += samples[sample];
    for (const Chromosome& chromosome : chromosomes) {
      append_real(
          table,
          static_cast<double>(chromosome.called[sample]) / static_cast<double>(chromosome.records),
          "NA");
    }
    table += "\t\n";
  }
  return table;
}

void split_by_chromosome(Context& context, const std::string& path) {
  const Parameters& parameters = context.parameters;
  const auto ref_size = static_cast<std::size_t>(parameters.number("Reference allele count", 1));
  const auto alt_size = static_cast<std::size_t>(parameters.number("Alternate allele count", 1));
  const bool summarise = parameters.word("CHR individual summary") == "yes";
  VcfLines vcf(path, context.filters, context.tally);
  std::vector<std::size_t> everyone(vcf.samples().size());
  std::iota(everyone.begin(), everyone.end(), 0);
  Staging staging(context, stem_of(path));
  std::vector<Chromosome> chromosomes;
  std::set<std::string> seen;
  std::unique_ptr<OutputFile> file;
  for (std::string text; vcf.advance(); text.clear()) {
    if (vcf.genotypes().empty() || vcf.ref().size() != ref_size || vcf.alt().size() != alt_size)
      continue;
    if (!file || vcf.chromosome() != chromosomes.back().name) {
      if (file) file->commit();
      const std::string name = file_name(vcf.chromosome());
      if (!seen.insert(name).second) {
        vcf.file().fail(fmt::format("chromosome {} appears again. {}",
                                    text::quote(vcf.chromosome()), kSortRemedy));
      }
      file = std::make_unique<OutputFile>(staging.add(name + ".vcf"));
      chromosomes.push_back({std::string(vcf.chromosome()), 0,
                             std::vector<std::uint64_t>(summarise ? everyone.size() : 0)});
      vcf.append_header(everyone, text);
    }
    Chromosome& chromosome = chromosomes.back();
    ++chromosome.records;
    for (std::size_t sample = 0; sample < chromosome.called.size(); ++sample) {
      const std::string_view call = vcf.genotypes()[sample];
      chromosome.called[sample] +=
          static_cast<unsigned>(std::count(call.begin(), call.end(), '.') == 0);
    }
    vcf.append_record(everyone, text);
    file->write(text);
  }
  if (!file) {
    throw Error(fmt::format(
        "{}: no record has GT, a REF of {} letters and an ALT of {}. Check \"Reference allele "
        "count\", \"Alternate allele count\" and any filters.",
        path, ref_size, alt_size));
  }
  file->commit();
  if (summarise) {
    write_file(staging.add(stem_of(path) + ".summary"),
               summarise_calls(vcf.samples(), chromosomes));
  }
  staging.publish_files();
}

/// "MAF frequency" and "Frequency logic".
class FrequencyFilter {
 public:
  explicit FrequencyFilter(const Parameters& parameters)
      : logic_(parameters.text("Frequency logic")) {
    if (const std::string& share = parameters.text("MAF frequency"); !share.empty())
      share_ = text::to_number<double>(share).value_or(-1);
    if (!(share_ >= 0 && share_ <= 1)) {
      parameters.refuse("MAF frequency", "a number from 0 to 1, such as 0.05");
    }
    if (logic_ != "=" && logic_ != ">" && logic_ != "<" && logic_ != ">=" && logic_ != "<=") {
      parameters.refuse("Frequency logic", "one of =, >, <, >= and <=");
    }
  }

  [[nodiscard]] bool keeps(std::size_t minor, std::size_t copies) const {
    // 100 * 0.29 is a hair below 29.
    const auto bound = static_cast<std::size_t>(static_cast<double>(copies) * share_ + 1e-7);
    return logic_.find(minor < bound ? '<' : minor > bound ? '>' : '=') != std::string::npos;
  }

 private:
  std::string logic_;
  double share_ = 0;
};

/// A population's subfolder, and the segment that is being filled.
struct Subfolder {
  std::vector<std::size_t> samples;
  std::string text;
  Interval span;
  std::int64_t records = 0;  ///< In `text`.
};

std::map<std::string, Subfolder> plan_subfolders(Context& context, const VcfLines& vcf) {
  const Parameters& parameters = context.parameters;
  const auto column = [&](std::string_view key) {
    return static_cast<std::size_t>(parameters.number(key, 1) - 1);
  };
  const std::size_t sample_column = column("Sample_ID Column number");
  const std::size_t population_column = column("Population_ID Column number");
  const std::vector<TableRow> rows = read_sample_table(context, "Population file path");
  const std::string& table = parameters.text("Population file path");
  std::unordered_map<std::string_view, std::set<std::string>> populations_of;
  for (const TableRow& row : rows) {
    if (row[population_column].empty()) continue;
    populations_of[row[sample_column]].insert(file_name(row[population_column]));
  }
  std::map<std::string, Subfolder> subfolders;
  std::vector<std::string> unlisted;
  for (std::size_t sample = 0; sample < vcf.samples().size(); ++sample) {
    const std::set<std::string>& populations = populations_of[vcf.samples()[sample]];
    if (populations.empty()) unlisted.push_back(vcf.samples()[sample]);
    for (const std::string& name : populations) subfolders[name].samples.push_back(sample);
  }
  if (subfolders.empty()) {
    throw Error(fmt::format(
        "{}: no row has a sample of {} ({}) in column {} and a population in column {}. Check the "
        "two column numbers.",
        table, vcf.file().path(), list_some(unlisted), sample_column + 1, population_column + 1));
  }
  if (!unlisted.empty()) {
    context.notices.say(
        fmt::format("{} samples of {} have no population in {} and are left out: {}.",
                    unlisted.size(), vcf.file().path(), table, list_some(unlisted)));
  }
  return subfolders;
}

/// Whether every call of `samples` is complete, and their minor allele passes the filter.
bool population_keeps(const VcfLines& vcf, const std::vector<std::size_t>& samples,
                      const FrequencyFilter& filter) {
  std::array<std::size_t, 2> copies{};
  for (const std::size_t sample : samples) {
    char previous = '/';
    for (const char c : vcf.genotypes()[sample]) {
      if (c == '.') return false;
      if ((c == '0' || c == '1') && !text::is_digit(previous)) {
        ++copies[c - '0'];
      } else if (c != '/' && c != '|') {
        vcf.file().fail(fmt::format(
            "sample '{}' has the call {}, which is not a genotype of REF and one ALT. Correct it.",
            vcf.samples()[sample], text::quote(vcf.genotypes()[sample])));
      }
      previous = c;
    }
  }
  return filter.keeps(std::min(copies[0], copies[1]), copies[0] + copies[1]);
}

void split_into_segments(Context& context, const std::string& path) {
  const std::int64_t most_records = context.parameters.number("SNP count per file", 1);
  const FrequencyFilter filter(context.parameters);
  VcfLines vcf(path, context.filters, context.tally);
  std::map<std::string, Subfolder> subfolders = plan_subfolders(context, vcf);
  Staging staging(context, stem_of(path));
  std::string chromosome;
  const auto flush = [&](const std::string& name, Subfolder& subfolder) {
    write_file(staging.add(Path(name) / segment_name(chromosome, name, subfolder.span)),
               subfolder.text);
    subfolder.text.clear();
    subfolder.records = 0;
  };
  for (std::int64_t previous = 0; vcf.advance(); previous = vcf.position()) {
    if (chromosome.empty()) chromosome = vcf.chromosome();
    if (vcf.chromosome() != chromosome) {
      vcf.file().fail(
          "a second chromosome begins. Choose one with --contigs, or split the file in CHR mode "
          "first.");
    }
    if (vcf.position() < previous) {
      vcf.file().fail(fmt::format("the positions are not sorted. {}", kSortRemedy));
    }
    if (vcf.genotypes().empty() || vcf.ref().size() != 1 || vcf.alt().size() != 1) continue;
    for (auto& entry : subfolders) {
      Subfolder& subfolder = entry.second;
      if (!population_keeps(vcf, subfolder.samples, filter)) continue;
      // The records of one position stay together.
      if (subfolder.records >= most_records && vcf.position() > subfolder.span.last)
        flush(entry.first, subfolder);
      if (subfolder.records++ == 0) {
        subfolder.span.first = vcf.position();
        vcf.append_header(subfolder.samples, subfolder.text);
      }
      subfolder.span.last = vcf.position();
      vcf.append_record(subfolder.samples, subfolder.text);
    }
  }
  for (auto& entry : subfolders) {
    if (entry.second.records > 0) {
      flush(entry.first, entry.second);
    } else {
      context.notices.say(fmt::format("{}: population {} keeps no record.", path, entry.first));
    }
  }
  if (staging.empty()) {
    throw Error(fmt::format(
        "{}: no record is a fully called SNP that passes \"MAF frequency\" and \"Frequency "
        "logic\". Check both, and any filters.",
        path));
  }
  staging.publish_subfolders(chromosome);
}

std::set<std::string> chromosomes_in(const std::string& path) {
  std::set<std::string> names;
  TextFile file(path);
  while (auto line = file.next_line()) {
    if (!text::trim(*line).empty() && !line->starts_with('#'))
      names.emplace(text::take_until(*line, '\t'));
  }
  return names;
}

/// Checks the filters against all files before any is split, and drops those that they leave empty.
void drop_files_left_out(Context& context, std::vector<std::string>& paths) {
  RunFilters& filters = context.filters;
  const auto samples = filters.read_lists(paths, context.notices);
  std::set<std::string> contigs;
  std::vector<std::string> kept;
  std::vector<std::string> emptied;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    bool is_left = filters.subset_of(samples[i]).has_value();
    if (const Exclusions* excluded = filters.excluded()) {
      std::set<std::string> own = chromosomes_in(paths[i]);
      is_left &=
          own.empty() || !std::all_of(own.begin(), own.end(), [excluded](const std::string& name) {
            return excluded->leaves_out(name);
          });
      contigs.merge(own);
    }
    (is_left ? kept : emptied).push_back(paths[i]);
  }
  if (!contigs.empty())
    filters.excluded()->compare_contigs(std::vector(contigs.begin(), contigs.end()),
                                        context.notices);
  paths = std::move(kept);
  report_emptied(emptied, paths.size(), context.notices);
}

}  // namespace

void split_vcf(Context& context) {
  const std::string mode = context.parameters.word("Split mode");
  if (mode != "chr" && mode != "ctsplit") context.parameters.refuse("Split mode", "CHR or CTSPLIT");
  const std::string& input = context.parameters.text("Input path");
  std::vector<std::string> paths;
  if (std::error_code absent; std::filesystem::is_directory(input, absent)) {
    for (const Path& path : list_folder(input)) {
      if (extension_of(path) == ".vcf") paths.push_back(path);
    }
  } else if (extension_of(input) == ".bcf") {
    throw Error(input + ": only VCF is split. The tests take BCF as their \"Input path\".");
  } else {
    paths.push_back(input);
  }
  if (paths.empty()) throw Error(input + ": no file here ends in .vcf or .vcf.gz. Check the path.");
  for (const std::string& path : paths) context.protect(path);
  drop_files_left_out(context, paths);
  for (const std::string& path : paths)
    (mode == "chr" ? split_by_chromosome : split_into_segments)(context, path);
}

}  // namespace windrow::cate
