#include "records.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <utility>

#include "support/compression.hpp"
#include "support/text.hpp"
#include "support/vcf.hpp"

namespace windrow::reference {
namespace {

using test::split;
using test::Strings;
using enum test::VcfColumn;

char upper(char letter) {
  return static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
}

std::size_t index_of(const Strings& names, const std::string& name) {
  return static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
}

/// The value of `key` in a list of key=value.
std::optional<std::string> value_of(const Strings& pairs, const std::string& key) {
  for (const std::string& pair : pairs) {
    if (pair.starts_with(key + "=")) return pair.substr(key.size() + 1);
  }
  return std::nullopt;
}

/// A sample's number under the first of `wanted` that FORMAT has.
std::optional<double> format_number(const Strings& keys, const Strings& values,
                                    const Strings& wanted) {
  for (const std::string& key : wanted) {
    const std::size_t at = index_of(keys, key);
    if (at == keys.size()) continue;
    if (at >= values.size() || values[at] == ".") break;
    return std::stod(values[at]);
  }
  return std::nullopt;
}

bool fails(const Filters& filters, const Strings& keys, const Strings& values) {
  const auto below = [&](std::uint32_t least, const char* key, const char* other_key) {
    return least > 0 && format_number(keys, values, {key, other_key}).value_or(least) < least;
  };
  return below(filters.min_depth, "MIN_DP", "DP") || below(filters.min_gq, "GQ", "RGQ");
}

Call parse_call(const std::string& genotype, const Strings& alleles) {
  Call call;
  for (const std::string& copy : split(genotype, "/|")) {
    if (!copy.empty()) call += copy == "." ? '.' : base_or_missing(alleles.at(std::stoul(copy)));
  }
  return call;
}

/// `columns` gives the column of each sample of the run.
Record parse_record(const Strings& fields, const std::vector<std::size_t>& columns,
                    const Filters& filters) {
  Record record;
  record.contig = fields[kChrom];
  record.first = record.last = std::stoll(fields[kPos]);

  const Strings alleles = split(fields[kRef] + "," + fields[kAlt], ",");
  const Strings keys = split(fields[kFormat], ":");
  record.is_snp = std::any_of(alleles.begin() + 1, alleles.end(),
                              [](const std::string& alt) { return base_or_missing(alt) != '.'; });
  const bool invariant = std::all_of(
      alleles.begin() + 1, alleles.end(),
      [](const std::string& alt) { return alt == "." || alt == "<NON_REF>" || alt == "<*>"; });
  const bool passes = filters.keep_filtered || fields[kFilter] == "PASS" || fields[kFilter] == ".";
  record.is_site = fields[kRef].size() == 1 && (record.is_snp || invariant) && passes &&
                   keys[0] == "GT" && record.first > 0;
  record.is_invariant = invariant;
  const Strings info = split(fields[kInfo], ";");
  if (invariant) record.last = std::stoll(value_of(info, "END").value_or(fields[kPos]));
  if (!record.is_site) return record;

  record.ref = upper(fields[kRef][0]);
  record.ancestral = base_or_missing(split(value_of(info, "AA").value_or(""), "|")[0]);
  const std::int64_t end = std::exchange(record.last, record.first);

  for (const std::size_t column : columns) {
    const Strings values = split(column < fields.size() ? fields[column] : ".", ":");
    Call call = parse_call(values[0], alleles);
    const Call no_call(call.size(), '.');
    if (call != no_call && fails(filters, keys, values)) {
      record.masked.push_back(record.calls.size());
      call = no_call;
    }
    const auto length = invariant ? format_number(keys, values, {"LEN"}) : std::nullopt;
    record.calls.push_back(call);
    record.call_lasts.push_back(length ? record.first + static_cast<std::int64_t>(*length) - 1
                                       : end);
    record.last = std::max(record.last, record.call_lasts.back());
  }
  return record;
}

void add_vcf(const std::string& text, const Filters& filters, Input& input) {
  std::vector<std::size_t> columns;
  for (const std::string& line : test::lines_of(text)) {
    if (line.starts_with("##contig=")) {
      const Strings pairs = split(line, "<,>");
      const auto name = value_of(pairs, "ID");
      const auto length = value_of(pairs, "length");
      if (name && length) input.contig_lengths.emplace(*name, std::stoll(*length));
    } else if (line.starts_with("#CHROM")) {
      const Strings names = split(line, "\t");
      if (input.samples.empty()) input.samples.assign(names.begin() + kCalls, names.end());
      for (const std::string& sample : input.samples) columns.push_back(index_of(names, sample));
    } else if (!line.starts_with('#')) {
      input.records.push_back(parse_record(split(line, "\t"), columns, filters));
    }
  }
}

Call alignment_call(char letter, bool diploid) {
  static const std::map<char, Call> kHeterozygotes = {{'R', "AG"}, {'Y', "CT"}, {'S', "CG"},
                                                      {'W', "AT"}, {'K', "GT"}, {'M', "AC"}};
  if (diploid && kHeterozygotes.contains(letter)) return kHeterozygotes.at(letter);
  Call call(diploid ? 2 : 1, base_or_missing(std::string(1, letter == 'U' ? 'T' : letter)));
  return call;
}

void add_alignment(const std::string& path, bool diploid, Input& input) {
  const auto sequences = read_fasta(path);
  const std::map<std::string, std::string> by_name(sequences.begin(), sequences.end());
  if (input.samples.empty()) {
    for (const auto& sequence : sequences) input.samples.push_back(sequence.first);
  }
  const std::string contig = std::filesystem::path(path).stem();
  const std::string& first_sequence = sequences.front().second;
  input.is_alignment = true;
  input.contig_lengths[contig] = std::ssize(first_sequence);

  for (std::size_t column = 0; column < first_sequence.size(); ++column) {
    Record& record = input.records.emplace_back();
    record.contig = contig;
    record.first = record.last = static_cast<std::int64_t>(column) + 1;
    record.is_site = true;
    record.ref = alignment_call(first_sequence[column], false)[0];
    for (const std::string& sample : input.samples) {
      record.calls.push_back(alignment_call(by_name.at(sample)[column], diploid));
      record.call_lasts.push_back(record.last);
    }
    std::string bases = test::join(record.calls, "");
    std::erase(bases, '.');
    record.is_snp = !bases.empty() && bases.find_first_not_of(bases[0]) != std::string::npos;
  }
}

}  // namespace

char base_or_missing(std::string_view allele) {
  const char letter = allele.size() == 1 ? upper(allele[0]) : '.';
  return letter == 'A' || letter == 'C' || letter == 'G' || letter == 'T' ? letter : '.';
}

std::vector<std::pair<std::string, std::string>> read_fasta(const std::string& path) {
  std::vector<std::pair<std::string, std::string>> sequences;
  for (const std::string& line : test::lines_of(test::read_inflated(path))) {
    if (line.starts_with('>')) {
      sequences.emplace_back(split(line.substr(1), " \t")[0], "");
      continue;
    }
    for (const char letter : line) {
      if (letter != ' ') sequences.back().second += upper(letter);
    }
  }
  return sequences;
}

Input read_input(const ScanRequest& request) {
  Input input;
  for (const std::string& path : request.inputs) {
    const std::string text = test::read_inflated(path);
    if (text.starts_with('>')) {
      add_alignment(path, request.iupac_heterozygotes, input);
    } else {
      add_vcf(text, request.filters, input);
    }
  }
  return input;
}

}  // namespace windrow::reference
