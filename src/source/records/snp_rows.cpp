#include "source/records/snp_rows.hpp"

#include <bit>
#include <functional>

namespace windrow {

std::span<const PolyploidCall> SnpRows::polyploids_of(std::size_t snp) const {
  const auto first = std::partition_point(polyploids.begin(), polyploids.end(),
                                          [snp](const auto& call) { return call.snp < snp; });
  return {first, std::partition_point(first, polyploids.end(),
                                      [snp](const auto& call) { return call.snp == snp; })};
}

std::size_t SnpRows::bytes() const {
  return snps.size() * sizeof(Snp) + (copies.size() + marks.size()) * sizeof(std::uint64_t) +
         polyploids.size() * sizeof(PolyploidCall);
}

std::span<std::uint64_t> SnpRows::add(const Snp& snp) {
  snps.emplace_back(snp).has_marks = false;
  copies.resize(size() * words);
  return std::span(copies).last(words);
}

std::span<std::uint64_t> SnpRows::mark_last() {
  snps.back().has_marks = true;
  marks.resize(size() * words);
  return std::span(marks).last(words);
}

void SnpRows::add_part(const SnpRows& from, std::size_t snp, std::size_t first_word, DoseSum sum) {
  Snp& added = snps.emplace_back(from.snps[snp]);
  added.sum = sum;
  added.has_marks = false;
  const auto row = from.copies_of(snp).subspan(first_word, words);
  copies.insert(copies.end(), row.begin(), row.end());
  if (!from.snps[snp].has_marks) return;
  const auto own_marks = from.marks_of(snp).subspan(first_word, words);
  if (std::all_of(own_marks.begin(), own_marks.end(), std::logical_not<>())) return;
  std::copy(own_marks.begin(), own_marks.end(), mark_last().begin());
  for (PolyploidCall call : from.polyploids_of(snp)) {
    call.snp = static_cast<std::uint32_t>(size() - 1);
    call.slot -= static_cast<std::uint32_t>(first_word * kSamplesPerPlaneWord);
    if (call.slot < words * kSamplesPerPlaneWord) polyploids.push_back(call);
  }
}

void SnpRows::append(const SnpRows& from, std::size_t begin, std::size_t end) {
  for (std::size_t snp = begin; snp < end; ++snp) add_part(from, snp, 0, from.snps[snp].sum);
}

DoseSum SnpRows::sum_of(std::size_t snp, std::size_t first_word, std::uint32_t samples) const {
  const std::size_t count = (samples + kSamplesPerPlaneWord - 1) / kSamplesPerPlaneWord;
  int dose = 0;
  for (const std::uint64_t word : copies_of(snp).subspan(first_word, count)) {
    if (word != 0) dose += std::popcount(word);
  }
  DoseSum sum{static_cast<double>(dose), samples};
  if (!snps[snp].has_marks) return sum;
  for (const std::uint64_t word : marks_of(snp).subspan(first_word, count))
    sum.called -= static_cast<std::uint32_t>(std::popcount(missing_in(word)));
  for (const PolyploidCall& call : polyploids_of(snp)) {
    if (call.slot - first_word * kSamplesPerPlaneWord >= samples) continue;
    sum.dose += call.dose();
    ++sum.called;
  }
  return sum;
}

}  // namespace windrow
