#pragma once

// Fills the genotype planes (see records/planes.hpp) on the GPU. A warp takes a line that the steps
// in lines.hpp have counted, and turns its calls into a row of each plane.

#include <cstdint>
#include <functional>

#include "core/warp.hpp"
#include "source/gpu/lines.hpp"
#include "source/gpu/plain_rows.hpp"
#include "source/records/planes.hpp"

namespace windrow {

namespace detail {

/// Completes the `rows` that a PlainRow has written. It returns false if a call lacks a phase that
/// is required.
template <class Warp>
WINDROW_HD bool mark_unphased(Warp warp, const LineTable& table, std::uint32_t line,
                              std::uint32_t words, std::uint32_t* rows) {
  const PlaneUse use = table.rules.planes;
  if (use == PlaneUse::haplotypes_as_written || !has_slashes(table, line)) return true;
  std::uint32_t any = 0;
  for (std::uint32_t word = warp.lane(); word < words; word += kLanes) {
    const std::uint32_t unphased = heterozygotes_in(rows[word]);
    rows[static_cast<std::uint32_t>(Plane::unphased) * words + word] = unphased;
    any |= unphased;
  }
  return use != PlaneUse::haplotypes || warp.ballot(any != 0) == 0;
}

/// Parses the call of every sample of the populations, and sets its bits in `rows`, which must be
/// zeroed. It returns the kinds of call that it met, as bits of namespace `row_has`.
template <class Warp>
WINDROW_HD std::uint32_t scatter_any_calls(Warp warp, const Columns& columns, const VcfHead& head,
                                           const SiteRules& rules, const PlaneTable& planes,
                                           std::uint32_t* rows) {
  const bool passes_over_ref = head.simple && !rules.haploid && head.info.ref != kNoBase;
  std::uint32_t kinds = 0;
  for_each_column(warp, columns, [&](std::uint32_t sample, const char* column) {
    const std::uint32_t slot = planes.slot_of[sample];
    if (slot == PlaneLayout::kNone || (passes_over_ref && is_homozygous_ref(column))) return true;
    const OrderedCall ordered = order_call(column, parse_call(column, head, rules), head);
    const CallBits bits =
        bits_of(as_counted(ordered, head.info.ref, rules), head.info.ref, rules.planes);
    kinds |= bits.kinds;
    WINDROW_UNROLL
    for (std::uint32_t plane = 0; plane < kPlanes; ++plane) {
      if (bits.planes[plane] != 0)
        PlaneTable::set_bits(rows + plane * planes.half_words, slot, bits.planes[plane]);
    }
    return true;
  });
  return warp_reduce(warp, kinds, std::bit_or<>());
}

/// Whether counting found a site in the line, and nothing that leaves the line to the CPU.
WINDROW_HD bool gives_row(const LineReport& report) {
  return !report.declined && report.site.listed && !report.site.declined;
}

}  // namespace detail

/// Completes the rows of a line of plain diploid calls. Any other line's rows are cleared and, if
/// it gives a site, it is listed in `table.other_lines` for `fill_other_planes`.
template <class Warp>
WINDROW_HD void fill_planes(Warp warp, const LineTable& table, const PlaneTable& planes,
                            std::uint32_t line) {
  LineReport& report = table.reports[line];
  std::uint32_t* const rows = planes.planes_of(line);
  const bool gives_row = detail::gives_row(report);
  if (gives_row && report.site.four_byte_calls && PlainRow(planes, line).is_complete() &&
      detail::mark_unphased(warp, table, line, planes.half_words, rows)) {
    if (warp.lane() == 0) report.plane_row = {table.heads[line].alleles[1], false};
    return;
  }
  warp.sync();
  for (std::uint32_t i = warp.lane(); i < kPlanes * planes.half_words; i += kLanes) rows[i] = 0;
  if (gives_row && warp.lane() == 0) table.other_lines[bump(table.counters->plane_lines)] = line;
}

/// Fills the rows of a line that `fill_planes` listed, and puts the verdict of `judge_row` in its
/// report. This is a kernel of its own, since the general parser's registers would slow down the
/// common lines.
template <class Warp>
WINDROW_HD void fill_other_planes(Warp warp, const LineTable& table, const PlaneTable& planes,
                                  std::uint32_t line) {
  const VcfHead head = table.heads[line];
  const std::uint32_t kinds =
      detail::scatter_any_calls(warp, detail::columns_of(table, line, head), head, table.rules,
                                planes, planes.planes_of(line));
  if (warp.lane() != 0) return;
  LineReport& report = table.reports[line];
  report.plane_row = describe_row(kinds, head.alleles[1]);
  if (const RecordStatus status = judge_row(kinds, table.rules.planes);
      status != RecordStatus::used) {
    report.site.listed = false;
    report.site.status = status;
  } else if ((kinds & row_has::kUnusable) != 0) {
    report.site.declined = true;
  }
}

}  // namespace windrow
