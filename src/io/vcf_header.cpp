#include "io/vcf_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "core/data_error.hpp"
#include "core/text.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

std::string_view trimmed(std::string_view text, std::string_view junk) {
  text.remove_prefix(std::min(text.find_first_not_of(junk), text.size()));
  return text.substr(0, text.find_last_not_of(junk) + 1);
}

/// Takes the text up to the next comma outside quotes.
std::string_view take_entry(std::string_view& rest) {
  bool quoted = false;
  std::size_t at = 0;
  for (; at < rest.size() && (quoted || rest[at] != ','); ++at) {
    if (rest[at] == '"') quoted = !quoted;
    if (quoted && rest[at] == '\\') ++at;
  }
  const std::string_view entry = rest.substr(0, at);
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return trimmed(entry, " ");
}

void parse_contig(std::string_view entries, Header& header) {
  std::string_view name;
  std::int64_t length = 0;
  while (!entries.empty()) {
    const std::string_view entry = take_entry(entries);
    if (entry.starts_with("ID=")) name = trimmed(entry.substr(3), "\"");
    if (entry.starts_with("length=")) {
      const std::string_view digits = trimmed(entry.substr(7), "\"");
      length = std::max<std::int64_t>(text::to_number<std::int64_t>(digits).value_or(0), 0);
    }
  }
  if (!name.empty()) header.contig_lengths.emplace(name, std::min(length, limits::kPosition));
}

void parse_samples(std::string_view line, Header& header) {
  constexpr std::size_t kFixedColumns = 9;
  const auto columns = static_cast<std::size_t>(std::count(line.begin(), line.end(), '\t')) + 1;
  if (line.substr(0, line.find("FORMAT")).find(' ') != std::string_view::npos || columns == 1) {
    throw DataError(
        "the columns of the #CHROM line are not separated by tabs. Save the file "
        "tab-separated.");
  }
  if (columns <= kFixedColumns) {
    throw DataError(
        "the file has no samples, so no genotypes to count. Use a file with FORMAT and "
        "sample columns, not a sites-only one.");
  }
  if (columns - kFixedColumns > limits::kSamples) {
    throw DataError(
        fmt::format("the file has {} samples, above the limit of {}. Split it by sample.",
                    columns - kFixedColumns, limits::kSamples));
  }
  std::unordered_set<std::string_view> seen;
  seen.reserve(columns);
  for (std::size_t column = 1; column <= columns; ++column) {
    const std::string_view name = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(name.size() + 1, line.size()));
    if (column == kFixedColumns && name != "FORMAT") {
      throw DataError(
          "the ninth column of the #CHROM line is not FORMAT. Restore the standard "
          "columns.");
    }
    if (column <= kFixedColumns) continue;
    if (name.empty()) {
      throw DataError(fmt::format("column {} has no sample name. Name it or remove it.", column));
    }
    if (!seen.insert(name).second) {
      throw DataError(
          fmt::format("duplicate sample '{}': it appears twice in the header. Rename "
                      "or remove one, for example with bcftools reheader.",
                      name));
    }
    header.samples.emplace_back(name);
  }
}

}  // namespace

bool parse_vcf_header_line(std::string_view line, Header& header) {
  line = line.substr(0, line.find_last_not_of("\t\r ") + 1);
  if (line.find("\r#") != std::string_view::npos) {
    throw DataError("lines end in a carriage return alone. Convert them with: tr '\\r' '\\n'");
  }
  if (line.starts_with("#CHROM")) {
    parse_samples(line, header);
    return true;
  }
  constexpr std::string_view kContig = "##contig=<";
  if (line.starts_with(kContig) && line.ends_with('>')) {
    parse_contig(line.substr(kContig.size(), line.size() - kContig.size() - 1), header);
  } else if (line.starts_with("##INFO=<ID=MULTIALLELIC,")) {
    header.marks_stacked = true;
  } else if (line.starts_with("##FORMAT=<ID=LEN,")) {
    header.declares_len = true;
  } else if (line.starts_with("\"#")) {
    throw DataError(
        "a header line is in quotes, as a spreadsheet saves it. Use the original file.");
  } else if (!line.empty() && !line.starts_with('#')) {
    throw DataError(
        "a record comes before the #CHROM header line, which names the samples. "
        "Restore the header.");
  }
  return false;
}

}  // namespace windrow
