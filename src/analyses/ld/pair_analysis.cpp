#include "analyses/ld/pair_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analyses/ld/mean_r2.hpp"
#include "core/suggest.hpp"
#include "core/text.hpp"

namespace windrow::linkage {
namespace {

/// An unphased heterozygote among this many SNPs at the start makes the run unphased.
constexpr std::uint64_t kDecidingSnps = 10'000;

/// Reads only until it knows whether a job is phased.
class PhaseFinder final : public PairAnalysis {
 public:
  PhaseFinder(Run& run, const LdRequest& request)
      : PairAnalysis(run, request, "ld", {1}, kSummedPairsInTask) {}

  bool find() {
    run().preview(*this, [this] { decide(true); });
    return is_phased();
  }

  void finish() override {}

 private:
  void take(matrix::Stretch /*stretch*/) override {}
  void decide(bool phased) override {
    summary_.phased = phased;
    throw ReadEnough();
  }
};

}  // namespace

PairAnalysis::PairAnalysis(Run& run, const LdRequest& request, std::string command,
                           matrix::Reach reach, std::size_t pairs_in_stretch)
    : SnpAnalysis(run, request.source, {.command = std::move(command)}),
      request_(request),
      reach_(reach),
      cutter_(reach, pairs_in_stretch,
              [this](matrix::Stretch stretch) {
                if (summary_.phased) return take(std::move(stretch));
                undecided_.push_back(std::move(stretch));
              }),
      common_in_(populations().size()) {
  summary_.phased = request.phased;
  knows_phase_ = request.phased.has_value();
  for (const SampleSlots::Group& group : samples().groups)
    fewest_samples_ = std::min(fewest_samples_, group.samples);
}

void PairAnalysis::find_unphased(const SnpBatch& batch, Common& found) const {
  for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
    for (std::size_t snp = on_contig.begin; snp < on_contig.end; ++snp) {
      const Snp& facts = batch.rows.snps[snp];
      if (facts.unphased == PlaneLayout::kNone) continue;
      found.first_unphased = snp;
      found.unphased = fmt::format("at {}:{}, sample {}", on_contig.contig, facts.position,
                                   text::quote(samples().name_at(facts.unphased)));
      return;
    }
  }
}

SnpAnalysis::BatchResult PairAnalysis::process(const SnpBatch& given) const {
  Common found;
  found.snps = given.rows.size();
  find_unphased(given, found);
  if (knows_phase_ && given.device() != nullptr) found.inner = sum_on_gpu(given, is_phased());
  const std::vector<std::uint8_t> is_inner = std::move(found.inner.is_inner);
  const SnpBatch batch = given.on_host([&](std::size_t snp) {
    return (is_inner.empty() || is_inner[snp] == 0) && may_be_common(given, snp);
  });
  for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
    std::vector<matrix::SharedRows>& rows = found.by_run.emplace_back(on_contig.number, 0).second;
    std::vector<std::uint32_t> sites;
    for (std::size_t population = 0; population < populations().size(); ++population) {
      rows.push_back(
          std::make_shared<SnpRows>(batch.common_snps(on_contig, population, request_.min_maf)));
      for (const Snp& snp : rows.back()->snps) sites.push_back(snp.site);
    }
    std::sort(sites.begin(), sites.end());
    found.common +=
        static_cast<std::size_t>(std::unique(sites.begin(), sites.end()) - sites.begin());
  }
  return {[self = self_, common = std::move(found)] { self->merge(common); }};
}

void PairAnalysis::merge(const Common& common) {
  const bool has_unphased = !common.unphased.empty();
  if (!summary_.phased && has_unphased && snps_ + common.first_unphased < kDecidingSnps)
    decide(false);
  snps_ += common.snps;
  if (!summary_.phased && snps_ >= kDecidingSnps) decide(true);
  if (has_unphased && is_phased()) {
    throw Error(fmt::format(
        "{} is heterozygous and not phased ('/' in place of '|'), and {}. Give --unphased, which "
        "compares doses in place of haplotypes.",
        common.unphased,
        request_.phased ? "--phased needs the phase" : "the first SNPs were phased"));
  }
  common_ += common.common + common.inner.common;
  for (std::size_t population = 0; population < common.inner.common_in.size(); ++population)
    common_in_[population] += common.inner.common_in[population];
  common.inner.merge();
  for (const auto& [number, rows] : common.by_run) {
    for (std::size_t population = 0; population < rows.size(); ++population)
      common_in_[population] += rows[population]->size();
    cutter_.add(contig_of(number), rows);
  }
}

void PairAnalysis::decide(bool phased) {
  summary_.phased = phased;
  knows_phase_ = true;
  for (matrix::Stretch& stretch : std::exchange(undecided_, {})) take(std::move(stretch));
}

SiteAccount PairAnalysis::end_pairs() {
  SiteAccount account = end_snps();
  if (!summary_.phased) decide(true);
  cutter_.flush();
  summary_.snps = common_;
  if (is_shard()) return account;
  if (common_ == 0) refuse_without_common_snps(snps_);
  std::vector<std::string> empty;
  std::vector<std::string> alone;
  for (std::size_t population = 0; population < populations().size(); ++population) {
    if (common_in_[population] == 0) {
      empty.push_back(populations()[population]);
    } else if (samples().groups[population].samples == 1) {
      alone.push_back(populations()[population]);
    }
  }
  if (!empty.empty()) {
    notices().say(fmt::format("These populations have no common SNP, and so no pairs: {}.",
                              list_some(empty)));
  }
  if (!alone.empty()) {
    notices().say(fmt::format("These populations have one sample, so their r² says nothing: {}.",
                              list_some(alone)));
  }
  return account;
}

void PairAnalysis::keep_to(const Shard& shard, Interval span) {
  SnpAnalysis::keep_to(shard, span);
  if (summary_.phased) return;
  Run whole(request_.source.inputs, shards::for_preview(run().executor.options()));
  summary_.phased = PhaseFinder(whole, request_).find();
  knows_phase_ = true;
}

ShardFindings PairAnalysis::save(shards::PartWriter& /*part*/) {
  finish();
  ShardFindings found = findings();
  found.used = common_;
  return found;
}

}  // namespace windrow::linkage
