#include "engine/matrix/snp_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "core/usage.hpp"
#include "io/sample_names.hpp"

namespace windrow {
namespace {

/// Enters the sites that are no SNPs in `drops`.
void count_other_sites(const SiteBatch& batch, Drops& drops) {
  auto snp = batch.snps.snps.begin();
  for (std::size_t number = 0; number < batch.sites.size(); ++number) {
    const Site& site = batch.sites[number];
    if (snp != batch.snps.snps.end() && snp->site == number) {
      ++snp;
    } else if (has_two_bases(site.seen & seen::kBases, site, drops)) {
      ++drops[Drop::one_base];  // Only calls that count as missing have the other.
    }
  }
}

}  // namespace

void explain_uncalled_samples(std::span<const std::string> names,
                              std::span<const std::uint8_t> has_calls, const Notices& notices) {
  std::vector<std::string> uncalled;
  for (std::size_t sample = 0; sample < names.size(); ++sample) {
    if (has_calls[sample] == 0) uncalled.push_back(names[sample]);
  }
  if (uncalled.empty()) return;
  notices.say(fmt::format(
      "{} of the samples {} no usable call at any SNP: {}. --exclude-samples leaves samples out.",
      uncalled.size(), uncalled.size() == 1 ? "has" : "have", list_samples(uncalled)));
}

void require_snps(const SiteAccount& account, bool ignores_haploids) {
  account.require_some(
      ignores_haploids
          ? "A SNP needs two bases among the complete diploid calls. For haploids, use pca or scan."
          : "A SNP needs two bases among the complete calls of the chosen samples.");
}

void refuse_without_common_snps(std::uint64_t snps) {
  throw Error(fmt::format(
      "none of the {} SNPs is common enough: each is below --min-maf, or does not vary within a "
      "population. Lower --min-maf, or choose more samples.",
      snps));
}

void check_diploid(const Filters& filters, std::string_view command) {
  if (!filters.haploid) return;
  throw UsageError(fmt::format(
      "{} needs heterozygotes, so it cannot take --haploid. For haploids, use pca or scan.",
      command));
}

void check_snp_limits(double min_maf, std::int64_t max_distance_bp, double max_r2) {
  require_usage(min_maf >= 0 && min_maf <= 0.5, "--min-maf must be from 0 to 0.5.");
  require_usage(max_distance_bp > 0 && max_distance_bp <= limits::kPosition,
                "--max-distance must be from 1 to 10^15 bases.");
  require_usage(max_r2 >= 0 && max_r2 <= 1, "--max-r2 must be from 0 to 1.");
}

SnpAnalysis::SnpAnalysis(Run& run, const CountSource& source, Demands demands)
    : CountAnalysis(run, source,
                    [&] {
                      InputSpec spec = input_spec_of(source);
                      spec.ancestral = Ancestral::ref;
                      spec.planes = PlaneUse::snps;
                      spec.pools_samples = demands.pools_samples;
                      spec.sums_depths = demands.sums_depths;
                      spec.ignores_haploids = demands.ignores_haploids;
                      return spec;
                    }(),
                    {}),
      demands_(std::move(demands)),
      samples_(first_context()),
      never_called_(samples_.words(), kFirstBits) {
  summary_.samples = samples_.size();
  if (samples_.size() == 1 && !demands_.takes_one_sample) {
    throw Error(fmt::format(
        "{} compares samples, and {} is the only one. Give a file of several, as bcftools merge "
        "makes, or choose more of them.",
        demands_.command, text::quote(samples_.names.front())));
  }
}

CountAnalysis::Counted SnpAnalysis::count(const SiteBatch& batch, Drops& drops) const {
  count_other_sites(batch, drops);
  if (batch.snps.size() == 0) return {[](const SiteBatch&) {}};
  const SnpBatch snps(batch, samples_);
  std::vector<std::pair<std::size_t, Interval>> spans;
  spans.reserve(snps.runs.size());
  for (const SnpBatch::ContigSnps& on_contig : snps.runs) {
    spans.emplace_back(on_contig.number, Interval{snps.rows.snps[on_contig.begin].position,
                                                  snps.rows.snps[on_contig.end - 1].position});
  }
  check_calls(snps);
  BatchResult made = process(snps);
  return {[self = base_, spans = std::move(spans), uncalled = snps.never_called(),
           merge = std::move(made.merge)](const SiteBatch&) {
            self->snp_spans_.resize(self->contigs().size(), kNoSnps);
            for (const auto& [number, span] : spans) {
              Interval& whole = self->snp_spans_[self->contig_of(number)];
              whole = {whole.length() == 0 ? span.first : whole.first, span.last};
            }
            for (std::size_t word = 0; word < uncalled.size(); ++word)
              self->never_called_[word] &= uncalled[word];
            merge();
          },
          made.bytes};
}

void SnpAnalysis::check_calls(const SnpBatch& batch) const {
  if (demands_.takes_polyploids || batch.rows.polyploids.empty()) return;
  const PolyploidCall& call = batch.rows.polyploids.front();
  const auto on_contig = std::find_if(batch.runs.begin(), batch.runs.end(),
                                      [&](const auto& one) { return call.snp < one.end; });
  throw Error(fmt::format(
      "at {}:{}, sample {} has {} copies, and {} takes calls of one or two. Leave the polyploids "
      "out with --exclude-samples, or with --pops and --only.",
      on_contig->contig, batch.rows.snps[call.snp].position,
      text::quote(samples_.name_at(call.slot)), call.ploidy, demands_.command));
}

std::vector<std::uint8_t> SnpAnalysis::samples_with_calls() const {
  std::vector<std::uint8_t> has_calls(samples_.size(), 1);
  for (std::size_t word = 0; word < never_called_.size(); ++word) {
    for_each_slot(word, never_called_[word], [&](std::size_t slot) {
      if (samples_.sample_at[slot] != PlaneLayout::kNone) has_calls[samples_.sample_at[slot]] = 0;
    });
  }
  return has_calls;
}

SiteAccount SnpAnalysis::end_snps() {
  SiteAccount account = end_reading(summary_);
  summary_.snps = account.used();
  if (is_shard()) return account;
  require_snps(account, demands_.ignores_haploids);
  explain_uncalled_samples(samples_.names, samples_with_calls(), notices());
  return account;
}

void SnpAnalysis::for_each_window(std::size_t contig, std::int64_t window_bp,
                                  const std::function<void(std::int64_t, Interval)>& visit) const {
  const Interval snps = snp_span(contig);
  if (snps.length() == 0) return;
  const Contig& known = contigs()[contig];
  if (snps.length() / window_bp > limits::kWindows) {
    throw Error(fmt::format(
        "contig {} would have more windows than the limit of {}. Use a larger --window.",
        text::quote(known.name), limits::kWindows));
  }
  const Interval bases =
      selection().span().overlap({1, known.length > 0 ? known.length : 2 * limits::kPosition});
  for (std::int64_t number = (snps.first - 1) / window_bp; number * window_bp < snps.last; ++number)
    visit(number, bases.overlap({number * window_bp + 1, (number + 1) * window_bp}));
}

}  // namespace windrow
