#include "analyses/pca/pca.hpp"

#include <optional>

#include "analyses/pca/saved_snps.hpp"
#include "core/usage.hpp"
#include "engine/findings.hpp"

namespace windrow::components {
namespace {

std::vector<std::string> names_of(const auto& contigs) {
  std::vector<std::string> names;
  names.reserve(contigs.size());
  for (const auto& contig : contigs) names.push_back(contig.name);
  return names;
}

/// The PCA of all SNPs.
class Pca final : public PcaAnalysis {
 public:
  Pca(Run& run, const PcaRequest& request, PcaTables tables)
      : PcaAnalysis(run, request),
        has_loadings_(tables.loadings != nullptr),
        components_(samples().words(), request.memory_bytes, tables, pool()) {
    saved_.rows.words = samples().words();
    // Pruning leaves few SNPs. Their components are the same bytes on every machine, as those of a
    // study must be.
    if (!request.prune) components_.allow_gpus(run.executor, samples().size());
  }

  void finish() override {
    end_common_snps();
    if (has_loadings_) require_real_bases(tally(), "--loadings");
    components_.find(samples().size(), request_.components, run().executor.options(), summary_);
    components_.write(labels(), names_of(contigs()));
  }

  ShardFindings save(shards::PartWriter& part) override {
    saved_.account = end_common_snps();
    saved_.components = request_.components;
    saved_.has_coded_alleles = has_coded_alleles(tally());
    saved_.samples = labels();
    return write_state("pca", saved_, part);
  }

 private:
  void take(std::size_t contig, const SnpRows& rows, std::size_t snp) override {
    if (!is_shard()) return components_.add(contig, rows, snp);
    saved_.contig_of.push_back(static_cast<std::uint32_t>(contig));
    saved_.rows.append(rows, snp, snp + 1);
  }

  [[nodiscard]] std::function<void()> process_on_gpu(
      const SnpBatch& batch, std::span<const std::uint32_t> common) const override {
    return is_shard() ? nullptr : self_->components_.prepare(batch, common);
  }

  [[nodiscard]] SampleLabels labels() const {
    SampleLabels labels{samples().names, {}, samples_with_calls()};
    for (const std::uint32_t population : samples().population_of)
      labels.populations.push_back(shown_name(populations()[population]));
    return labels;
  }

  Pca* const self_ = this;
  bool has_loadings_;
  Components components_;
  SavedSnps saved_;
};

}  // namespace
}  // namespace windrow::components

namespace windrow {

void check_request(const PcaRequest& request) {
  check_count_source(request.source);
  check_snp_limits(request.min_maf, request.max_distance_bp, request.max_r2);
  require_usage(request.components >= 1 && request.components <= limits::kComponents,
                "--components must be from 1 to 500.");
  require_usage(
      request.window_bp >= 0 && request.window_bp <= limits::kPosition &&
          (request.window_snps == 0 || (request.window_snps >= 3 && request.window_bp == 0)),
      "a local PCA takes either --window, or --window-snps of at least 3.");
}

Summarised<MatrixSummary> make_analysis(Run& run, const PcaRequest& request, TableSink& table,
                                        TableSink* variance, TableSink* loadings) {
  if (request.window_bp == 0 && request.window_snps == 0)
    return Summarised<MatrixSummary>(std::make_unique<components::Pca>(
        run, request, components::PcaTables{&table, variance, loadings}));
  require_usage(variance == nullptr && loadings == nullptr,
                "a local PCA has neither --variance nor --loadings.");
  return Summarised<MatrixSummary>(components::make_local_pca(run, request, table));
}

shards::Job job_for(const PcaRequest& request) {
  shards::Job job = checked_job_of_sums(request, nullptr, nullptr);
  require_usage(request.window_bp == 0 && request.window_snps == 0,
                "a local PCA compares all windows with each other, so it cannot be split.");
  return job;
}

void merge_components(const std::vector<shards::Part>& parts, components::PcaTables tables,
                      ThreadPool& pool, const RunOptions& run, CountSummary& summary) {
  std::optional<components::Components> found;
  components::SavedSnps all;  // It has the samples and the account, but none of the SNPs.
  std::uint64_t snps = 0;
  for (const shards::Part& part : parts) {
    components::SavedSnps saved;
    StateReader reader(part);
    reader(saved);
    reader.require(saved.is_sound() && (!found || saved.samples.names == all.samples.names));
    if (!found) {
      found.emplace(saved.rows.words, PcaRequest().memory_bytes, tables, pool);
      all.components = saved.components;
      all.samples = saved.samples;
    }
    if (tables.loadings != nullptr && saved.has_coded_alleles) refuse_coded_alleles("--loadings");
    for (std::size_t snp = 0; snp < saved.rows.size(); ++snp, ++snps)
      found->add(all.account.contigs.size() + saved.contig_of[snp], saved.rows, snp);
    for (std::size_t sample = 0; sample < all.samples.names.size(); ++sample)
      all.samples.has_calls[sample] |= saved.samples.has_calls[sample];
    all.account.append(saved.account);
  }
  all.account.describe(summary);
  require_snps(all.account);
  explain_uncalled_samples(all.samples.names, all.samples.has_calls, Notices(run.on_notice));
  if (!found || snps == 0) refuse_without_common_snps(all.account.used());
  MatrixSummary unshown;
  found->find(all.samples.names.size(), all.components, run, unshown);
  found->write(all.samples, components::names_of(all.account.contigs));
}

}  // namespace windrow
