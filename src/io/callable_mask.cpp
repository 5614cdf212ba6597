#include "io/callable_mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/coordinates.hpp"
#include "io/region_lines.hpp"
#include "windrow/error.hpp"

namespace windrow {
namespace {

/// GATK's CallableLoci and mosdepth list every base, and name its state in the fourth column.
bool is_uncallable_state(std::string_view name) {
  constexpr std::array<std::string_view, 6> kStates = {"NO_COVERAGE",          "LOW_COVERAGE",
                                                       "EXCESSIVE_COVERAGE",   "HIGH_COVERAGE",
                                                       "POOR_MAPPING_QUALITY", "REF_N"};
  return std::find(kStates.begin(), kStates.end(), name) != kStates.end();
}

}  // namespace

BaseSet::BaseSet(std::vector<Interval> intervals) : intervals_(unite(std::move(intervals))) {
  bases_before_.reserve(intervals_.size());
  std::int64_t bases = 0;
  for (const Interval interval : intervals_) {
    bases_before_.push_back(bases);
    bases += interval.length();
  }
}

std::int64_t BaseSet::count(Interval span) const {
  const auto bases_up_to = [&](std::int64_t position) -> std::int64_t {
    const auto after = std::partition_point(intervals_.begin(), intervals_.end(),
                                            [&](Interval i) { return i.first <= position; });
    if (after == intervals_.begin()) return 0;
    const auto at = static_cast<std::size_t>(after - intervals_.begin()) - 1;
    return bases_before_[at] + std::min(position, intervals_[at].last) - intervals_[at].first + 1;
  };
  return span.last < span.first ? 0 : bases_up_to(span.last) - bases_up_to(span.first - 1);
}

CallableMask read_callable_mask(TextFile& file) {
  RegionLines line(file);
  if (line.format() != RegionFormat::bed) {
    file.fail("a mask must be BED, and this line is not. Give contig, start and end.");
  }
  std::map<std::string, std::vector<Interval>, std::less<>> intervals;
  auto contig = intervals.end();
  do {
    const Interval span = line.bed_span();
    if (is_uncallable_state(line[3])) {
      file.fail(fmt::format(
          "these bases are marked {}, but every line of a mask counts as callable. Keep only the "
          "lines that are, as with grep -w CALLABLE, or only the first three columns.",
          line[3]));
    }
    if (span.length() == 0) continue;
    if (contig == intervals.end() || contig->first != line[0]) {
      contig = intervals.try_emplace(std::string(line[0])).first;
    }
    contig->second.push_back(span);
  } while (line.advance());

  if (intervals.empty()) {
    throw Error(fmt::format(
        "{}: the mask covers no base. In BED, position 100 alone has start 99 and end 100.",
        file.path()));
  }
  CallableMask mask;
  for (auto& [name, spans] : intervals) mask.emplace(name, BaseSet(std::move(spans)));
  return mask;
}

CallableMask read_callable_mask(const std::string& path) {
  TextFile file(path);
  return read_callable_mask(file);
}

}  // namespace windrow
