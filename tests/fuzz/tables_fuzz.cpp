// Population tables, regions, masks and alignments. The first byte chooses the reader.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "io/callable_mask.hpp"
#include "io/fasta.hpp"
#include "io/populations.hpp"
#include "io/regions.hpp"
#include "io/text_file.hpp"
#include "windrow/error.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

void check(bool promise) {
  if (!promise) std::abort();
}

void check_name(const std::string& name) {
  check(!name.empty() && std::none_of(name.begin(), name.end(), text::is_control));
}

void check_region(const Region& region) {
  check_name(region.name);
  check(!region.contig.empty() && !region.pieces.empty());
  std::int64_t covered = 0;
  for (const Interval piece : region.pieces) {
    check(piece.first > covered && piece.last <= limits::kPosition);
    check(piece.length() > 0 || region.pieces.size() == 1);
    covered = piece.last;
  }
}

void read_table(TextFile& file, const std::string& column) {
  const std::vector<std::string> samples = {"s1", "s2", "s 3", "4"};
  for (const Membership& member : read_populations(file, column, samples)) {
    check_name(member.population);
  }
}

void read_features(TextFile& file, const std::string& feature) {
  for (const Region& region : read_regions(file, feature)) check_region(region);
}

void read_mask(TextFile& file) {
  for (const auto& [contig, bases] : read_callable_mask(file)) {
    std::int64_t total = 0;
    for (const Interval interval : bases.intervals()) total += interval.length();
    check(total > 0 && bases.count({1, limits::kPosition}) == total);
  }
}

void read_alignment(std::string_view text) {
  const Alignment alignment = parse_alignment(text, "input");
  for (const std::string& sequence : alignment.sequences) {
    check(sequence.size() == alignment.sequences.front().size());
    check(sequence.find_first_not_of("ACGTRYSWKMBDHVN-?") == std::string::npos);
  }
}

void read(std::uint8_t reader, std::string_view text) {
  TextFile file(text, "input");
  switch (reader % 9) {
    case 0:
      return read_table(file, "");
    case 1:
      return read_table(file, "pop");
    case 2:
      return read_table(file, "3");
    case 3:
      return read_features(file, "");
    case 4:
      return read_features(file, "CDS");
    case 5:
      return read_features(file, "exon");
    case 6:
      return read_mask(file);
    case 7:
      return read_alignment(text);
    default:
      return check_region(parse_region(text, std::vector<std::string>{"a:1"}));
  }
}

}  // namespace
}  // namespace windrow

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    windrow::read(data[0], {reinterpret_cast<const char*>(data + 1), size - 1});
  } catch (const windrow::Error&) {
    return 0;
  }
  return 0;
}
