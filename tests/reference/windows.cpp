#include "windows.hpp"

#include <algorithm>
#include <limits>

#include "support/compression.hpp"
#include "support/text.hpp"

namespace windrow::reference {
namespace {

constexpr std::int64_t kOpenEnd = std::numeric_limits<std::int64_t>::max();

std::vector<Span> base_windows(const BaseWindows& shape, const Contig& contig) {
  const std::int64_t step = shape.step_bp > 0 ? shape.step_bp : shape.size_bp;
  std::vector<Span> spans;
  for (std::int64_t first = 1; first <= contig.sites.rbegin()->first; first += step) {
    const std::int64_t last = first + shape.size_bp - 1;
    if (last < contig.sites.begin()->first) continue;
    spans.push_back({contig.name, first, std::min(last, contig.length.value_or(last))});
  }
  return spans;
}

std::vector<Span> snp_windows(const SnpWindows& shape, const Contig& contig) {
  std::vector<std::int64_t> snps;
  for (const auto& [position, site] : contig.sites) {
    if (site.is_snp) snps.push_back(position);
  }
  const auto size = static_cast<std::size_t>(shape.size);
  const auto step = shape.step > 0 ? static_cast<std::size_t>(shape.step) : size;
  std::vector<Span> spans;
  for (std::size_t first = 0; first < snps.size(); first += step) {
    spans.push_back({contig.name, snps[first], snps[std::min(first + size, snps.size()) - 1]});
    if (spans.back().last == snps.back()) break;
  }
  return spans;
}

std::vector<Span> spans_on(const Windows& kind, const Contig& contig,
                           const std::optional<Span>& region) {
  if (contig.sites.empty()) return {};
  if (const auto* shape = std::get_if<BaseWindows>(&kind)) return base_windows(*shape, contig);
  if (const auto* shape = std::get_if<SnpWindows>(&kind)) return snp_windows(*shape, contig);
  const bool end_given = region && region->last != kOpenEnd;
  return {{contig.name, 1,
           contig.length.value_or(end_given ? region->last : contig.sites.rbegin()->first)}};
}

std::vector<Window> region_windows(const std::string& path, const std::vector<Contig>& contigs) {
  std::vector<Window> windows;
  for (Span span : read_bed(path)) {
    for (const Contig& contig : contigs) {
      if (contig.name == span.contig && contig.length && span.first <= *contig.length) {
        span.last = std::min(span.last, *contig.length);
      }
    }
    windows.push_back({span, {span}});
  }
  return windows;
}

}  // namespace

std::vector<Span> read_bed(const std::string& path) {
  std::vector<Span> spans;
  for (const std::string& line : test::lines_of(test::read_inflated(path))) {
    const test::Strings fields = test::split(line + "\t", "\t");
    spans.push_back({fields[0], std::stoll(fields[1]) + 1, std::stoll(fields[2]), fields[3]});
  }
  return spans;
}

std::optional<Span> parse_span(const std::string& region) {
  if (region.empty()) return std::nullopt;
  const test::Strings parts = test::split(region + "::", ":-");
  return Span{parts[0], parts[1].empty() ? 1 : std::stoll(parts[1]),
              parts[2].empty() ? kOpenEnd : std::stoll(parts[2])};
}

std::vector<Window> windows_of(const ScanRequest& request, const std::vector<Contig>& contigs) {
  if (const auto* regions = std::get_if<RegionWindows>(&request.windows)) {
    return region_windows(regions->path, contigs);
  }
  const std::optional<Span> region = parse_span(request.region);
  std::vector<Window> windows;
  Window genome{{"genome", 1, 0}, {}};
  for (const Contig& contig : contigs) {
    for (Span span : spans_on(request.windows, contig, region)) {
      if (region) {
        span.first = std::max(span.first, region->first);
        span.last = std::min(span.last, region->last);
      }
      windows.push_back({span, {span}});
      genome.pieces.push_back(span);
      genome.label.last += span.last - span.first + 1;
    }
  }
  if (std::holds_alternative<GenomeWindow>(request.windows)) return {genome};
  return windows;
}

}  // namespace windrow::reference
