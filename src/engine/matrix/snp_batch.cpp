#include "engine/matrix/snp_batch.hpp"

#include <functional>
#include <utility>

#include "core/numbers_below.hpp"
#include "source/input.hpp"

namespace windrow {
namespace {

/// Clears the first bit of each sample that has a call at one of the SNPs, which all have marks.
void clear_called(const SnpRows& rows, std::vector<std::uint64_t>& uncalled) {
  for (std::size_t snp = 0; snp < rows.size(); ++snp) {
    const auto marks = rows.marks_of(snp);
    for (std::size_t word = 0; word < rows.words; ++word) uncalled[word] &= marks[word];
  }
  for (const PolyploidCall& call : rows.polyploids) {
    uncalled[call.slot / kSamplesPerPlaneWord] &=
        ~(std::uint64_t{1} << call.slot % kSamplesPerPlaneWord * 2);
  }
}

}  // namespace

SnpBatch::SnpBatch(const SiteBatch& batch, const SampleSlots& slots)
    : SnpBatch(batch, slots,
               slots.fits(batch.input->context) ? nullptr : rearranged(batch, slots)) {}

SnpBatch::SnpBatch(const SiteBatch& batch, const SampleSlots& slots, OwnSnps own)
    : samples_(slots),
      own_(std::move(own)),
      sites(batch),
      rows((own_ ? *own_ : batch).snps),
      depths((own_ ? *own_ : batch).depths) {
  for (std::size_t number = 0, end = 0; number < batch.runs.size(); ++number) {
    const std::size_t begin = end;
    const auto is_earlier = [&](const Snp& snp) { return snp.site < batch.runs[number].end; };
    end = static_cast<std::size_t>(
        std::partition_point(rows.snps.begin(), rows.snps.end(), is_earlier) - rows.snps.begin());
    if (end > begin) runs.push_back({number, batch.runs[number].contig, begin, end});
  }
}

SnpBatch::OwnSnps SnpBatch::with_bits(const SiteBatch& batch,
                                      std::span<const std::uint32_t> numbers) {
  const auto own = std::make_shared<SiteBatch>();
  own->snps = batch.gather_snps(numbers);
  own->depths = batch.depths;
  own->input = batch.input;
  return own;
}

SnpBatch::OwnSnps SnpBatch::rearranged(const SiteBatch& batch, const SampleSlots& slots) {
  const OwnSnps on_host =
      batch.device ? with_bits(batch, numbers_below(batch.snps.size())) : nullptr;
  return std::make_shared<SiteBatch>(slots.rearranged(on_host ? *on_host : batch));
}

std::vector<std::uint32_t> SnpBatch::device_rows() const {
  return sites.rows_of_snps(numbers_below(rows.size()));
}

SnpRows SnpBatch::common_snps(const ContigSnps& run, std::size_t group, double min_maf) const {
  const SampleSlots::Group& own = samples_.groups[group];
  SnpRows common{own.words};
  for (std::size_t snp = run.begin; snp < run.end; ++snp) {
    if (!may_be_common(snp, own.samples, min_maf)) continue;
    const DoseSum sum = samples_.sum_in(own, rows, snp);
    if (sum.is_common(min_maf)) common.add_part(rows, snp, own.first_word, sum);
  }
  return common;
}

std::vector<std::uint64_t> SnpBatch::never_called() const {
  std::vector<std::uint64_t> uncalled(rows.words);
  if (!std::all_of(rows.snps.begin(), rows.snps.end(), std::mem_fn(&Snp::has_marks)))
    return uncalled;
  std::fill(uncalled.begin(), uncalled.end(), kFirstBits);
  if (device() == nullptr) {
    clear_called(rows, uncalled);
    return uncalled;
  }
  // The first few SNPs nearly always have a call of every sample.
  for (std::size_t first = 0, end = 0; end < rows.size(); first = end) {
    end = std::min(rows.size(), 256 + 16 * first);
    clear_called(sites.gather_snps(numbers_below(end, first)), uncalled);
    if (std::all_of(uncalled.begin(), uncalled.end(), std::logical_not<>())) break;
  }
  return uncalled;
}

bool SnpBatch::has_marks() const {
  return std::any_of(rows.snps.begin(), rows.snps.end(), std::mem_fn(&Snp::has_marks));
}

}  // namespace windrow
