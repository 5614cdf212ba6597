#include "analyses/introgression/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "windrow/limits.hpp"

namespace windrow::gene_flow {

PairRows::PairRows(const TrioPlan& plan)
    : populations_(plan.names.size()), rows_(populations_ * populations_, kNone) {
  for (const Trio& trio : plan.trios) {
    for (std::size_t member = 0; member < 3; ++member) {
      const auto [low, high] = std::minmax(trio[member], trio[(member + 1) % 3]);
      if (row(low, high) != kNone) continue;
      rows_[low * populations_ + high] = rows_[high * populations_ + low] =
          static_cast<std::uint32_t>(pairs_.size());
      pairs_.push_back({low, high});
    }
  }
  if (pairs_.size() * populations_ > 4 * limits::kPopulationSets) {
    throw Error(
        fmt::format("the trios have {} pairs of {} populations, which is too many for one run. "
                    "Divide them among several.",
                    pairs_.size(), populations_));
  }
}

void TrioTotals::add(TrioTotals more) {
  complete_sites += more.complete_sites;
  complete.add(std::move(more.complete));
  incomplete.add(std::move(more.incomplete));
}

std::uint64_t TrioTotals::sites(const PairRows& rows, const Trio& trio) const {
  const std::size_t row = 3 * std::size_t{rows.row(trio[1], trio[2])};
  return complete_sites +
         static_cast<std::uint64_t>(from_units(incomplete[row * rows.populations() + trio[0]]));
}

double TrioTotals::denominator(const PairRows& rows, const Trio& trio) const {
  const std::size_t row = 3 * std::size_t{rows.row(trio[1], trio[2])} + (trio[2] < trio[1] ? 1 : 2);
  return unless_cancelled(from_units(complete[trio[2] * rows.populations() + trio[0]] +
                                     incomplete[row * rows.populations() + trio[0]]),
                          static_cast<double>(sites(rows, trio)));
}

PatternSummer::PatternSummer(const PairRows& rows)
    : rows_(rows),
      terms_(std::max(3 * rows.pairs().size(), rows.populations())),
      patterns_(rows.pairs().size(), rows.populations()),
      complete_(rows.populations(), rows.populations()),
      incomplete_(3 * rows.pairs().size(), rows.populations()) {}

void PatternSummer::add(const Frequencies& site, double o, double not_o) {
  const double* const p = site.p.data();
  const double* const q = site.q.data();
  RowTerm* term = terms_.data();
  if (o == 0) {
    // Only a pair that both carry the base adds anything.
    for (auto j = site.carriers.begin(); j != site.carriers.end(); ++j) {
      for (auto k = j + 1; k != site.carriers.end(); ++k) {
        const std::uint32_t row = rows_.row(*j, *k);
        if (row != PairRows::kNone) *term++ = {row, p[*j] * p[*k], 0};
      }
    }
  } else if (!site.carriers.empty()) {
    std::size_t row = 0;
    for (const auto& [j, k] : rows_.pairs())
      *term++ = pattern_term(row++, {p[j], q[j]}, {p[k], q[k]}, {o, not_o});
  }
  patterns_.add({terms_.data(), term}, site.q, site.p);
  add_totals(site, o);
}

void PatternSummer::add_totals(const Frequencies& site, double o) {
  RowTerm* term = terms_.data();
  const auto add_denominator = [&](std::size_t row, double p3) {
    if (p3 != o) *term++ = denominator_term(row, p3, o);
  };
  if (site.uncalled == 0) {
    ++complete_sites_;
    if (site.carriers.empty()) return;
    for (std::size_t k = 0; k < rows_.populations(); ++k) add_denominator(k, site.p[k]);
    return complete_.add({terms_.data(), term}, site.called, site.p);
  }
  for (std::size_t row = 0; row < rows_.pairs().size(); ++row) {
    const auto [j, k] = rows_.pairs()[row];
    if (site.called[j] == 0 || site.called[k] == 0) continue;
    *term++ = {3 * row, 1, 0};
    add_denominator(3 * row + 1, site.p[j]);
    add_denominator(3 * row + 2, site.p[k]);
  }
  incomplete_.add({terms_.data(), term}, site.called, site.p);
}

TrioTotals PatternSummer::take_totals() {
  return {std::exchange(complete_sites_, 0), complete_.take(), incomplete_.take()};
}

}  // namespace windrow::gene_flow
