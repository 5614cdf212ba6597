#include "source/records/site_batch.hpp"

#include <numeric>

#include "core/numbers_below.hpp"

namespace windrow {

std::uint64_t RecordTally::records() const {
  return std::accumulate(by_status.begin(), by_status.end(), std::uint64_t{0});
}

RecordTally& RecordTally::operator+=(const RecordTally& other) {
  for (std::size_t status = 0; status < kRecordStatuses; ++status)
    by_status[status] += other.by_status[status];
  sites += other.sites;
  dropped_sites += other.dropped_sites;
  with_ancestral += other.with_ancestral;
  with_depth += other.with_depth;
  with_dp += other.with_dp;
  with_gq += other.with_gq;
  read_counts += other.read_counts;
  coded += other.coded;
  stacked += other.stacked;
  masked_calls += other.masked_calls;
  failed_calls += other.failed_calls;
  zero_depth_bases += other.zero_depth_bases;
  seen |= other.seen;
  return *this;
}

std::span<const std::uint64_t> SiteBatch::plane_at(const Site& site, Plane plane) const {
  const std::vector<std::uint64_t>& rows = planes[static_cast<std::size_t>(plane)];
  if (rows.empty()) return clear_row;
  return std::span(rows).subspan(site.row * plane_words, plane_words);
}

std::vector<std::uint64_t> SiteBatch::gather(Plane plane,
                                             std::span<const std::uint32_t> rows) const {
  if (device) return device->gather(plane, rows);
  std::vector<std::uint64_t> gathered;
  gathered.reserve(rows.size() * plane_words);
  for (const std::uint32_t row : rows) {
    const std::span<const std::uint64_t> bits = plane_at({0, 0, row, kNoBase, false}, plane);
    gathered.insert(gathered.end(), bits.begin(), bits.end());
  }
  return gathered;
}

std::vector<std::uint32_t> SiteBatch::rows_of_snps(std::span<const std::uint32_t> numbers) const {
  std::vector<std::uint32_t> rows(numbers.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = sites[snps.snps[numbers[i]].site].row;
  return rows;
}

SnpRows SiteBatch::gather_snps(std::span<const std::uint32_t> numbers) const {
  SnpRows chosen{snps.words};
  chosen.snps.reserve(numbers.size());
  std::size_t marked = 0;  // The SNPs up to the last that has marks.
  for (const std::uint32_t snp : numbers) {
    if (chosen.snps.emplace_back(snps.snps[snp]).has_marks) marked = chosen.size();
  }
  const std::vector<std::uint32_t> rows = rows_of_snps(numbers);
  chosen.copies = device->gather(Plane::alt, rows);
  chosen.marks = device->gather(Plane::missing, std::span(rows).first(marked));
  return chosen;
}

void SiteBatch::bring_to_host() {
  if (!device) return;
  counts = device->counts();
  if (snps.words > 0) {
    snps = gather_snps(numbers_below(snps.size()));
  } else if (plane_words > 0) {
    const std::vector<std::uint32_t> rows = numbers_below(counts.size() / groups);
    for (std::size_t plane = 0; plane < kPlanes; ++plane)
      planes[plane] = device->gather(static_cast<Plane>(plane), rows);
  }
  device.reset();
}

SiteBatch SiteBatch::outline() const {
  SiteBatch copy{{}, {}, {}, tally};
  copy.runs.reserve(runs.size());
  for (const ContigRun& run : runs) {
    copy.runs.push_back({run.contig,
                         run.length,
                         run.begin,
                         run.end,
                         run.first_site,
                         run.last_site,
                         run.first_record,
                         run.last_record,
                         {},
                         run.snps,
                         run.snps_before});
  }
  return copy;
}

}  // namespace windrow
