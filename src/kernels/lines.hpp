#pragma once

// From an index of a chunk's lines to a row of allele counts for each site.

#include <cstdint>

#include "decode/record.hpp"
#include "decode/vcf_head.hpp"
#include "kernels/count_calls.hpp"
#include "kernels/warp.hpp"

namespace windrow {

/// What the host learns of a line.
struct LineReport {
  RecordInfo record;  ///< For the first of several records of a site: `snp` and `ancestral` of all.
  std::uint64_t start;
  std::uint32_t masked;
  std::uint32_t name;        ///< Where its contig is in the names, if `name_bytes` is not 0.
  std::uint16_t name_bytes;  ///< 0 if the contig is that of the line before.
  std::uint8_t records;      ///< In the site that it starts; 0 if it starts none.
  Fate site_fate;
  bool same_place;  ///< As the line before. A blank line counts as that.
  bool declined;    ///< It is damaged, or of a rare kind that is left to the CPU.
};

struct LineCounters {
  std::uint32_t name_bytes;
  std::uint32_t shared_sites;
};

/// Line i lies between newlines[i] and newlines[i + 1]. Arrays have an entry, or row, a line.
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
  char* names;
  std::uint32_t name_room;
  LineCounters* counters;
};

namespace detail {

inline constexpr std::uint32_t kMostLinesInPlace = 200;

/// Without the line's end. Trailing tabs make it look damaged, which leaves it to the CPU.
WINDROW_HD Columns columns_of(const LineTable& table, std::uint32_t line, const VcfHead& head) {
  const std::uint64_t tab = table.newlines[line] + head.calls;
  std::uint64_t end = table.newlines[line + 1];
  if (table.text[end - 1] == '\r') --end;
  const std::uint64_t aligned = tab - tab % sizeof(Quad);
  return {table.text + aligned, static_cast<std::uint32_t>(tab - aligned),
          static_cast<std::uint32_t>(end - aligned), table.samples};
}

/// The end of the lines at the place of `line`, looking only so far.
WINDROW_HD std::uint32_t end_of_place(const LineTable& table, std::uint32_t line) {
  std::uint32_t end = line + 1;
  while (end < table.lines && table.reports[end].same_place && end - line < kMostLinesInPlace)
    ++end;
  return end;
}

/// Writes the counts and the report of the site that starts at `line`.
template <class Warp>
WINDROW_HD void finish_site(Warp warp, const LineTable& table, std::uint32_t line,
                            const CallTally* tallies, Base ref, std::uint32_t masked, bool sound) {
  AlleleCounts* row = table.counts + std::uint64_t{line} * table.rules.groups;
  warp.sync();
  for (std::uint32_t group = warp.lane(); group < table.rules.groups; group += kLanes) {
    row[group] = finish_counts(tallies[group], table.group_sizes[group], ref);
  }
  warp.sync();
  if (warp.lane() != 0) return;
  LineReport& report = table.reports[line];
  report.masked = masked;
  report.site_fate = judge_site(table.rules, tallies, row, report.record.ancestral);
  if (!sound) report.declined = true;
}

}  // namespace detail

/// Step 1, a thread a line: parses the fixed columns.
WINDROW_HD void read_line_head(const LineTable& table, std::uint32_t line) {
  const std::uint64_t start = table.newlines[line] + 1;
  const char* text = table.text + start;
  const VcfHead head = table.heads[line] = parse_vcf_head(text, table.rules);
  LineReport report{head.info,
                    start,
                    0,
                    0,
                    0,
                    0,
                    Fate::used,
                    head.info.fate == Fate::blank,
                    head.fault != HeadFault::none || head.info.sample_lengths};
  if (head.fault == HeadFault::none && head.info.fate != Fate::blank) {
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

/// Step 2, a warp a line: counts a site of one record, and lists one of several for step 3.
/// `tallies` is the warp's own room for each group and one more.
template <class Warp>
WINDROW_HD void count_line_calls(Warp warp, const LineTable& table, std::uint32_t line,
                                 CallTally* tallies) {
  const VcfHead head = table.heads[line];
  if (head.fault != HeadFault::none || head.info.fate == Fate::blank) return;
  const Columns columns = detail::columns_of(table, line, head);
  LineReport& report = table.reports[line];
  if (head.info.fate != Fate::used) {
    const bool sound =
        for_each_column(warp, columns, [](std::uint32_t, const char*) { return true; });
    if (!sound && warp.lane() == 0) report.declined = true;
    return;
  }
  for (std::uint32_t other = line; other > 0 && table.reports[other].same_place;) {
    if (table.heads[--other].info.fate == Fate::used) return;  // That line's site takes this one.
  }
  const std::uint32_t end = detail::end_of_place(table, line);
  std::uint32_t records = 0;
  for (std::uint32_t other = line; other < end; ++other) {
    if (table.heads[other].info.fate == Fate::used) ++records;
  }
  if (warp.lane() == 0) {
    report.records = static_cast<std::uint8_t>(records);
    if (end - line == detail::kMostLinesInPlace) report.declined = true;
    if (records > 1) table.shared_sites[bump(table.counters->shared_sites)] = line;
  }
  if (records > 1) return;
  std::uint32_t masked = 0;
  const bool sound = count_line(warp, columns, head, table.rules,
                                {tallies, table.group_of, table.rules.groups}, masked);
  detail::finish_site(warp, table, line, tallies, head.info.ref, masked, sound);
}

/// Step 3, a warp a site: merges the records of the site that starts at `line`, sample by sample.
/// `merged` is the warp's own room for each sample.
template <class Warp>
WINDROW_HD void count_shared_site(Warp warp, const LineTable& table, std::uint32_t line,
                                  CallTally* tallies, MergedCall* merged) {
  RecordInfo site = table.heads[line].info;
  WarpTallies{tallies, table.group_of, table.rules.groups}.clear(warp);
  for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes)
    merged[sample] = {};
  bool sound = true;
  std::uint32_t masked = 0;
  const std::uint32_t end = detail::end_of_place(table, line);
  for (std::uint32_t other = line; other < end && sound; ++other) {
    const VcfHead head = table.heads[other];
    if (head.info.fate != Fate::used) continue;
    site.snp |= head.info.snp;
    if (site.ancestral == kNoBase) site.ancestral = head.info.ancestral;
    warp.sync();
    sound = head.fault == HeadFault::none && head.info.ref == site.ref &&
            head.info.last == site.position &&
            for_each_column(warp, detail::columns_of(table, other, head),
                            [&](std::uint32_t sample, const char* column) {
                              const ParsedCall parsed = parse_call(column, head, table.rules);
                              merged[sample].add(parsed.call, site.ref);
                              if (parsed.masked && table.group_of[sample] != table.rules.groups)
                                ++masked;
                              return parsed.fault == CallFault::none;
                            });
  }
  warp.sync();
  for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes) {
    tallies[table.group_of[sample]].add(merged[sample].call(site.ref));
  }
  if (warp.lane() == 0) table.reports[line].record = site;
  detail::finish_site(warp, table, line, tallies, site.ref, warp_sum(warp, masked), sound);
}

}  // namespace windrow
