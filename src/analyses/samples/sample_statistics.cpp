// Each sample's missing calls, heterozygosity, inbreeding, singletons and depth.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "analyses/samples/samples.hpp"
#include "analyses/samples/slot_sums.hpp"
#include "core/not_available.hpp"
#include "core/suggest.hpp"
#include "engine/matrix/snp_analysis.hpp"
#include "io/table_output.hpp"

namespace windrow::by_sample {
namespace {

/// One sample's sums over SNPs.
struct SampleSums {
  Sum expected = 0;  ///< The heterozygotes that it would have without inbreeding, in fixed point.
  std::uint64_t missing = 0;
  std::uint64_t heterozygous = 0;
  std::uint64_t singletons = 0;
  DepthSum depth;

  void operator+=(const SampleSums& more) {
    expected += more.expected;
    missing += more.missing;
    heterozygous += more.heterozygous;
    singletons += more.singletons;
    depth = {depth.reads + more.depth.reads, depth.snps + more.depth.snps};
  }

  static void fields(auto& self, auto& visit) {
    visit(self.expected, self.missing, self.heterozygous, self.singletons, self.depth.reads,
          self.depth.snps);
  }
};

/// All that the table follows from. A shard saves it.
struct SamplesState {
  std::vector<std::string> names;
  std::vector<std::string> populations;  ///< One for each sample.
  std::vector<SampleSums> sums;
  SiteAccount account;

  void append(const SamplesState& later) {
    for (std::size_t i = 0; i < std::min(sums.size(), later.sums.size()); ++i)
      sums[i] += later.sums[i];
    account.append(later.account);
  }
  [[nodiscard]] bool is_sound() const {
    return populations.size() == names.size() && sums.size() == names.size();
  }
  static void fields(auto& self, auto& visit) {
    visit(self.names, self.populations, self.sums, self.account);
  }
};

void write_samples(const SamplesState& state, TableSink& sink, ThreadPool& pool,
                   const Notices& notices) {
  std::map<std::string, std::size_t> sizes;
  for (const std::string& population : state.populations) ++sizes[population];
  std::vector<std::string> alone;
  for (const auto& [population, size] : sizes) {
    if (size == 1) alone.push_back(population);
  }
  if (state.names.size() == 1) {
    notices.say(
        "With one sample, only its heterozygous sites are SNPs, so heterozygosity, f and "
        "singletons say nothing. scan gives its heterozygosity for each base, as pi.");
  } else if (!alone.empty()) {
    notices.say(fmt::format(
        "These populations have one sample, which gives no allele frequencies, so its f is NA: {}. "
        "Put the sample with its closest population.",
        list_some(alone)));
  }
  TableOutput table(
      sink,
      make_schema({text_field("sample"), text_field("population"), integer_field("sites"),
                   integer_field("missing"), integer_field("heterozygous"),
                   real_field("heterozygosity"), real_field("f"), integer_field("singletons"),
                   real_field("mean_depth")}),
      pool);
  const std::uint64_t snps = state.account.used();
  for (std::size_t sample = 0; sample < state.names.size(); ++sample) {
    const SampleSums& sums = state.sums[sample];
    const auto heterozygous = static_cast<double>(sums.heterozygous);
    table.text(state.names[sample]).text(state.populations[sample]);
    table.integer(snps - sums.missing).integer(sums.missing).integer(sums.heterozygous);
    table.real(heterozygous / static_cast<double>(snps - sums.missing));
    const bool is_alone = sizes[state.populations[sample]] == 1;
    table.real(is_alone ? kNotAvailable : 1 - heterozygous / fixed_value(sums.expected))
        .integer(sums.singletons);
    table.real(static_cast<double>(sums.depth.reads) / static_cast<double>(sums.depth.snps));
    table.end_row();
  }
  table.finish();
}

/// Credits each of a SNP's two bases that has only one copy to the sample that holds it.
void add_singletons(const SnpRows& rows, std::size_t snp, const SampleSlots& samples,
                    std::vector<SampleSums>& by_slot) {
  const auto find = [&](bool counted) {
    BaseCopies found = find_copies(rows.copies_of(snp).data(), rows.marks_of(snp).data(),
                                   samples.occupied.data(), rows.words, counted);
    for (const PolyploidCall& call : rows.polyploids_of(snp)) {
      const unsigned own = counted ? call.counted : call.ploidy - call.counted;
      if (own > 0) found = {found.total + own, call.slot};
    }
    return found;
  };
  for_each_singleton(rows.snps[snp].sum, find,
                     [&](std::size_t slot) { ++by_slot[slot].singletons; });
}

class SampleStatistics final : public SnpAnalysis {
 public:
  SampleStatistics(Run& run, const SamplesRequest& request, TableSink& sink)
      : SnpAnalysis(run, request.source,
                    {.command = "samples",
                     .sums_depths = true,
                     .takes_polyploids = true,
                     .takes_one_sample = true}),
        sink_(sink) {
    state_.names = samples().names;
    for (const std::uint32_t population : samples().population_of)
      state_.populations.push_back(shown_name(populations()[population]));
    state_.sums.resize(samples().size());
  }

  void finish() override {
    state_.account = end_snps();
    write_samples(state_, sink_, pool(), notices());
    summary_.rows = samples().size();
  }

  ShardFindings save(shards::PartWriter& part) override {
    return save_state("samples", state_, part);
  }

 private:
  /// Adds a SNP to the sums of a population's samples. It returns the expected heterozygosity,
  /// which it has taken from the samples without a call, and which the caller is to add to all.
  Sum add_snp(const SnpRows& rows, std::size_t snp, const SampleSlots::Group& group,
              std::vector<SampleSums>& by_slot) const {
    const DoseSum sum = samples().sum_in(group, rows, snp);
    const Sum expected = expected_heterozygosity(sum);
    const auto copies = rows.copies_of(snp);
    const auto marks = rows.marks_of(snp);
    const std::size_t end = group.first_word + group.words;
    for (std::size_t word = group.first_word; word < end && sum.varies(); ++word) {
      for_each_slot(word, dose_one_in(copies[word]),
                    [&](std::size_t slot) { ++by_slot[slot].heterozygous; });
    }
    if (marks.empty()) return expected;
    for (std::size_t word = group.first_word; word < end; ++word) {
      for_each_slot(word, missing_in(marks[word]), [&](std::size_t slot) {
        ++by_slot[slot].missing;
        by_slot[slot].expected -= expected;
      });
    }
    for (const PolyploidCall& call : rows.polyploids_of(snp)) {
      if (call.slot - group.first_word * kSamplesPerPlaneWord >= group.samples) continue;
      SampleSums& sums = by_slot[call.slot];
      --sums.missing;
      sums.expected += expected;
      if (call.counted > 0 && call.counted < call.ploidy) ++sums.heterozygous;
    }
    return expected;
  }

  void explain_polyploids() {
    notices().say_once(
        "polyploid f",
        "Some calls have more than two copies. f compares their heterozygosity with that of "
        "diploids, so it is far below 0 in an outbred polyploid.");
  }

  /// These two fill `by_slot`, and return what `add_snp` does for each population, summed.
  std::vector<Sum> sum_on_cpu(const SnpRows& rows, std::vector<SampleSums>& by_slot) const {
    std::vector<Sum> expected(samples().groups.size());
    for (std::size_t snp = 0; snp < rows.size(); ++snp) {
      for (std::size_t population = 0; population < expected.size(); ++population)
        expected[population] += add_snp(rows, snp, samples().groups[population], by_slot);
      add_singletons(rows, snp, samples(), by_slot);
    }
    return expected;
  }
  std::vector<Sum> sum_on_gpu(const SnpBatch& batch, std::vector<SampleSums>& by_slot) const {
    const BatchSlotSums found = sum_slots_on_gpu(*batch.device(), batch.device_rows(), samples());
    for (std::size_t slot = 0; slot < by_slot.size(); ++slot) {
      const SlotSums& own = found.by_slot[slot];
      by_slot[slot] = {0 - own.expected_where_missing.whole(),
                       own.missing,
                       own.heterozygous,
                       own.singletons,
                       {}};
    }
    std::vector<Sum> expected;
    expected.reserve(found.expected.size());
    for (const SplitSum& sum : found.expected) expected.push_back(sum.whole());
    return expected;
  }

  [[nodiscard]] BatchResult process(const SnpBatch& batch) const override {
    std::vector<SampleSums> by_slot(samples().slots());
    const std::vector<Sum> expected =
        batch.device() != nullptr ? sum_on_gpu(batch, by_slot) : sum_on_cpu(batch.rows, by_slot);
    for (std::size_t sample = 0; sample < samples().size(); ++sample)
      by_slot[samples().slot_of[sample]].expected += expected[samples().population_of[sample]];
    for (std::size_t slot = 0; slot < batch.depths.size(); ++slot)
      by_slot[slot].depth = batch.depths[slot];
    return {
        [self = self_, sums = std::move(by_slot), has_polyploids = !batch.rows.polyploids.empty()] {
          if (has_polyploids) self->explain_polyploids();
          for (std::size_t sample = 0; sample < self->samples().size(); ++sample)
            self->state_.sums[sample] += sums[self->samples().slot_of[sample]];
        },
        samples().slots() * sizeof(SampleSums)};
  }

  SampleStatistics* const self_ = this;
  TableSink& sink_;
  SamplesState state_;
};

}  // namespace
}  // namespace windrow::by_sample

namespace windrow {

void check_request(const SamplesRequest& request) {
  check_count_source(request.source);
}

Summarised<MatrixSummary> make_analysis(Run& run, const SamplesRequest& request, TableSink& table) {
  return Summarised<MatrixSummary>(
      std::make_unique<by_sample::SampleStatistics>(run, request, table));
}

shards::Job job_for(const SamplesRequest& request) {
  return checked_job_of_sums(request);
}

void merge_samples(const std::vector<shards::Part>& parts, TableSink& table, ThreadPool& pool,
                   const Notices& notices, CountSummary& summary) {
  const auto state = merged_state<by_sample::SamplesState>(parts, summary);
  require_snps(state.account);
  std::vector<std::uint8_t> has_calls;
  has_calls.reserve(state.sums.size());
  for (const auto& sums : state.sums)
    has_calls.push_back(sums.missing < state.account.used() ? 1 : 0);
  explain_uncalled_samples(state.names, has_calls, notices);
  by_sample::write_samples(state, table, pool, notices);
}

}  // namespace windrow
