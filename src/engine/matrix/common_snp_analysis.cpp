#include "engine/matrix/common_snp_analysis.hpp"

#include <utility>
#include <vector>

namespace windrow {

CommonSnpAnalysis::CommonSnpAnalysis(Run& run, const CountSource& source, std::string command,
                                     Choice choice)
    : SnpAnalysis(run, source,
                  {.command = std::move(command),
                   .pools_samples = true,
                   .takes_polyploids = !choice.prunes}),
      choice_(choice) {
  if (!choice.prunes) return;
  pruner_.emplace(choice.max_distance_bp, choice.max_r2, samples().groups[0].samples, pool(),
                  [this](std::size_t contig, const SnpRows& rows, std::size_t snp) {
                    keep(contig, rows, snp);
                  });
}

SnpAnalysis::BatchResult CommonSnpAnalysis::process(const SnpBatch& given) const {
  const auto is_common = [&](std::size_t snp) {
    return given.rows.snps[snp].sum.is_common(choice_.min_maf);
  };
  if (given.device() != nullptr && !pruner_) {
    const std::vector<std::uint32_t> common = given.choose(is_common);
    if (common.empty()) return {[] {}};
    if (std::function<void()> add = process_on_gpu(given, common)) {
      return {[self = self_, snps = common.size(), add_snps = std::move(add)] {
        self->kept_ += snps;
        add_snps();
      }};
    }
  }
  const SnpBatch batch = given.on_host(is_common);
  std::vector<matrix::Pruner::Piece> pieces;
  std::vector<std::size_t> numbers;
  for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
    pieces.push_back(
        {given.device() != nullptr && batch.runs.size() == 1
             ? batch.fetched_rows()
             : std::make_shared<SnpRows>(batch.common_snps(on_contig, 0, choice_.min_maf))});
    numbers.push_back(on_contig.number);
  }
  if (given.device() != nullptr && pruner_) link_on_gpu(*given.device(), batch, pieces);
  return {[self = self_, all = std::move(pieces), runs = std::move(numbers)]() mutable {
    for (std::size_t i = 0; i < all.size(); ++i)
      self->merge(self->contig_of(runs[i]), std::move(all[i]));
  }};
}

void CommonSnpAnalysis::link_on_gpu(const DeviceRows& device, const SnpBatch& common,
                                    std::span<matrix::Pruner::Piece> pieces) const {
  matrix::PairList list{0, samples().groups[0].samples, false, common.has_marks()};
  for (const Snp& snp : common.rows.snps) list.rows.push_back(common.sites.sites[snp.site].row);
  for (const matrix::Pruner::Piece& piece : pieces)
    list.add_ends(positions_of(piece.rows->snps), choice_.max_distance_bp);
  // The CPU takes dense SNPs with a long reach a stretch at a time, and so in less memory.
  constexpr std::size_t kMostWords = 4'000'000;
  const auto links = std::make_shared<matrix::Links>(list);
  if (links->words() == 0 || links->words() > kMostWords) return;
  matrix::link_on_gpu(device, list, choice_.max_r2, *links);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const SnpRows& rows = *pieces[i].rows;
    const bool ends_here = common.runs[i].number + 1 < common.sites.runs.size();
    pieces[i].links = links;
    pieces[i].offset = common.runs[i].begin;
    pieces[i].known = ends_here
                          ? rows.size()
                          : rows.count_to(rows.snps.back().position - choice_.max_distance_bp);
  }
}

void CommonSnpAnalysis::merge(std::size_t contig, matrix::Pruner::Piece piece) {
  if (pruner_) return pruner_->add(contig, std::move(piece));
  for (std::size_t snp = 0; snp < piece.rows->size(); ++snp) keep(contig, *piece.rows, snp);
}

void CommonSnpAnalysis::keep(std::size_t contig, const SnpRows& rows, std::size_t snp) {
  ++kept_;
  take(contig, rows, snp);
}

SiteAccount CommonSnpAnalysis::end_common_snps() {
  SiteAccount account = end_snps();
  if (pruner_) pruner_->finish();
  summary_.snps = kept_;
  if (kept_ == 0 && !is_shard()) refuse_without_common_snps(account.used());
  return account;
}

}  // namespace windrow
