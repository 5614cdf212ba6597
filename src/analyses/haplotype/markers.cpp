#include "analyses/haplotype/markers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "source/records/biallelic_counts.hpp"

namespace windrow {
namespace {

/// Adds `count` bits, up to 64, to the clear bits of `to` from number `at` on.
void put_bits(std::uint64_t* to, std::size_t at, std::uint64_t bits, std::size_t count) {
  to[at / 64] |= bits << at % 64;
  if (at % 64 + count > 64) to[at / 64 + 1] |= bits >> (64 - at % 64);
}

/// Closes the gaps that haploid samples leave in each population's bits.
void drop_absent_copies(MarkerStretch& stretch) {
  struct Piece {
    std::size_t word;
    int first;
    int length;
    std::size_t to;
  };
  const PlaneLayout& layout = stretch.input->context.planes;
  std::vector<Piece> pieces;
  for (std::size_t population = 0; population < stretch.haplotypes.size(); ++population) {
    std::size_t to = 64 * layout.first_word[population];
    for (std::size_t word = to / 64; word < layout.first_word[population + 1]; ++word) {
      for (std::uint64_t present = ~stretch.absent[word]; present != 0;) {
        const int first = std::countr_zero(present);
        const int length = std::countr_one(present >> first);
        pieces.push_back({word, first, length, to});
        to += static_cast<std::size_t>(length);
        present &= present + (std::uint64_t{1} << first);  // This clears the lowest run of ones.
      }
    }
  }
  std::vector<std::uint64_t> closed(stretch.bits.size());
  for (std::size_t row = 0; row < closed.size(); row += layout.words()) {
    for (const Piece& piece : pieces) {
      const std::uint64_t bits =
          stretch.bits[row + piece.word] >> piece.first & ~std::uint64_t{0} >> (64 - piece.length);
      put_bits(&closed[row], piece.to, bits, static_cast<std::size_t>(piece.length));
    }
  }
  stretch.bits = std::move(closed);
}

MarkerStretch begin_stretch(const SiteBatch& batch, const ContigRun& run, std::int64_t position,
                            std::span<const std::uint64_t> absent) {
  MarkerStretch stretch{batch.input, run.contig, run.length, position};
  stretch.absent.assign(absent.begin(), absent.end());
  const DecodeContext& context = batch.input->context;
  for (std::size_t population = 0; population < context.rules.populations; ++population) {
    std::uint32_t haplotypes = 2 * context.group_sizes[population];
    const std::size_t end = absent.empty() ? 0 : context.planes.first_word[population + 1];
    for (std::size_t word = context.planes.first_word[population]; word < end; ++word)
      haplotypes -= static_cast<std::uint32_t>(std::popcount(absent[word]));
    stretch.haplotypes.push_back(haplotypes);
  }
  return stretch;
}

/// Returns the rows of Plane::absent of the sites that have haploids, one after another.
std::vector<std::uint64_t> absent_rows(const SiteBatch& batch) {
  std::vector<std::uint32_t> rows;
  for (std::size_t i = 0; i < batch.sites.size(); ++i) {
    if (batch.plane_rows[i].has_haploids) rows.push_back(batch.sites[i].row);
  }
  return batch.gather(Plane::absent, rows);
}

/// Gives each stretch the alleles of its markers, which are `rows` of the batch.
void fetch_alleles(const SiteBatch& batch, std::span<const std::uint32_t> rows,
                   std::vector<MarkerStretch>& stretches) {
  std::vector<std::uint64_t> bits = batch.gather(Plane::alt, rows);
  if (stretches.size() == 1) {
    stretches.front().bits = std::move(bits);
  } else {
    const std::uint64_t* next = bits.data();
    for (MarkerStretch& stretch : stretches) {
      const std::size_t words = stretch.markers.size() * batch.plane_words;
      stretch.bits.assign(next, next + words);
      next += words;
    }
  }
  for (MarkerStretch& stretch : stretches) {
    if (!stretch.absent.empty()) drop_absent_copies(stretch);
  }
}

}  // namespace

InputSpec for_haplotypes(InputSpec spec, bool assume_phased) {
  spec.planes = assume_phased ? PlaneUse::haplotypes_as_written : PlaneUse::haplotypes;
  spec.filters.biallelic = false;
  spec.filters.max_missing = 1;
  spec.iupac_heterozygotes = false;
  return spec;
}

bool is_common(std::size_t alt_copies, std::size_t haplotypes, double maf) {
  const std::size_t minor = std::min(alt_copies, haplotypes - alt_copies);
  return haplotypes > 0 && static_cast<double>(minor) / static_cast<double>(haplotypes) >= maf;
}

bool MarkerCounts::is_common_overall(double maf) const {
  return is_common(std::accumulate(alt_copies.begin(), alt_copies.end(), std::size_t{0}),
                   std::accumulate(haplotypes.begin(), haplotypes.end(), std::size_t{0}), maf);
}

void MarkerStretch::append_to(HaplotypeMatrix& matrix, std::size_t marker,
                              std::span<const std::size_t> populations) const {
  matrix.haplotypes = 0;
  for (const std::size_t population : populations) matrix.haplotypes += haplotypes[population];
  matrix.markers.push_back(markers[marker]);
  if (populations.size() == 1) {
    const std::uint64_t* const from = alleles(marker, populations.front());
    matrix.bits.insert(matrix.bits.end(), from, from + matrix.words());
    return;
  }
  std::size_t at = matrix.bits.size() * 64;
  matrix.bits.resize(matrix.bits.size() + matrix.words());
  for (const std::size_t population : populations) {
    const std::uint64_t* from = alleles(marker, population);
    for (std::size_t left = haplotypes[population]; left > 0; ++from) {
      const std::size_t count = std::min<std::size_t>(left, 64);
      put_bits(matrix.bits.data(), at, *from, count);
      at += count;
      left -= count;
    }
  }
}

std::vector<MarkerStretch> find_markers(const SiteBatch& batch, const MarkerFilter& filter) {
  BiallelicCounts all_counts(batch, batch.input->context.rules.populations);
  const std::vector<std::uint64_t> all_absent = absent_rows(batch);
  std::span<const std::uint64_t> absent_ahead = all_absent;

  std::vector<MarkerStretch> stretches;
  std::vector<std::uint32_t> kept_rows;
  std::vector<std::uint32_t> alt_copies(batch.input->context.rules.populations);
  for (const ContigRun& run : batch.runs) {
    for (std::size_t i = run.begin; i < run.end; ++i) {
      const Site& site = batch.sites[i];
      const PlaneRow row = batch.plane_rows[i];
      const auto absent = absent_ahead.first(row.has_haploids ? batch.plane_words : 0);
      absent_ahead = absent_ahead.subspan(absent.size());
      if (i == run.begin ||
          !std::equal(absent.begin(), absent.end(), stretches.back().absent.begin(),
                      stretches.back().absent.end())) {
        stretches.push_back(begin_stretch(batch, run, site.first, absent));
      }
      MarkerStretch& stretch = stretches.back();

      const Marker marker{site.first, site.ref, row.alt, site.ancestral};
      const bool has_alt = marker.alt != kNoBase && marker.alt != marker.ref;
      const std::span<const AlleleCounts> counts = all_counts.at(site);
      for (std::size_t population = 0; population < alt_copies.size(); ++population)
        alt_copies[population] = has_alt ? counts[population].copies[marker.alt] : 0;
      const MarkerStatus status = filter({run.contig, marker, alt_copies, stretch.haplotypes});
      ++stretch.tally[static_cast<std::size_t>(status)];
      if (status != MarkerStatus::kept) continue;
      stretch.markers.push_back(marker);
      for (const std::uint32_t copies : alt_copies) stretch.alt_counts.push_back(copies);
      kept_rows.push_back(site.row);
    }
  }
  fetch_alleles(batch, kept_rows, stretches);
  return stretches;
}

void PloidyWatch::check(const MarkerStretch& stretch) {
  const bool goes_on = stretch.contig == contig_;
  contig_ = stretch.contig;
  if (stretch.input == input_ && stretch.absent == absent_) return;
  input_ = stretch.input;
  absent_ = stretch.absent;
  std::vector<Member> members;
  const DecodeContext& context = input_->context;
  for (std::size_t slot = 0; slot < context.planes.sample_at.size(); ++slot) {
    const std::uint32_t sample = context.planes.sample_at[slot];
    if (sample == PlaneLayout::kNone) continue;
    const std::size_t second_copy = 2 * slot + 1;
    members.push_back(
        {context.samples[sample],
         !absent_.empty() && (absent_[second_copy / 64] >> second_copy % 64 & 1) != 0});
  }
  if (goes_on) compare(members, stretch);
  members_ = std::move(members);
}

void PloidyWatch::compare(const std::vector<Member>& members, const MarkerStretch& stretch) const {
  const auto differ = std::mismatch(members.begin(), members.end(), members_.begin(),
                                    members_.end(), [](const Member& a, const Member& b) {
                                      return a.sample == b.sample && a.haploid == b.haploid;
                                    });
  const bool in_new = differ.first != members.end();
  const bool in_old = differ.second != members_.end();
  if (!in_new && !in_old) return;
  const Member& member = in_new ? *differ.first : *differ.second;
  if (in_new && in_old && member.sample == differ.second->sample) {
    throw Error(fmt::format(
        "{}: at {}:{}, sample '{}' is {}, unlike earlier on the contig, so its haplotypes cannot "
        "be followed. Take each stretch of one ploidy by itself: leave the others out with "
        "--exclude-regions or, in haplo, choose one with --region.",
        input_->name(), contig_, stretch.first_position, member.sample,
        member.haploid ? "haploid" : "diploid"));
  }
  throw Error(fmt::format(
      "{}: contig '{}' goes on from an earlier input whose samples differ, from '{}' on. Give the "
      "files the same samples in the same order, as with bcftools view -S.",
      input_->name(), contig_, member.sample));
}

}  // namespace windrow
