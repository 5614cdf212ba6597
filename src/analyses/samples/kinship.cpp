// The KING-robust kinship of pairs of samples.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "analyses/samples/kinship_table.hpp"
#include "analyses/samples/samples.hpp"
#include "core/usage.hpp"
#include "engine/matrix/snp_analysis.hpp"

namespace windrow::by_sample {
namespace {

/// What a shard saves.
struct KinshipState {
  std::vector<std::string> names;
  std::vector<std::uint8_t> has_calls;
  std::vector<double> min_kinship;             ///< The limit, if there is one.
  std::vector<std::vector<PairCounts>> pairs;  ///< Those of each sample with the later ones.
  SiteAccount account;

  void append(const KinshipState& later) {
    if (later.names != names)
      throw Error("the parts have different samples. Run the shards again.");
    for (std::size_t sample = 0; sample < pairs.size(); ++sample) {
      has_calls[sample] |= later.has_calls[sample];
      for (std::size_t i = 0; i < pairs[sample].size(); ++i) {
        PairCounts& sum = pairs[sample][i];
        const PairCounts& more = later.pairs[sample][i];
        sum = {sum.sites + more.sites, sum.hethet + more.hethet, sum.ibs0 + more.ibs0,
               sum.first_hets + more.first_hets, sum.second_hets + more.second_hets};
      }
    }
    account.append(later.account);
  }
  [[nodiscard]] bool is_sound() const {
    std::size_t later = names.size();
    return !names.empty() && pairs.size() == later && has_calls.size() == later &&
           std::all_of(pairs.begin(), pairs.end(),
                       [&](const auto& row) { return row.size() == --later; });
  }
  static void fields(auto& self, auto& visit) {
    visit(self.names, self.has_calls, self.min_kinship, self.pairs, self.account);
  }
};

void check_snps_for_kinship(std::uint64_t snps) {
  if (snps <= std::numeric_limits<std::uint32_t>::max()) return;
  throw Error(
      "there are more than the 4,294,967,295 SNPs that kinship can count. Choose fewer, as with "
      "--contigs.");
}

void explain_few_snps(const SiteAccount& account, const Notices& notices) {
  constexpr std::uint64_t kEnoughSnps = 10'000;
  constexpr double kEnoughBases = 2e7;
  constexpr std::size_t kManyLoci = 100;
  double bases = 0;
  for (const ContigExtent& contig : account.contigs)
    bases += static_cast<double>(contig.sites.length());
  const bool are_few = account.used() < kEnoughSnps;
  const bool are_close = bases < kEnoughBases && account.contigs.size() < kManyLoci;
  if (!are_few && !are_close && account.contigs.size() > 1) return;
  notices.say(fmt::format(
      "{}, so unrelated samples can pass for relatives, or even for duplicates. Degrees need tens "
      "of thousands of SNPs, from all over the genome.",
      are_few     ? fmt::format("There are only {} SNPs", account.used())
      : are_close ? fmt::format("The SNPs span only {:.2g} Mb", bases / 1e6)
                  : "The SNPs lie on one contig"));
}

/// If the counts of all pairs fit in memory, it adds each block of SNPs to them as it comes.
/// Otherwise the blocks wait in a file, which it reads once for each band of samples. In the first
/// case a GPU also sums the SNPs that it has decoded, and its sums are added at the end.
class Kinship final : public SnpAnalysis {
 public:
  Kinship(Run& run, const KinshipRequest& request, TableSink& sink, TableSink* unrelated)
      : SnpAnalysis(run, request.source,
                    {.command = "kinship", .pools_samples = true, .ignores_haploids = true}),
        request_(request),
        sink_(sink),
        unrelated_(unrelated),
        totals_(samples().size()),
        spills_(band_end(0, true) < samples().size()),
        on_gpus_(samples().words(), pool()),
        blocks_(pool(), ThreadPool::Priority::urgent) {
    if (!spills_) start_band(0, samples().size());
  }

  void check_job(std::span<const std::string> with_records) override {
    check_size_of_parts();
    SnpAnalysis::check_job(with_records);
  }
  void keep_to(const Shard& shard, Interval span) override {
    check_size_of_parts();
    SnpAnalysis::keep_to(shard, span);
  }

  void finish() override {
    explain_few_snps(end_snps(), notices());
    constexpr std::size_t kManySamples = 15'000;
    if (!request_.min_kinship && samples().size() > kManySamples) {
      notices().say(fmt::format(
          "The table has a row for each of {} pairs. --min-kinship 0.044 keeps only the relatives.",
          samples().size() * (samples().size() - 1) / 2));
    }
    KinshipTable table(samples().names, request_.min_kinship, sink_, unrelated_, pool());
    for_each_band([&](std::size_t first, std::size_t end) {
      table.add(first, end, [this](std::size_t sample, auto& pairs) { read(sample, pairs); });
    });
    summary_.rows = table.finish();
  }

  ShardFindings save(shards::PartWriter& part) override {
    KinshipState state{samples().names, samples_with_calls(), {}, {}, {}};
    if (request_.min_kinship) state.min_kinship = {*request_.min_kinship};
    for_each_band([&](std::size_t first, std::size_t end) {
      for (std::size_t sample = first; sample < end; ++sample)
        read(sample, state.pairs.emplace_back());
    });
    return save_state("kinship", state, part);
  }

 private:
  void check_size_of_parts() const {
    if (samples().size() <= limits::kShardedKinshipSamples) return;
    throw Error(
        fmt::format("a part of kinship holds every pair, and there are {} samples, above the limit "
                    "of {}. Leave out --split.",
                    samples().size(), limits::kShardedKinshipSamples));
  }

  [[nodiscard]] BatchResult process(const SnpBatch& given) const override {
    if (given.device() != nullptr && !spills_ && matrix::SampleProducts::can_hold(totals_.size())) {
      return {[self = self_, addition = on_gpus_.prepare(
                                 matrix::keep_codes_on_gpu(*given.device(), given.device_rows()),
                                 kinship_terms(given.has_marks()))]() mutable {
        check_snps_for_kinship(self->snps_ += addition.codes.layout.snps);
        self->has_gpu_sums_ = true;
        self->on_gpus_.add(std::move(addition));
      }};
    }
    const SnpBatch batch = given.on_host();
    return {
        [self = self_, snps = batch.rows.size(),
         coded = CodedSnps(batch.rows, samples().size(), kernels_)] { self->merge(coded, snps); }};
  }

  void merge(const CodedSnps& coded, std::size_t snps) {
    // The rows of 64 samples then stay in the second-level cache.
    constexpr std::size_t kBlockRows = 4096;
    constexpr std::size_t kBlockEntries = 4'000'000;
    check_snps_for_kinship(snps_ += snps);
    const std::size_t full = kBlockRows * samples().words();
    for (std::span<const std::uint64_t> rest = coded.dense; !rest.empty();) {
      const auto some = rest.first(std::min(rest.size(), full - open_.dense.size()));
      open_.dense.insert(open_.dense.end(), some.begin(), some.end());
      rest = rest.subspan(some.size());
      if (open_.dense.size() == full) close_block();
    }
    open_.entries.insert(open_.entries.end(), coded.entries.begin(), coded.entries.end());
    if (open_.entries.size() >= kBlockEntries) close_block();
  }

  void close_block() {
    blocks_.push([this, coded = std::exchange(open_, {})]() mutable {
      return SampleBlock(coded.dense, std::move(coded.entries), samples().words(), kernels_);
    });
    while (blocks_.size() > 1) take_block();
  }

  void take_block() {
    const SampleBlock block = blocks_.pop();
    for (std::size_t sample = 0; sample < totals_.size(); ++sample) {
      for (const Code code : {kHeterozygote, kRareHomozygote, kMissing})
        totals_[sample][code] += block.totals[sample][code];
      has_missing_ |= totals_[sample][kMissing] > 0;
    }
    if (spills_) {
      spilled_.emplace_back(block, file_);
    } else {
      add_to_band(block);
    }
  }

  /// Returns the end of the samples from `first` on whose pairs fit in memory.
  [[nodiscard]] std::size_t band_end(std::size_t first, bool has_missing) const {
    std::size_t end = first;
    for (std::size_t bytes = 0; end < samples().size(); end += PairStrip::kSamples) {
      bytes += PairStrip::bytes(end, samples().slots(), has_missing);
      if (end > first && bytes > request_.memory_bytes) break;
    }
    return std::min(end, samples().size());
  }

  void start_band(std::size_t first, std::size_t end) {
    band_first_ = first;
    band_.clear();
    for (; first < end; first += PairStrip::kSamples) band_.emplace_back(first, samples().slots());
  }

  void add_to_band(const SampleBlock& block) {
    for_each_on(pool(), band_.size(),
                [&](std::size_t strip) { band_[strip].add(block, has_missing_, kernels_); });
  }

  void take_gpu_sums() {
    on_gpus_.finish();
    has_missing_ |= has_missing_calls(on_gpus_);
    for_each_on(pool(), band_.size(),
                [&](std::size_t strip) { band_[strip].add(on_gpus_, has_missing_, totals_); });
  }

  void read(std::size_t sample, std::vector<PairCounts>& pairs) const {
    band_[(sample - band_first_) / PairStrip::kSamples].read(
        sample, static_cast<std::uint32_t>(snps_), totals_, pairs);
  }

  /// Counts the last SNPs, and calls `visit` with the samples of each band while `read` has them.
  void for_each_band(const std::function<void(std::size_t, std::size_t)>& visit) {
    close_block();
    take_block();
    if (has_gpu_sums_) take_gpu_sums();
    const std::size_t count = samples().size();
    if (!spills_) return visit(0, count);
    const auto& on_progress = run().executor.options().on_progress;
    const auto pairs_from = [count](std::size_t first) {
      return (count - first) * (count - first) / 2;
    };
    Progress progress{.bytes_total = pairs_from(0) * spilled_.size()};
    SampleBlock block;
    for (std::size_t first = 0, end = 0; first < count; first = end) {
      end = band_end(first, has_missing_);
      start_band(first, end);
      for (const SpilledBlock& spilled : spilled_) {
        spilled.read(file_, block);
        add_to_band(block);
        progress.bytes_done += pairs_from(first) - pairs_from(end);
        if (on_progress) on_progress(progress);
      }
      visit(first, end);
    }
  }

  Kinship* const self_ = this;
  KinshipRequest request_;
  TableSink& sink_;
  TableSink* unrelated_;
  matrix::Kernels kernels_ = matrix::chosen_kernels();

  std::uint64_t snps_ = 0;
  std::vector<CodeTotals> totals_;
  bool has_missing_ = false;
  CodedSnps open_;  ///< The SNPs of the next block.
  bool spills_;
  SpillFile file_{"the genotypes"};
  std::vector<SpilledBlock> spilled_;
  std::size_t band_first_ = 0;
  std::vector<PairStrip> band_;
  matrix::SampleProducts on_gpus_;
  bool has_gpu_sums_ = false;
  OrderedTasks<SampleBlock> blocks_;
};

}  // namespace
}  // namespace windrow::by_sample

namespace windrow {

void check_request(const KinshipRequest& request) {
  check_count_source(request.source);
  check_diploid(request.source.filters, "kinship");
  require_usage(request.min_kinship.value_or(0) <= 0.5,
                "--min-kinship is at most 0.5, which is the kinship of duplicates.");
}

Summarised<MatrixSummary> make_analysis(Run& run, const KinshipRequest& request, TableSink& table,
                                        TableSink* unrelated) {
  return Summarised<MatrixSummary>(
      std::make_unique<by_sample::Kinship>(run, request, table, unrelated));
}

shards::Job job_for(const KinshipRequest& request) {
  return checked_job_of_sums(request, nullptr);
}

void merge_kinship(const std::vector<shards::Part>& parts, TableSink& table, TableSink* unrelated,
                   ThreadPool& pool, const Notices& notices, CountSummary& summary) {
  const auto state = merged_state<by_sample::KinshipState>(parts, summary);
  require_snps(state.account, true);
  by_sample::check_snps_for_kinship(state.account.used());
  explain_uncalled_samples(state.names, state.has_calls, notices);
  by_sample::explain_few_snps(state.account, notices);
  std::optional<double> least;
  if (!state.min_kinship.empty()) least = state.min_kinship.front();
  by_sample::KinshipTable rows(state.names, least, table, unrelated, pool);
  rows.add(0, state.names.size(),
           [&state](std::size_t sample, auto& pairs) { pairs = state.pairs[sample]; });
  summary.rows = rows.finish();
}

}  // namespace windrow
