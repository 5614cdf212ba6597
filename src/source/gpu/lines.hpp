#pragma once

// Turns the lines of a chunk of VCF into a row of allele counts for each site, on the GPU. Step 1
// parses each line's head, which is its fixed columns. Step 2 counts the sites that have one
// record, and step 3 those that have several. Step 4 is in later_sites.hpp.
//
// A line's place is its CHROM and POS. What the GPU cannot read it marks as declined, and the whole
// chunk is then left to the CPU.

#include <cstdint>
#include <functional>

#include "core/warp.hpp"
#include "source/gpu/count_calls.hpp"
#include "source/records/record.hpp"
#include "source/records/vcf_head.hpp"

namespace windrow {

/// What the host learns of a site, besides its row of counts.
struct SiteReport {
  Base ref = kNoBase;
  Base ancestral = kNoBase;
  std::uint8_t seen = 0;     ///< The kinds of call, as in Site::seen.
  std::uint8_t records = 0;  ///< The number of records whose first site this is.
  RecordStatus status = RecordStatus::used;
  bool listed : 1 = false;  ///< There is a site. Otherwise only `declined` says anything.
  bool snp : 1 = false;
  bool declined : 1 = false;  ///< A record's calls are damaged, or need the CPU.
  /// The site is one line's, whose calls have all been seen to be four bytes long.
  bool four_byte_calls : 1 = false;
};

/// What the host learns of a line.
struct LineReport {
  RecordInfo record;
  MaskedCalls masked;
  std::uint32_t start;       ///< Where the line is in the text.
  std::uint32_t name;        ///< Where its contig is in the names, if `name_bytes` is not 0.
  std::uint16_t name_bytes;  ///< 0 if the contig is that of the line before.
  bool same_place;           ///< Its place is that of the line before, or it is blank.
  /// Its fixed columns are damaged, or it is of a rare kind that is left to the CPU.
  bool declined;
  SiteReport site;  ///< The site at its position, if it is the first line to give one there.
  PlaneRow plane_row{};
};
static_assert(sizeof(LineReport) == 56);

/// How much the kernels have put in each of the lists of a LineTable.
struct LineCounters {
  std::uint32_t name_bytes;
  std::uint32_t shared_sites;
  std::uint32_t other_lines;
  std::uint32_t plane_lines;  ///< See plane_lines.hpp.
};

/// The input and output of the kernels for one chunk. Line i lies between newlines[i] and
/// newlines[i + 1]. `heads` and `reports` have an entry for each line, and `counts` has a row.
struct LineTable {
  const char* text;
  const std::uint64_t* newlines;
  std::uint32_t lines;

  SiteRules rules;
  std::uint32_t samples;
  const std::uint16_t* group_of;
  const std::uint32_t* group_sizes;

  VcfHead* heads;
  LineReport* reports;
  AlleleCounts* counts;
  std::uint32_t* shared_sites;  ///< The first lines of the sites that have several records.
  char* names;                  ///< The names of the contigs, which LineReport::name points into.
  std::uint32_t name_room;      ///< The capacity of `names`, in bytes.
  LineCounters* counters;
  std::uint32_t* other_lines;  ///< The lines whose calls need the general parser.
};

namespace detail {

/// A chunk in which this many lines share a place is left to the CPU.
inline constexpr std::uint32_t kMostLinesInPlace = 200;

/// Returns the sample columns of a line, without its LF or CRLF. Trailing tabs make the line look
/// damaged, which leaves it to the CPU.
WINDROW_HD Columns columns_of(const LineTable& table, std::uint32_t line, const VcfHead& head) {
  const std::uint64_t tab = table.newlines[line] + head.calls;
  std::uint64_t end = table.newlines[line + 1];
  if (table.text[end - 1] == '\r') --end;
  const std::uint64_t aligned = tab - tab % sizeof(Quad);
  return {table.text + aligned, static_cast<std::uint32_t>(tab - aligned),
          static_cast<std::uint32_t>(end - aligned), table.samples};
}

/// Whether a line of four-byte calls separates their copies by `/`, going by its first call.
WINDROW_HD bool has_slashes(const LineTable& table, std::uint32_t line) {
  return table.text[table.newlines[line] + table.heads[line].calls + 2] == '/';
}

/// Returns the first line after `line` that has another place. It looks no further than
/// kMostLinesInPlace lines.
WINDROW_HD std::uint32_t end_of_place(const LineTable& table, std::uint32_t line) {
  std::uint32_t end = line + 1;
  while (end < table.lines && table.reports[end].same_place && end - line < kMostLinesInPlace)
    ++end;
  return end;
}

/// Whether a record gives a site at its own position.
WINDROW_HD bool starts_with_site(const RecordInfo& record) {
  return record.status == RecordStatus::used && record.first_offset == 0;
}

/// Whether `line` gives a site at `position`. If so, `head` is the line's head with the alleles,
/// REF and ancestral base of that site.
WINDROW_HD bool head_at(const LineTable& table, std::uint32_t line, std::int64_t position,
                        VcfHead& head) {
  head = table.heads[line];
  RecordInfo& info = head.info;
  if (head.fault != HeadFault::none) return false;
  if (info.position == position) return starts_with_site(info);
  if (info.status != RecordStatus::used || info.block || position < info.position ||
      position > info.last) {
    return false;
  }
  const auto offset = static_cast<std::size_t>(position - info.position);
  const FixedColumns columns = split_fixed_columns(table.text + table.newlines[line] + 1);
  const AltColumn alts{columns.alt};
  const AlleleReader reader(columns.ref, alts);
  if (!reader.is_site(alts, offset)) return false;
  head.alleles = reader.map_at(alts, offset);
  info.ref = head.alleles[0];
  info.ancestral = table.rules.ancestral_from_ref
                       ? info.ref
                       : reader.code(ancestral_allele(columns, table.rules), offset) & 7;
  return true;
}

/// Starts the report of a record's site. The site is declined unless its calls were `sound`.
WINDROW_HD SiteReport report_of(const RecordInfo& record, std::uint8_t records, bool sound) {
  return {record.ref, record.ancestral, 0, records, RecordStatus::used, true, record.snp, !sound};
}

/// Turns the tallies into a `row` of counts, judges the site that `found` describes, and writes its
/// `report`.
template <class Warp>
WINDROW_HD void finish_site(Warp warp, const LineTable& table, const CallTally* tallies,
                            AlleleCounts* row, SiteReport& report, SiteReport found) {
  const SiteRules& rules = table.rules;
  std::uint32_t seen = 0;
  warp.sync();
  for (std::uint32_t group = warp.lane(); group < rules.groups; group += kLanes) {
    const AlleleCounts counts =
        finish_counts(tallies[group], table.group_sizes[group], found.ref, rules.haploid);
    row[group] = counts;
    if (group < rules.populations) seen |= seen_in(tallies[group], counts, found.ref);
  }
  found.seen = static_cast<std::uint8_t>(warp_reduce(warp, seen, std::bit_or<>()));
  warp.sync();
  if (warp.lane() != 0) return;
  found.status = judge_site(rules, tallies, row, found.snp, found.ancestral);
  report = found;
}

/// Does `finish_site` for a line that was counted by itself. A line whose sites all lie beyond its
/// POS is counted too, to find damage and masked calls, but its report lists no site.
template <class Warp>
WINDROW_HD void finish_line(Warp warp, const LineTable& table, std::uint32_t line,
                            const RecordInfo& record, const CallTally* tallies, bool sound,
                            bool four_byte_calls = false) {
  SiteReport found = report_of(record, 1, sound);
  found.listed = starts_with_site(record);
  found.four_byte_calls = four_byte_calls;
  finish_site(warp, table, tallies, table.counts + std::uint64_t{line} * table.rules.groups,
              table.reports[line].site, found);
}

/// Counts the site that several of the lines from `first` up to `end` give at `position`, by
/// merging their calls sample by sample. `merged` is the warp's scratch memory, with an entry for
/// each sample.
template <class Warp>
WINDROW_HD void merge_lines(Warp warp, const LineTable& table, std::uint32_t first,
                            std::uint32_t end, std::int64_t position, CallTally* tallies,
                            MergedCall* merged, AlleleCounts* row, SiteReport& report) {
  WarpTallies{tallies, table.group_of, table.rules.groups}.clear(warp);
  for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes)
    merged[sample] = {};
  SiteReport site;
  bool sound = true;
  VcfHead head;
  for (std::uint32_t line = first; line < end && sound; ++line) {
    if (!head_at(table, line, position, head)) continue;
    const RecordInfo& record = head.info;
    if (!site.listed) site = report_of(record, 0, true);
    site.snp |= record.snp;
    if (site.ancestral == kNoBase) site.ancestral = record.ancestral;
    if (record.position + record.first_offset == position) ++site.records;
    MaskedCalls masked;
    warp.sync();
    sound = record.ref == site.ref && !(record.block && record.last > position) &&
            for_each_column(warp, columns_of(table, line, head),
                            [&](std::uint32_t sample, const char* column) {
                              const ParsedCall parsed = parse_call(column, head, table.rules);
                              merge_call(merged[sample], parsed, site.ref, table.rules);
                              if (table.group_of[sample] != table.rules.groups)
                                masked.add(parsed.masking);
                              return parsed.fault == CallFault::none && !parsed.lacks_ploidy;
                            });
    masked = warp_sum(warp, masked);
    if (record.position == position && warp.lane() == 0) table.reports[line].masked = masked;
  }
  warp.sync();
  for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes) {
    tallies[table.group_of[sample]].add(as_counted(merged[sample].call(site.ref), table.rules));
  }
  site.declined = !sound;
  finish_site(warp, table, tallies, row, report, site);
}

/// Whether only the CPU can read the calls of a record.
WINDROW_HD bool is_for_the_cpu(const VcfHead& head) {
  const RecordInfo& record = head.info;
  if (record.sample_lengths) return true;
  if (record.status != RecordStatus::used) return false;
  return head.alleles.needs_table() ||
         (record.has_later_sites() && head.alleles.size() > AlleleMap::kPacked) ||
         (record.block && record.ref == kNoBase);
}

}  // namespace detail

/// Does step 1 for a line, on one thread. It parses the fixed columns and starts the line's report.
WINDROW_HD void read_line_head(const LineTable& table, std::uint32_t line) {
  const std::uint64_t start = table.newlines[line] + 1;
  const char* text = table.text + start;
  const VcfHead head = table.heads[line] = parse_vcf_head(text, table.rules);
  LineReport report{head.info,
                    {},
                    static_cast<std::uint32_t>(start),
                    0,
                    0,
                    head.info.status == RecordStatus::blank,
                    head.fault != HeadFault::none || detail::is_for_the_cpu(head),
                    {}};
  if (head.fault == HeadFault::none && head.info.status != RecordStatus::blank) {
    std::uint32_t alike = 0;  // Bytes of CHROM, POS and their tabs that the line before shares.
    unsigned tabs = 0;
    if (line > 0) {
      const char* before = table.text + table.newlines[line - 1] + 1;
      for (; tabs < 2 && before[alike] == text[alike]; ++alike) tabs += text[alike] == '\t' ? 1 : 0;
    }
    report.same_place = tabs == 2;
    if (tabs == 0) {
      const std::uint32_t bytes = head.contig_bytes;
      report.name = bump(table.counters->name_bytes, bytes);
      report.name_bytes = static_cast<std::uint16_t>(bytes);
      if (bytes > 0xFFFF || report.name + bytes > table.name_room) {
        report.declined = true;
      } else {
        for (std::uint32_t i = 0; i < bytes; ++i) table.names[report.name + i] = text[i];
      }
    }
  }
  table.reports[line] = report;
}

namespace detail {

/// Does step 2 for a line, and returns whether its row of counts has been written.
template <class Warp, class Row>
WINDROW_HD bool count_or_list_line(Warp warp, const LineTable& table, std::uint32_t line,
                                   CallTally* tallies, Row row) {
  const VcfHead head = table.heads[line];
  if (head.fault != HeadFault::none || head.info.status == RecordStatus::blank ||
      is_for_the_cpu(head)) {
    return false;
  }
  const Columns columns = columns_of(table, line, head);
  LineReport& report = table.reports[line];
  if (head.info.status != RecordStatus::used) {
    const bool sound =
        for_each_column(warp, columns, [](std::uint32_t, const char*) { return true; });
    if (!sound && warp.lane() == 0) report.site.declined = true;
    return false;
  }
  if (starts_with_site(head.info) && !keeps_records_apart(table.rules.planes)) {
    for (std::uint32_t other = line; other > 0 && table.reports[other].same_place;) {
      if (starts_with_site(table.heads[--other].info)) return false;  // That line's site takes it.
    }
    const std::uint32_t end = end_of_place(table, line);
    bool shared = false;
    for (std::uint32_t other = line + 1; other < end; ++other) {
      shared |= starts_with_site(table.heads[other].info);
    }
    if (end - line == kMostLinesInPlace) {
      if (warp.lane() == 0) report.site.declined = true;
      return false;
    }
    if (shared) {
      if (warp.lane() == 0) table.shared_sites[bump(table.counters->shared_sites)] = line;
      return false;
    }
  }
  if (count_short_calls(warp, columns, head, table.rules,
                        {tallies, table.group_of, table.rules.groups}, row)) {
    finish_line(warp, table, line, head.info, tallies, true, has_four_byte_calls(columns, head));
    return true;
  }
  if (warp.lane() == 0) table.other_lines[bump(table.counters->other_lines)] = line;
  return false;
}

/// Zeroes a row of counts. All rows are copied together, so even one without a site must be
/// initialised.
template <class Warp>
WINDROW_HD void clear_row(Warp warp, const LineTable& table, AlleleCounts* row) {
  for (std::uint32_t group = warp.lane(); group < table.rules.groups; group += kLanes)
    row[group] = {};
}

}  // namespace detail

/// Does step 2 for a line, on one warp. It counts a site of one record, and lists a site of several
/// for step 3. `tallies` is the warp's scratch memory, with an entry for each group and one more.
template <class Warp, class Row = NoRow>
WINDROW_HD void count_line_calls(Warp warp, const LineTable& table, std::uint32_t line,
                                 CallTally* tallies, Row row = {}) {
  if (detail::count_or_list_line(warp, table, line, tallies, row)) return;
  detail::clear_row(warp, table, table.counts + std::uint64_t{line} * table.rules.groups);
}

/// Completes step 2 for a line in `table.other_lines`, whose calls need the general parser. This is
/// a kernel of its own, since the parser's registers would slow down the common lines.
template <class Warp>
WINDROW_HD void count_other_line(Warp warp, const LineTable& table, std::uint32_t line,
                                 CallTally* tallies) {
  const VcfHead head = table.heads[line];
  MaskedCalls masked;
  const bool sound = count_any_calls(warp, detail::columns_of(table, line, head), head, table.rules,
                                     {tallies, table.group_of, table.rules.groups}, masked);
  if (warp.lane() == 0) table.reports[line].masked = masked;
  detail::finish_line(warp, table, line, head.info, tallies, sound);
}

/// Does step 3 for the site that starts at `line`, on one warp. It merges the site's records sample
/// by sample. `merged` is the warp's scratch memory, with an entry for each sample.
template <class Warp>
WINDROW_HD void count_shared_site(Warp warp, const LineTable& table, std::uint32_t line,
                                  CallTally* tallies, MergedCall* merged) {
  detail::merge_lines(warp, table, line, detail::end_of_place(table, line),
                      table.heads[line].info.position, tallies, merged,
                      table.counts + std::uint64_t{line} * table.rules.groups,
                      table.reports[line].site);
}

}  // namespace windrow
