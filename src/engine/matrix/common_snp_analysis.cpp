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
      min_maf_(choice.min_maf) {
  if (!choice.prunes) return;
  pruner_.emplace(choice.max_distance_bp, choice.max_r2, samples().groups[0].samples, pool(),
                  [this](std::size_t contig, const SnpRows& rows, std::size_t snp) {
                    keep(contig, rows, snp);
                  });
}

SnpAnalysis::BatchResult CommonSnpAnalysis::process(const SnpBatch& given) const {
  const auto is_common = [&](std::size_t snp) {
    return given.rows.snps[snp].sum.is_common(min_maf_);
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
  std::vector<std::pair<std::size_t, SnpRows>> by_run;
  by_run.reserve(batch.runs.size());
  for (const SnpBatch::ContigSnps& on_contig : batch.runs)
    by_run.emplace_back(on_contig.number, batch.common_snps(on_contig, 0, min_maf_));
  return {[self = self_, pieces = std::move(by_run)]() mutable {
    for (auto& piece : pieces) self->merge(self->contig_of(piece.first), std::move(piece.second));
  }};
}

void CommonSnpAnalysis::merge(std::size_t contig, SnpRows rows) {
  if (pruner_) return pruner_->add(contig, std::move(rows));
  for (std::size_t snp = 0; snp < rows.size(); ++snp) keep(contig, rows, snp);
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
