// Shares IhhMeasure's integration along a flank among the lanes of a warp. The results are the same
// bit for bit.
#pragma once

#include <array>
#include <cstdint>

#include "analyses/haplotype/ihh_measure.hpp"
#include "core/warp.hpp"

namespace windrow::pbwt {
namespace detail {

template <class Warp>
WINDROW_HD std::uint64_t inclusive_wide_sum(Warp warp, std::uint64_t value) {
  WINDROW_UNROLL
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const std::uint64_t other = shuffle_wide(warp, value, warp.lane() - distance);
    if (warp.lane() >= distance) value += other;
  }
  return value;
}

/// The lanes next to a run of lanes. Either is kLanes if the run reaches that end of the warp.
struct Neighbours {
  unsigned left;
  unsigned right;
};

/// Finds the nearest lane on the left with a smaller `length`, and on the right with none greater.
template <class Warp>
WINDROW_HD Neighbours find_shorter(Warp warp, std::uint32_t length) {
  constexpr unsigned kLevels = 5;
  const unsigned lane = warp.lane();
  std::array<std::uint32_t, kLevels> least{length};  // Of the 2^level lanes up to this one.
  WINDROW_UNROLL
  for (unsigned level = 1; level < kLevels; ++level) {
    const std::uint32_t other = warp.shuffle(least[level - 1], lane - (1U << (level - 1)));
    least[level] = other < least[level - 1] ? other : least[level - 1];
  }
  unsigned first = lane;
  unsigned last = lane;
  WINDROW_UNROLL
  for (unsigned i = 1; i <= kLevels; ++i) {
    const unsigned step = kLanes >> i;
    const std::uint32_t on_left = warp.shuffle(least[kLevels - i], first - 1);
    const std::uint32_t on_right = warp.shuffle(least[kLevels - i], last + step);
    if (first >= step && on_left >= length) first -= step;
    if (last + step < kLanes && on_right > length) last += step;
  }
  return {first == 0 ? kLanes : first - 1, last + 1};
}

/// Does IhhMeasure::count_lost for each break whose next shorter breaks on both sides lie in the
/// same group of 32. It then removes those breaks, which does not change what the others count, and
/// returns the number that are left.
template <bool kPooled, class Warp>
WINDROW_HD std::uint32_t settle_near_breaks(Warp warp, Breaks breaks, std::uint64_t first,
                                            PairCounts* lost) {
  std::uint32_t kept = 0;
  for (std::uint32_t base = 0; base < breaks.count; base += kLanes) {
    const bool exists = base + warp.lane() < breaks.count;
    const Break own = exists ? breaks.entries[base + warp.lane()] : Break{};
    const Neighbours next = find_shorter(warp, own.length);
    const auto break_of = [&](unsigned lane) {
      return Break{0, warp.shuffle(own.before, lane),
                   kPooled ? warp.shuffle(own.first_before, lane) : 0};
    };
    const Break left = break_of(next.left);
    const Break right = break_of(next.right);
    const bool is_settled = next.left < kLanes && next.right < kLanes;
    if (is_settled) {
      IhhMeasure::separate<kPooled>(
          left, own, right, first, lost[own.length],
          [](std::uint64_t& sum, std::uint64_t more) { add_shared(sum, more); });
    }
    const std::uint32_t keeping = warp.ballot(exists && !is_settled);
    warp.sync();
    if (exists && !is_settled)
      breaks.entries[kept + count_bits(keeping & ((1U << warp.lane()) - 1))] = own;
    kept += count_bits(keeping);
  }
  warp.sync();
  return kept;
}

/// Zeroes `lost` up to the depth of the breaks, and does IhhMeasure::count_lost with a whole warp.
template <bool kPooled, class Warp>
WINDROW_HD void count_lost(Warp warp, Breaks breaks, std::uint64_t first, PairCounts* lost) {
  for (std::uint32_t i = warp.lane(); i <= breaks.depth; i += kLanes) lost[i] = {};
  warp.sync();
  // A round usually leaves a third of the breaks. One lane takes the rest when that no longer pays.
  for (std::uint32_t before = ~0U; breaks.count > 8 && breaks.count < before - before / 8;) {
    before = breaks.count;
    breaks.count = settle_near_breaks<kPooled>(warp, breaks, first, lost);
  }
  if (warp.lane() == 0) IhhMeasure::count_lost<kPooled>(breaks, first, lost);
  warp.sync();
}

}  // namespace detail

/// Does what `measure` does when it integrates row by row, and returns the same value to every
/// lane. The lanes compute the areas of 32 steps at once, which are then added in order so that
/// they round as on the CPU.
template <class Warp>
WINDROW_HD std::uint32_t walk_rows(Warp warp, const IhhMeasure& measure,
                                   const TransposedView& transposed, Core core, Breaks breaks,
                                   PairCounts* lost, Areas& areas) {
  const IhhMeasure::Classes classes = measure.classes_at(transposed, core);
  if (classes.pooled) {
    detail::count_lost<true>(warp, breaks, classes.first, lost);
  } else {
    detail::count_lost<false>(warp, breaks, classes.first, lost);
  }

  PairCounts identical = IhhMeasure::minus(classes.total, lost[0]);
  double first_sum = 0;
  double second_sum = 0;
  for (std::uint32_t base = 0;; base += kLanes) {
    const std::uint32_t step = base + warp.lane();
    const bool has_next = step < breaks.depth;
    const PairCounts own = has_next ? lost[step + 1] : PairCounts{};
    const PairCounts next = IhhMeasure::minus(
        identical,
        {detail::inclusive_wide_sum(warp, own.first), detail::inclusive_wide_sum(warp, own.second),
         classes.pooled ? detail::inclusive_wide_sum(warp, own.all) : 0});
    const PairCounts now{next.first + own.first, next.second + own.second, next.all + own.all};
    const bool first_goes_on = classes.first_goes_on(now);
    const bool second_goes_on = classes.second_goes_on(now);
    const double width = has_next ? transposed.widths[core.row - step] : 0;
    const double first_area = first_goes_on ? width * IhhMeasure::real(now.first + next.first) : 0;
    const double second_area =
        second_goes_on ? width * IhhMeasure::real(now.second + next.second) : 0;

    const std::uint32_t decayed = warp.ballot(!first_goes_on && !second_goes_on);
    const std::uint32_t ends = decayed | warp.ballot(!has_next);
    const unsigned taken = ends == 0 ? kLanes : lowest_bit(ends);
    for (unsigned lane = 0; lane < taken; ++lane) {
      first_sum += shuffle_wide(warp, first_area, lane);
      second_sum += shuffle_wide(warp, second_area, lane);
    }
    if (ends != 0) {
      const bool has_decayed = (decayed >> taken & 1) != 0;
      warp.sync();
      if (!has_decayed && base + taken < core.reach) return base + taken + 1;
      if (warp.lane() == 0) {
        areas = {IhhMeasure::area(first_sum, classes.total.first),
                 IhhMeasure::area(second_sum, classes.total.second), has_decayed};
      }
      return base + taken;
    }
    identical = {shuffle_wide(warp, next.first, kLanes - 1),
                 shuffle_wide(warp, next.second, kLanes - 1),
                 shuffle_wide(warp, next.all, kLanes - 1)};
  }
}

}  // namespace windrow::pbwt
