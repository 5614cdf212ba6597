#include "source/gpu/line_reports.hpp"

#include <algorithm>

#include "core/data_error.hpp"
#include "source/records/batch_builder.hpp"

namespace windrow {

IndexRange interior_of(std::span<const LineReport> reports) {
  std::size_t begin = 1;
  std::size_t end = reports.size();
  while (begin < end && reports[begin].same_place) ++begin;
  while (begin < end && reports[end - 1].same_place) --end;
  return begin + 1 < end ? IndexRange{begin, end - 1} : IndexRange{};
}

std::optional<std::vector<LaterSite>> list_later_sites(std::span<const LineReport> reports,
                                                       IndexRange interior) {
  constexpr std::int64_t kLongestRef = 1000;
  const std::size_t most = 4 * reports.size() + kLongestRef;
  std::vector<LaterSite> sites;
  std::int64_t listed_until = 0;
  for (std::size_t line = interior.begin; line < interior.end; ++line) {
    const RecordInfo& record = reports[line].record;
    if (reports[line].name_bytes > 0) listed_until = 0;
    if (record.status != RecordStatus::used || !record.has_later_sites()) continue;
    if (record.last - record.position > kLongestRef || sites.size() > most) return std::nullopt;
    std::size_t end = line + 1;
    for (std::int64_t position = std::max(record.position, listed_until) + 1;
         position <= record.last; ++position) {
      while (end < interior.end && reports[end].name_bytes == 0 &&
             reports[end].record.position <= position) {
        if (++end - line == detail::kMostLinesInPlace) return std::nullopt;
      }
      sites.push_back(
          {position, static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(end)});
    }
    listed_until = std::max(listed_until, record.last);
  }
  return sites;
}

namespace {

/// Returns false if the site is declined, or overlaps the one before.
bool add_reported_site(BatchBuilder& builder, const SiteReport& site, Interval span,
                       std::size_t row) {
  if (!site.listed) return true;
  if (site.declined || !builder.is_uncovered(span.first)) return false;
  builder.add_site({span.first, span.last, static_cast<std::uint32_t>(row), site.ancestral,
                    site.snp, site.ref, site.seen},
                   site.status, site.records);
  return true;
}

/// Adds a record that is a site of its own, whatever else lies at its position.
void add_plane_row(BatchBuilder& builder, const LineReport& report, std::size_t line) {
  if (report.record.status != RecordStatus::used) return;
  const SiteReport& site = report.site;
  builder.batch().tally.add_masked(report.masked);
  if (!site.listed) return builder.skip_record(site.status);
  const std::int64_t position = report.record.position;
  if (builder.add_site({position, position, static_cast<std::uint32_t>(line), site.ancestral,
                        site.snp, site.ref, site.seen},
                       site.status, 1)) {
    builder.batch().plane_rows.push_back(report.plane_row);
  }
}

}  // namespace

std::optional<SiteBatch> index_sites(std::span<const LineReport> reports, IndexRange interior,
                                     std::string_view names, const DecodeContext& context,
                                     const LaterReports& later) try {
  BatchBuilder builder(*context.positions);
  builder.batch().sites.reserve(interior.end - interior.begin + later.sites.size());
  std::string_view contig;
  bool renamed = true;
  std::size_t next = 0;  // The first of the later sites that is not indexed yet.
  for (std::size_t line = 0;; ++line) {
    for (; next < later.sites.size() && later.sites[next].end_line <= line; ++next) {
      const std::int64_t position = later.sites[next].position;
      if (!add_reported_site(builder, later.reports[next], {position, position},
                             reports.size() + next)) {
        return std::nullopt;
      }
    }
    const LineReport& report = reports[line];
    const RecordInfo& record = report.record;
    if (report.declined || report.site.declined) return std::nullopt;
    if (report.name_bytes > 0) {
      contig = names.substr(report.name, report.name_bytes);
      renamed = true;
    }
    if (line < interior.begin || record.status == RecordStatus::blank) continue;
    const bool new_contig = renamed && contig != builder.contig();
    renamed = false;
    // A position may be spelt in two ways, or have a blank line among its records.
    const bool overlaps = !new_contig && !report.same_place &&
                          (record.position <= builder.position() ||
                           ((line == interior.end || record.status == RecordStatus::used) &&
                            !builder.is_uncovered(record.position)));
    if (overlaps) return std::nullopt;
    if (line == interior.end) return builder.take();
    if (new_contig) builder.begin_contig(contig);
    builder.note_record(record);
    if (keeps_records_apart(context.rules.planes)) {
      add_plane_row(builder, report, line);
      continue;
    }
    const Interval span{record.position, record.block ? record.last : record.position};
    builder.batch().tally.add_masked(report.masked, span.length());
    // Step 4 has counted this line's site again, together with the longer record that reaches it.
    const bool is_later_site = next < later.sites.size() && later.sites[next].first_line < line &&
                               later.sites[next].position == record.position;
    if (!is_later_site && !add_reported_site(builder, report.site, span, line)) return std::nullopt;
  }
} catch (const DataError&) {
  return std::nullopt;
}

bool index_snps(std::span<const SnpReport> reports, std::size_t words, SiteBatch& batch) {
  batch.snps.words = words;
  batch.snps.snps.reserve(batch.sites.size());
  for (std::uint32_t number = 0; number < batch.sites.size(); ++number) {
    const Site& site = batch.sites[number];
    const SnpReport& report = reports[site.row];
    if (report.has_polyploids) return false;
    if (!report.is_snp) continue;
    batch.snps.snps.push_back({site.first,
                               {static_cast<double>(report.dose), report.called},
                               number,
                               report.unphased,
                               report.counted,
                               report.has_marks});
  }
  return true;
}

}  // namespace windrow
