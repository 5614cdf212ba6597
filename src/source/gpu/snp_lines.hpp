#pragma once

// Makes the rows of SNPs (see records/snp_rows.hpp) on the GPU. Each row of counts, whether of a
// line or of a later site, has a row of copies and one of marks.
//
// Plain lines get their bits from plain_rows.hpp. A warp takes each other SNP, and parses its calls
// again. A polyploid leaves the chunk to the CPU.

#include <cstdint>
#include <functional>

#include "core/warp.hpp"
#include "source/gpu/later_sites.hpp"
#include "source/gpu/lines.hpp"
#include "source/gpu/plain_rows.hpp"
#include "source/records/device_rows.hpp"
#include "source/records/snp_calls.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow {

/// What the host learns of a row. The members mean what those of Snp do.
struct SnpReport {
  std::uint32_t dose = 0;
  std::uint32_t called = 0;
  std::uint32_t unphased = 0;
  Base counted = 0;
  bool is_snp : 1 = false;
  bool has_marks : 1 = false;
  bool has_polyploids : 1 = false;
  bool may_have_depths : 1 = false;  ///< Its line has more fields than GT.
  std::uint8_t spare_bits : 4 = 0;   ///< Spelt out, so that all that is copied has been written.
  std::uint16_t spare_bytes = 0;
};
static_assert(sizeof(SnpReport) == 16);

/// The SNP rows of a chunk, and what the kernels need to fill them.
struct SnpTable : PlaneTable {
  std::uint32_t samples = 0;     ///< The number that have a slot.
  SnpReport* reports = nullptr;  ///< One for each row.

  // These describe the rows that follow those of the lines.
  const LaterSite* later_sites = nullptr;
  const SiteReport* later_reports = nullptr;
  std::uint32_t rows = 0;  ///< Of lines and later sites together.
};

/// One sample's calls in the records of a site, merged.
struct MergedSample {
  MergedCall call;
  CopyOrder order;
};

namespace detail {

WINDROW_HD SiteReport site_of_row(const LineTable& table, const SnpTable& snps, std::uint32_t row) {
  return row < table.lines ? table.reports[row].site : snps.later_reports[row - table.lines];
}

/// Returns the position of a row's site, and the lines that may give a site there.
WINDROW_HD LaterSite lines_of_row(const LineTable& table, const SnpTable& snps, std::uint32_t row) {
  if (row >= table.lines) return snps.later_sites[row - table.lines];
  return {table.heads[row].info.position, row, end_of_place(table, row)};
}

WINDROW_HD bool is_sound_snp_site(const SiteReport& site) {
  return site.listed && site.snp && !site.declined;
}

/// Completes the report of a row that PlainRow has written.
WINDROW_HD void report_plain_row(const LineTable& table, const SnpTable& snps, std::uint32_t line,
                                 SnpReport& report) {
  const VcfHead& head = table.heads[line];
  report.is_snp = true;
  report.counted = head.alleles[1];
  report.called = snps.samples;
  const AlleleCounts* const counts = table.counts + std::uint64_t{line} * table.rules.groups;
  for (std::uint32_t group = 0; group < table.rules.populations; ++group)
    report.dose += counts[group].copies[report.counted];
  report.unphased = PlaneLayout::kNone;
  if (!has_slashes(table, line)) return;
  const std::uint32_t* const copies = snps.planes_of(line);
  for (std::uint32_t word = 0; word < snps.half_words; ++word) {
    if (const std::uint32_t found = heterozygotes_in(copies[word]); found != 0) {
      report.unphased = word * SnpTable::kSlotsPerWord + lowest_bit(found) / 2;
      return;
    }
  }
}

/// Fills a row, and returns its report. `for_each_call(visit)` must have the warp call
/// `visit(slot, call)` for each sample that has a slot, but may pass over REF homozygotes.
template <class Warp, class ForEachCall>
WINDROW_HD SnpReport fill_snp_row(Warp warp, const SiteRules& rules, const SnpTable& snps,
                                  std::uint32_t* row, const SiteReport& site, BaseOrder order,
                                  ForEachCall for_each_call) {
  for (std::uint32_t word = warp.lane(); word < kSnpPlanes * snps.half_words; word += kLanes)
    row[word] = 0;
  warp.sync();
  // Of two bases, one may turn out to be only in incomplete calls, which the dose will show.
  std::uint32_t bases = site.seen & seen::kBases;
  if (count_bits(bases) > 2) {
    std::uint32_t visited = 0;
    bases = 0;
    for_each_call([&](std::uint32_t /*slot*/, const OrderedCall& ordered) {
      ++visited;
      bases |= usable_bases(ordered.call, rules);
    });
    bases = warp_reduce(warp, bases, std::bit_or<>());
    if (warp_sum(warp, visited) < snps.samples) bases |= 1U << site.ref;
    if (count_bits(bases) != 2) return {};
  }
  const SnpBases two = order.arrange(bases, site.ref);

  std::uint32_t dose = 0;
  std::uint32_t missing = 0;
  std::uint32_t unphased = PlaneLayout::kNone;
  bool has_marks = false;
  bool has_polyploids = false;
  for_each_call([&](std::uint32_t slot, const OrderedCall& ordered) {
    const SnpCallBits bits = bits_in_snp(ordered, two, rules);
    if (bits.copies != 0) SnpTable::set_bits(row, slot, bits.copies);
    if (bits.marks != 0) SnpTable::set_bits(row + snps.half_words, slot, bits.marks);
    dose += count_bits(bits.copies);
    missing += bits.marks & 1U;
    has_marks |= bits.marks != 0;
    has_polyploids |= bits.is_polyploid;
    if (bits.is_unphased && slot < unphased) unphased = slot;
  });
  SnpReport report{warp_sum(warp, dose), snps.samples - warp_sum(warp, missing),
                   warp_reduce(warp, unphased, [](auto a, auto b) { return a < b ? a : b; }),
                   two.counted};
  report.is_snp = report.dose > 0 && report.dose < 2 * report.called;
  report.has_marks = warp.ballot(has_marks) != 0;
  report.has_polyploids = warp.ballot(has_polyploids) != 0;
  return report;
}

/// Merges the calls of all the `lines` that give their site, sample by sample.
template <class Warp>
WINDROW_HD void merge_samples(Warp warp, const LineTable& table, LaterSite lines, Base ref,
                              MergedSample* merged) {
  warp.sync();
  for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes)
    merged[sample] = {};
  VcfHead head;
  for (std::uint32_t line = lines.first_line; line < lines.end_line; ++line) {
    if (!head_at(table, line, lines.position, head)) continue;
    warp.sync();
    for_each_column(warp, columns_of(table, line, head),
                    [&](std::uint32_t sample, const char* column) {
                      const ParsedCall parsed = parse_call(column, head, table.rules);
                      merge_call(merged[sample].call, parsed, ref, table.rules);
                      if (head.info.snp)
                        merged[sample].order.note(order_call(column, parsed, head), ref);
                      return true;
                    });
  }
  warp.sync();
}

}  // namespace detail

/// Writes the report of a row, on one thread. It returns true if the row may be a SNP's, and
/// `fill_other_snp_row` has yet to write it.
WINDROW_HD bool report_snp_row(const LineTable& table, const SnpTable& snps, std::uint32_t row) {
  SnpReport& report = snps.reports[row] = {};
  report.may_have_depths = row < table.lines && !table.heads[row].gt_only;
  const SiteReport site = detail::site_of_row(table, snps, row);
  if (!detail::is_sound_snp_site(site) || site.status != RecordStatus::used ||
      count_bits(site.seen & seen::kBases) < 2) {
    return false;
  }
  if (!site.four_byte_calls || !PlainRow(snps, row).is_complete()) return true;
  detail::report_plain_row(table, snps, row, report);
  return false;
}

/// Has one warp write a row, and its report, with the general parser. `merged` is the warp's
/// scratch memory, with an entry for each sample.
template <class Warp>
WINDROW_HD void fill_other_snp_row(Warp warp, const LineTable& table, const SnpTable& snps,
                                   std::uint32_t row, MergedSample* merged) {
  const SiteRules& rules = table.rules;
  const SiteReport site = detail::site_of_row(table, snps, row);
  const LaterSite lines = detail::lines_of_row(table, snps, row);
  BaseOrder order;
  VcfHead head;
  std::uint32_t records = 0;
  std::uint32_t last_record = 0;
  for (std::uint32_t line = lines.first_line; line < lines.end_line; ++line) {
    if (!detail::head_at(table, line, lines.position, head)) continue;
    if (head.info.snp) order.note(head.alleles);
    ++records;
    last_record = line;
  }
  if (records > 1) detail::merge_samples(warp, table, lines, site.ref, merged);
  detail::head_at(table, last_record, lines.position, head);
  const bool passes_over_ref = head.simple && !rules.haploid && site.ref != kNoBase;

  const auto for_each_call = [&](auto visit) {
    if (records > 1) {
      for (std::uint32_t sample = warp.lane(); sample < table.samples; sample += kLanes) {
        const MergedSample& own = merged[sample];
        if (snps.slot_of[sample] == PlaneLayout::kNone) continue;
        visit(snps.slot_of[sample], OrderedCall{as_counted(own.call.call(site.ref), rules),
                                                own.order.copies, own.order.phased});
      }
      return;
    }
    for_each_column(warp, detail::columns_of(table, last_record, head),
                    [&](std::uint32_t sample, const char* column) {
                      if (passes_over_ref && detail::is_homozygous_ref(column)) return true;
                      const std::uint32_t slot = snps.slot_of[sample];
                      if (slot == PlaneLayout::kNone) return true;
                      const ParsedCall parsed = parse_call(column, head, rules);
                      visit(slot, as_counted(order_call(column, parsed, head), site.ref, rules));
                      return true;
                    });
  };
  SnpReport report =
      detail::fill_snp_row(warp, rules, snps, snps.planes_of(row), site, order, for_each_call);
  if (warp.lane() != 0) return;
  report.may_have_depths = snps.reports[row].may_have_depths;
  snps.reports[row] = report;
}

/// Has one warp read DP from the records of a row's site. If `sums` is not null, each sample's
/// first known depth is added to its slot there. It returns false if a depth is not a number.
/// `is_known` is the warp's scratch memory, with an entry for each sample.
template <class Warp>
WINDROW_HD bool add_depths_of_row(Warp warp, const LineTable& table, const SnpTable& snps,
                                  std::uint32_t row, DepthSum* sums, std::uint8_t* is_known) {
  if (!detail::is_sound_snp_site(detail::site_of_row(table, snps, row))) return true;
  const LaterSite lines = detail::lines_of_row(table, snps, row);
  bool is_first = true;
  VcfHead head;
  for (std::uint32_t line = lines.first_line; line < lines.end_line; ++line) {
    if (!detail::head_at(table, line, lines.position, head) || !head.info.snp) continue;
    const std::uint16_t field = depth_field_of(table.text + table.newlines[line] + 1);
    if (field == VcfHead::kAbsent) continue;
    warp.sync();
    const auto add = [&](std::uint32_t sample, const char* column) {
      if (!is_first && is_known[sample] != 0) return true;
      const std::int64_t depth = amount_in_column(column, field);
      is_known[sample] = depth >= 0 ? 1 : 0;
      const std::uint32_t slot = snps.slot_of[sample];
      if (sums != nullptr && depth >= 0 && slot != PlaneLayout::kNone) {
        add_shared(sums[slot].reads, static_cast<std::uint64_t>(depth));
        add_shared(sums[slot].snps, 1);
      }
      return depth != detail::kNotANumber;
    };
    if (!for_each_column(warp, detail::columns_of(table, line, head), add)) return false;
    is_first = false;
  }
  return true;
}

}  // namespace windrow
