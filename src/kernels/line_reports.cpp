#include "kernels/line_reports.hpp"

#include "core/data_error.hpp"
#include "decode/batch_builder.hpp"

namespace windrow {

IndexRange interior_of(std::span<const LineReport> reports) {
  std::size_t begin = 1;
  std::size_t end = reports.size();
  while (begin < end && reports[begin].same_place) ++begin;
  while (begin < end && reports[end - 1].same_place) --end;
  return begin + 1 < end ? IndexRange{begin, end - 1} : IndexRange{};
}

std::optional<SiteBatch> index_sites(std::span<const LineReport> reports, IndexRange interior,
                                     std::string_view names, const PositionRules& positions) try {
  BatchBuilder builder(positions);
  builder.batch().sites.reserve(interior.end - interior.begin);
  std::string_view contig;
  bool renamed = true;
  for (std::size_t line = 0;; ++line) {
    const LineReport& report = reports[line];
    const RecordInfo& record = report.record;
    if (report.declined) return std::nullopt;
    if (report.name_bytes > 0) {
      contig = names.substr(report.name, report.name_bytes);
      renamed = true;
    }
    if (line < interior.begin || record.fate == Fate::blank) continue;
    const bool new_contig = renamed && contig != builder.contig();
    renamed = false;
    // A position may be spelt in two ways, or have a blank line among its records.
    const bool overlaps = !new_contig && !report.same_place &&
                          (record.position <= builder.position() ||
                           (line == interior.end && !builder.is_uncovered(record.position)));
    if (overlaps) return std::nullopt;
    if (line == interior.end) return builder.take();
    if (new_contig) builder.begin_contig(contig);
    builder.note_record(record);
    if (report.records == 0) continue;
    if (!builder.is_uncovered(record.position)) return std::nullopt;
    builder.batch().tally.masked_calls += report.masked;
    builder.add_site({record.position, record.last, static_cast<std::uint32_t>(line),
                      record.ancestral, record.snp, record.ref},
                     report.site_fate, report.records);
  }
} catch (const DataError&) {
  return std::nullopt;
}

}  // namespace windrow
