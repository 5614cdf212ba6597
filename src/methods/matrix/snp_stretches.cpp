#include "methods/matrix/snp_stretches.hpp"

#include <algorithm>
#include <utility>

#include "windrow/limits.hpp"

namespace windrow::matrix {

SnpRows Stretch::rows_of(std::size_t population) const {
  const std::vector<Slice>& parts = slices[population];
  if (parts.empty()) return {};
  SnpRows rows{parts.front().rows->words};
  std::size_t count = 0;
  for (const Slice& part : parts) count += part.end - part.begin;
  rows.snps.reserve(count);
  rows.copies.reserve(count * rows.words);
  for (const Slice& part : parts) rows.append(*part.rows, part.begin, part.end);
  return rows;
}

void StretchCutter::Held::add(const SharedRows& rows) {
  if (rows->size() > 0) slices_.push_back({rows, 0, rows->size()});
  for (const Snp& snp : rows->snps) positions_.push_back(snp.position);
}

std::size_t StretchCutter::Held::count_to(std::int64_t position) const {
  const std::span<const std::int64_t> all = positions();
  return static_cast<std::size_t>(std::upper_bound(all.begin(), all.end(), position) - all.begin());
}

std::vector<Stretch::Slice> StretchCutter::Held::first(std::size_t count) const {
  std::vector<Stretch::Slice> found;
  for (auto slice = slices_.begin(); count > 0; ++slice) {
    const std::size_t some = std::min(count, slice->end - slice->begin);
    found.push_back({slice->rows, slice->begin, slice->begin + some});
    count -= some;
  }
  return found;
}

void StretchCutter::Held::drop(std::size_t count) {
  dropped_ += count;
  if (2 * dropped_ > positions_.size()) {
    positions_.erase(positions_.begin(),
                     positions_.begin() + static_cast<std::ptrdiff_t>(std::exchange(dropped_, 0)));
  }
  while (count > 0) {
    Stretch::Slice& slice = slices_.front();
    const std::size_t some = std::min(count, slice.end - slice.begin);
    slice.begin += some;
    count -= some;
    if (slice.begin == slice.end) slices_.pop_front();
  }
}

void StretchCutter::add(std::size_t contig, const std::vector<SharedRows>& rows,
                        std::size_t known) {
  if (contig != contig_) flush();
  contig_ = contig;
  held_.resize(rows.size());
  for (std::size_t population = 0; population < rows.size(); ++population) {
    held_[population].add(rows[population]);
    if (rows[population]->size() > 0)
      last_position_ = std::max(last_position_, rows[population]->snps.back().position);
  }
  if (known > 0) known_.push_back({rows[0]->snps[0].position, rows[0]->snps[known - 1].position});
  cut(false);
}

void StretchCutter::flush() {
  cut(true);
  held_.clear();
  last_position_ = 0;
}

std::int64_t StretchCutter::next_end() const {
  constexpr std::size_t kMostSnps = 2048;
  std::int64_t end = known_.empty() ? limits::kPosition : known_.front().first - 1;
  for (const Held& held : held_) {
    const std::span<const std::int64_t> positions = held.positions();
    // Each further SNP adds its partners.
    std::size_t last = 0;
    for (std::size_t pairs = 0, reached = 0; last < std::min(positions.size(), kMostSnps); ++last) {
      const std::int64_t farthest = reach_(positions[last]);
      while (reached < positions.size() && positions[reached] <= farthest) ++reached;
      pairs += reached - last;
      if (pairs * held_.size() > most_pairs_) break;
    }
    if (last < positions.size()) end = std::min(end, positions[last]);
  }
  return reach_.in_windows ? reach_(end) : end;
}

void StretchCutter::cut(bool contig_is_complete) {
  for (std::int64_t end = 0; end < last_position_;) {
    const bool is_known = !known_.empty() && held_[0].positions()[0] == known_.front().first;
    end = is_known ? known_.front().last : next_end();
    if (!is_known && !contig_is_complete && reach_(end) > last_position_) break;
    if (is_known) known_.pop_front();
    Stretch stretch{contig_, {}, {}, is_known};
    for (Held& held : held_) {
      const std::size_t own = stretch.own.emplace_back(held.count_to(end));
      stretch.slices.push_back(held.first(is_known || own == 0 ? own : held.count_to(reach_(end))));
      held.drop(own);
    }
    if (*std::max_element(stretch.own.begin(), stretch.own.end()) > 0) take_(std::move(stretch));
  }
}

}  // namespace windrow::matrix
