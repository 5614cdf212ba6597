#include "source/cpu/snp_writer.hpp"

#include <algorithm>

namespace windrow {

void SnpWriter::start() {
  is_plain_ = false;
  bases_ = {};
  listed_.clear();
  orders_.clear();
  depths_.clear();
}

void SnpWriter::note_depths(RecordFormat& format) {
  if (context_.rules.sums_depths) format.read_depths(depths_);
}

std::size_t SnpWriter::count(RecordFormat& format, const RecordInfo& record,
                             std::span<CallTally> tallies, MaskedCalls& masked) {
  start();
  if (!record.snp) return format.count(tallies, masked);
  bases_.note(format.alleles());
  const SiteRules& rules = context_.rules;
  const Base alt = format.first_alt();
  std::size_t length = 0;
  if (!rules.haploid && alt != kNoBase && alt != record.ref) {
    std::fill(tallies.begin(), tallies.end(), CallTally{});
    columns_.assign((context_.samples.size() + kSamplesPerPlaneWord - 1) / kSamplesPerPlaneWord, 0);
    length = format.read_diploid_row(tallies, columns_, phase_);
    is_plain_ = length > 0 && phase_ != RowPhase::some;
  }
  if (!is_plain_) {
    std::fill(tallies.begin(), tallies.end(), CallTally{});
    length = format.list_calls(listed_, masked);
    for (ListedCall& listed : listed_) {
      listed.ordered = as_counted(listed.ordered, record.ref, rules);
      tallies[context_.group_of[listed.sample]].add(listed.ordered.call);
    }
  }
  note_depths(format);
  return length;
}

void SnpWriter::note_record(RecordFormat& format, const RecordInfo& record) {
  if (!record.snp) return;
  bases_.note(format.alleles());
  note_depths(format);
  orders_.resize(context_.samples.size());
  MaskedCalls counted_elsewhere;
  format.list_calls(listed_, counted_elsewhere);
  for (const auto& [sample, ordered] : listed_) orders_[sample].note(ordered, record.ref);
  listed_.clear();
}

void SnpWriter::set_call(std::size_t sample, Call call, Base ref) {
  if (ref != kNoBase && call.ploidy() == 2 && call.copies(ref) == 2) return;
  // Without a record that shows the order, as in an alignment, the phase is unknown.
  OrderedCall ordered{call, {kNoBase, kNoBase}, false};
  if (!orders_.empty()) ordered = {call, orders_[sample].copies, orders_[sample].phased};
  listed_.push_back({static_cast<std::uint32_t>(sample), ordered});
}

void SnpWriter::write(SiteBatch& batch, Base ref) {
  const Site& site = batch.sites.back();
  if (!site.varies()) return;
  batch.snps.words = context_.planes.words();
  const Snp snp{.position = site.first, .site = static_cast<std::uint32_t>(batch.sites.size() - 1)};
  if (is_plain_) {
    write_plain_row(batch, snp, ref);
  } else if (!write_listed_calls(batch, snp, ref)) {
    return;
  }
  if (depths_.empty()) return;
  batch.depths.resize(context_.planes.sample_at.size());
  for (std::size_t sample = 0; sample < depths_.size(); ++sample) {
    const std::uint32_t slot = context_.planes.slot_of[sample];
    if (slot == PlaneLayout::kNone || depths_[sample] < 0) continue;
    batch.depths[slot].reads += static_cast<std::uint64_t>(depths_[sample]);
    ++batch.depths[slot].snps;
  }
}

void SnpWriter::write_plain_row(SiteBatch& batch, Snp snp, Base ref) const {
  snp.counted = bases_.arrange(batch.sites.back().seen & seen::kBases, ref).counted;
  const std::size_t populations = context_.rules.populations;
  for (const AlleleCounts& counts :
       std::span(batch.counts).last(context_.rules.groups).first(populations)) {
    snp.sum.dose += counts.copies[snp.counted];
    snp.sum.called += static_cast<std::uint32_t>(counts.n() / 2);
  }
  const std::span<std::uint64_t> row = batch.snps.add(snp);
  context_.planes.arrange(columns_, row.data());
  if (phase_ == RowPhase::all) return;
  const auto word = std::find_if(row.begin(), row.end(), dose_one_in);
  if (word == row.end()) return;
  batch.snps.snps.back().unphased = static_cast<std::uint32_t>(
      (word - row.begin()) * kSamplesPerPlaneWord + std::countr_zero(dose_one_in(*word)) / 2);
}

bool SnpWriter::write_listed_calls(SiteBatch& batch, Snp snp, Base ref) const {
  const PlaneLayout& layout = context_.planes;
  std::uint32_t samples = 0;
  for (std::uint32_t group = 0; group < context_.rules.populations; ++group)
    samples += context_.group_sizes[group];
  std::uint32_t unlisted = samples;
  unsigned bases = 0;
  for (const auto& [sample, ordered] : listed_) {
    if (layout.slot_of[sample] == PlaneLayout::kNone) continue;
    --unlisted;
    bases |= usable_bases(ordered.call, context_.rules);
  }
  if (unlisted > 0) bases |= 1U << ref;
  if (count_bits(bases) != 2) return false;
  const SnpBases two = bases_.arrange(bases, ref);
  snp.counted = two.counted;

  SnpRows& rows = batch.snps;
  const std::span<std::uint64_t> copies = rows.add(snp);
  std::span<std::uint64_t> marks;
  std::uint32_t& unphased = rows.snps.back().unphased;
  for (const auto& [sample, ordered] : listed_) {
    const std::uint32_t slot = layout.slot_of[sample];
    if (slot == PlaneLayout::kNone) continue;
    const SnpCallBits bits = bits_in_snp(ordered, two, context_.rules);
    set_bits_at(copies, slot, bits.copies);
    if (bits.is_unphased) unphased = std::min(unphased, slot);
    if (bits.marks == 0) continue;
    if (marks.empty()) marks = rows.mark_last();
    set_bits_at(marks, slot, bits.marks);
    if (!bits.is_polyploid) continue;
    rows.polyploids.push_back({static_cast<std::uint32_t>(rows.size() - 1), slot,
                               static_cast<std::uint16_t>(ordered.call.copies(two.counted)),
                               static_cast<std::uint16_t>(ordered.call.called())});
  }
  // Spare slots between populations are clear, so they add nothing but their number.
  const auto slots = static_cast<std::uint32_t>(layout.sample_at.size());
  DoseSum& sum = rows.snps.back().sum = rows.sum_of(rows.size() - 1, 0, slots);
  sum.called -= slots - samples;
  return true;
}

}  // namespace windrow
