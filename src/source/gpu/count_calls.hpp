#pragma once

// Counts the calls of one VCF line with the 32 lanes of a warp (see core/warp.hpp). The text is
// loaded a Quad (16 bytes) at a time, so it must be aligned for that type and padded at its end.

#include <cstdint>

#include "core/warp.hpp"
#include "source/records/site.hpp"
#include "source/records/vcf_call.hpp"
#include "source/records/vcf_head.hpp"

namespace windrow {

/// The sample columns of a line, from the tab before the first to the end of the last. `begin` and
/// `end` are offsets from `text`.
struct Columns {
  const char* text;  ///< The start of the aligned Quad that holds that tab.
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t samples;  ///< The number of columns that the line should have.
};

/// Calls visit(sample, column) in whichever lane finds the column. Returns whether the line has the
/// right number of columns and every visit returned true.
template <class Warp, class Visit>
WINDROW_HD bool for_each_column(Warp warp, const Columns& columns, Visit visit) {
  bool sound = true;
  std::uint32_t seen = 0;
  const auto fetch = [&columns](std::uint32_t at) {
    return at < columns.end ? load<Quad>(columns.text + at) : Quad{};
  };
  Quad next = fetch(warp.lane() * sizeof(Quad));
  for (std::uint32_t row = 0; row < columns.end; row += kRowBytes) {
    const std::uint32_t at = row + warp.lane() * sizeof(Quad);
    std::uint32_t tabs = find_bytes(next, '\t') & bytes_within(at, columns.begin, columns.end);
    next = fetch(at + kRowBytes);
    const std::uint32_t through = seen + inclusive_sum(warp, count_bits(tabs));
    // All lanes go round together. After a loop that each leaves by itself, the compiler may keep
    // them apart for the rest of the line, which more than doubles its time.
    for (std::uint32_t sample = through - count_bits(tabs); warp.ballot(tabs != 0) != 0; ++sample) {
      if (tabs != 0 && sample < columns.samples) {
        sound &= visit(sample, columns.text + at + lowest_bit(tabs) + 1);
      }
      tabs &= tabs - 1;
    }
    seen = warp.shuffle(through, kLanes - 1);
  }
  return warp.ballot(!sound) == 0 && seen == columns.samples;
}

/// The memory in which a warp counts. It has a tally for each group of samples, and one more for
/// the samples in no group.
struct WarpTallies {
  CallTally* tallies;
  const std::uint16_t* group_of;
  std::uint32_t groups;

  template <class Warp>
  WINDROW_HD void clear(Warp warp) const {
    warp.sync();
    for (std::uint32_t group = warp.lane(); group <= groups; group += kLanes) tallies[group] = {};
    warp.sync();
  }
};

/// Stands in for the PlainRow of plain_rows.hpp when counting is to write no row.
struct NoRow {
  WINDROW_HD void add(std::uint32_t /*sample*/, std::uint32_t /*change*/) const {}
  WINDROW_HD void add_other(std::uint32_t /*sample*/) const {}
};

/// Adds up the masked calls that the lanes have counted.
template <class Warp>
WINDROW_HD MaskedCalls warp_sum(Warp warp, MaskedCalls masked) {
  return {warp_sum(warp, masked.failed), warp_sum(warp, masked.zero_depth),
          warp_sum(warp, masked.threshold)};
}

namespace detail {

/// Whether a column starts with "0/0" or "0|0" and then a colon or a tab. It takes one load, where
/// looking at a byte at a time would wait for each.
WINDROW_HD bool is_homozygous_ref(const char* column) {
  const auto word = static_cast<std::uint32_t>(eight_bytes(column));
  const std::uint32_t call = word & 0x00FFFFFFU;
  const std::uint32_t end = word >> 24;
  return (call == 0x302F30U || call == 0x307C30U) && (end == ':' || end == '\t');
}

/// Tallies a line that has only GT, at four bytes a sample, which needs no search for tabs. It
/// returns false if a call does not fit that form, and the tallies are then meaningless. `row` is
/// told of every call that is not homozygous for REF.
template <class Warp, class Row>
WINDROW_HD bool count_four_byte_calls(Warp warp, const Columns& columns, const VcfHead& head,
                                      const SiteRules& rules, const WarpTallies& out, Row row) {
  const std::uint32_t first = columns.begin + 1;
  const std::uint32_t ref = homozygous_ref_word(columns.text + first);
  const Base alt = head.alleles[1];
  bool sound = true;
  for (std::uint32_t at = warp.lane() * sizeof(Quad); at < columns.end; at += kRowBytes) {
    const Quad quad = load<Quad>(columns.text + at);
    const auto after = load<std::uint32_t>(columns.text + at + sizeof(Quad));
    Quad changes;
    WINDROW_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
      changes.words[i] =
          ref ^ bytes_from(quad.words[i], i < 3 ? quad.words[(i + 1) % 4] : after, first % 4);
    }
    if ((changes.words[0] | changes.words[1] | changes.words[2] | changes.words[3]) == 0) continue;
    WINDROW_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
      const std::uint32_t sample = at / 4 + i - first / 4;  // Wraps around before the first.
      const std::uint32_t change =
          changes.words[i] & (sample + 1 == columns.samples ? 0x00FFFFFFU : ~0U);
      if (change == 0 || sample >= columns.samples) continue;
      CallTally& tally = out.tallies[out.group_of[sample]];
      if ((change & ~kAltCopyBits) == 0 && alt != kNoBase) {
        bump(tally.paired[alt]);
        bump(change == kAltCopyBits ? tally.paired[alt] : tally.heterozygotes);
        row.add(sample, change);
      } else {
        row.add_other(sample);
        sound &= flag_bytes(change ^ ref, '\t') == 0x80000000U &&
                 tally_short_diploid(columns.text + first + 4 * sample, head, rules, tally);
      }
    }
  }
  return warp.ballot(!sound) == 0;
}

}  // namespace detail

/// Whether a line has GT alone and the length of four bytes a sample, and so suits the fast path.
WINDROW_HD bool has_four_byte_calls(const Columns& columns, const VcfHead& head) {
  return head.gt_only && head.info.ref != kNoBase && first_alt_differs(head.alleles) &&
         columns.end - columns.begin == 4 * columns.samples;
}

/// Tallies a line in which only GT matters, and whose calls are all diploids of one-digit alleles
/// or two dots. Most lines are like that. For any other it returns false, and the tallies are then
/// meaningless.
template <class Warp, class Row = NoRow>
WINDROW_HD bool count_short_calls(Warp warp, const Columns& columns, const VcfHead& head,
                                  const SiteRules& rules, const WarpTallies& out, Row row = {}) {
  if (!head.simple) return false;
  out.clear(warp);
  if (has_four_byte_calls(columns, head)) {
    return detail::count_four_byte_calls(warp, columns, head, rules, out, row);
  }
  const bool passes_over_ref = head.info.ref != kNoBase;
  return for_each_column(warp, columns, [&](std::uint32_t sample, const char* column) {
    if (passes_over_ref && detail::is_homozygous_ref(column)) return true;
    return tally_short_diploid(column, head, rules, out.tallies[out.group_of[sample]]);
  });
}

/// Tallies a line's calls with the general parser, and counts those that the filters mask. It
/// returns false if the line is damaged, or has a call that only the CPU can read.
template <class Warp>
WINDROW_HD bool count_any_calls(Warp warp, const Columns& columns, const VcfHead& head,
                                const SiteRules& rules, const WarpTallies& out,
                                MaskedCalls& masked) {
  masked = {};
  out.clear(warp);
  const bool sound = for_each_column(warp, columns, [&](std::uint32_t sample, const char* column) {
    const std::uint16_t group = out.group_of[sample];
    Masking masking{};
    const bool tallied = tally_call(column, head, rules, out.tallies[group], masking);
    if (masking != Masking::none && group != out.groups) masked.add(masking);
    return tallied;
  });
  if (!head.simple) masked = warp_sum(warp, masked);
  return sound;
}

}  // namespace windrow
