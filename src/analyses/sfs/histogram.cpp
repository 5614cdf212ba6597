#include "analyses/sfs/histogram.hpp"

#include <algorithm>
#include <utility>

namespace windrow::spectra {

void Histogram::add(Histogram more) {
  listed += more.listed;
  if (entries.empty()) {
    entries = std::move(more.entries);
    sorted = more.sorted;
    return;
  }
  // Most counts have been seen before. Both lists are mostly in order, so each search is short.
  const auto known = entries.begin() + static_cast<std::ptrdiff_t>(sorted);
  auto at = entries.begin();
  std::erase_if(more.entries, [&](const Entry& entry) {
    if (at == known || entry.counts < at->counts) at = entries.begin();
    auto end = at;
    for (std::ptrdiff_t step = 1; end != known && end->counts < entry.counts; step *= 2) {
      at = end;
      end += std::min(step, known - end);
    }
    at = std::partition_point(at, end, [&](const Entry& one) { return one.counts < entry.counts; });
    if (at == known || at->counts != entry.counts) return false;
    at->sites += entry.sites;
    return true;
  });
  entries.insert(entries.end(), more.entries.begin(), more.entries.end());
  if (entries.size() - sorted > sorted / 2) sort();
}

void Histogram::sort() {
  const auto by_counts = [](const Entry& one, const Entry& other) {
    return one.counts < other.counts;
  };
  const auto known = entries.begin() + static_cast<std::ptrdiff_t>(sorted);
  std::sort(known, entries.end(), by_counts);
  std::inplace_merge(entries.begin(), known, entries.end(), by_counts);
  sorted = 0;
  for (const Entry& entry : entries) {
    if (sorted > 0 && entries[sorted - 1].counts == entry.counts) {
      entries[sorted - 1].sites += entry.sites;
    } else {
      entries[sorted++] = entry;
    }
  }
  entries.resize(sorted);
}

Histogram Tallies::take(std::uint64_t listed) {
  Histogram histogram{{}, listed};
  histogram.entries.reserve(others_.size());
  for (const auto& [counts, sites] : others_) histogram.entries.push_back({counts, sites});
  others_ = {};
  for (std::uint32_t spectrum = 0; spectrum < ends_.size(); ++spectrum) {
    const Ends ends = std::exchange(ends_[spectrum], {});
    for (std::uint32_t cell = 0; cell < ends.sites.size(); ++cell) {
      const Counts::Axis axis{ends.n, cell < kEndCells ? cell : ends.n + kEndCells - cell};
      if (ends.sites[cell] > 0) histogram.entries.push_back({{spectrum, {axis}}, ends.sites[cell]});
    }
  }
  histogram.sort();
  return histogram;
}

}  // namespace windrow::spectra
