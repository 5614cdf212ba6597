// `ld decay`: the mean r² by distance.

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analyses/ld/decay_bins.hpp"
#include "analyses/ld/ld.hpp"
#include "analyses/ld/mean_r2.hpp"
#include "analyses/ld/pair_analysis.hpp"
#include "engine/matrix/group_sums.hpp"
#include "io/table_output.hpp"

namespace windrow::linkage {
namespace {

/// For each population, its bins from the first to the last that has a pair.
using Bins = std::vector<std::vector<MeanR2>>;

/// All that the table follows from. A shard saves it.
struct DecayState {
  std::int64_t bin_bp = 0;
  std::int64_t max_distance_bp = 0;
  std::vector<std::string> populations;
  Bins bins;
  std::uint64_t common_snps = 0;
  SiteAccount account;

  void add(const Bins& more) {
    for (std::size_t population = 0; population < std::min(bins.size(), more.size());
         ++population) {
      std::vector<MeanR2>& own = bins[population];
      own.resize(std::max(own.size(), more[population].size()));
      for (std::size_t bin = 0; bin < more[population].size(); ++bin)
        own[bin] += more[population][bin];
    }
  }
  void append(const DecayState& later) {
    add(later.bins);
    common_snps += later.common_snps;
    account.append(later.account);
  }
  [[nodiscard]] bool has_few_enough_rows() const {
    return (max_distance_bp - 1) / bin_bp < limits::kDecayRows / std::ssize(populations);
  }
  [[nodiscard]] bool is_sound() const {
    return bin_bp > 0 && bin_bp <= limits::kPosition && max_distance_bp > 0 &&
           !populations.empty() && bins.size() == populations.size() && has_few_enough_rows();
  }
  static void fields(auto& self, auto& visit) {
    visit(self.bin_bp, self.max_distance_bp, self.populations, self.bins, self.common_snps,
          self.account);
  }
};

/// Returns the number of rows.
std::uint64_t write_decay(const DecayState& state, TableSink& sink, ThreadPool& pool) {
  TableOutput table(
      sink,
      make_schema({text_field("population"), integer_field("from"), integer_field("to"),
                   integer_field("pairs"), real_field("mean_r2")}),
      pool);
  std::uint64_t rows = 0;
  for (std::size_t population = 0; population < state.bins.size(); ++population) {
    const std::vector<MeanR2>& bins = state.bins[population];
    std::size_t bin = 0;
    for (std::int64_t from = 1; from <= state.max_distance_bp;
         from += state.bin_bp, ++bin, ++rows) {
      const MeanR2 sum = bin < bins.size() ? bins[bin] : MeanR2{};
      table.text(state.populations[population]).integer(from);
      table.integer(std::min(from + state.bin_bp - 1, state.max_distance_bp));
      table.integer(sum.pairs).real(sum.mean()).end_row();
    }
  }
  table.finish();
  return rows;
}

class Decay final : public PairAnalysis {
 public:
  Decay(Run& run, const LdRequest& request, TableSink& sink)
      : PairAnalysis(run, request, "ld decay", {request.max_distance_bp}, kSummedPairsInTask),
        sink_(sink),
        state_{request.bin_bp, request.max_distance_bp, {}, Bins(populations().size()), 0, {}},
        tasks_(pool(), ThreadPool::Priority::urgent) {
    for (const std::string& name : populations()) state_.populations.push_back(shown_name(name));
    if (state_.has_few_enough_rows()) return;
    throw Error(
        fmt::format("the table would have more rows than the limit of {}. Use a larger --bin.",
                    limits::kDecayRows));
  }

  void finish() override {
    end_sums();
    summary_.rows = write_decay(state_, sink_, pool());
  }

  ShardFindings save(shards::PartWriter& part) override {
    end_sums();
    return write_state("ld decay", state_, part);
  }

 private:
  void end_sums() {
    state_.account = end_pairs();
    state_.common_snps = summary_.snps;
    while (!tasks_.empty()) state_.add(tasks_.pop());
  }

  void take(matrix::Stretch stretch) override {
    while (tasks_.should_pop()) state_.add(tasks_.pop());
    tasks_.push([this, snps = std::move(stretch)] { return bins_of(snps); });
  }

  [[nodiscard]] Bins bins_of(const matrix::Stretch& stretch) const {
    Bins found(stretch.own.size());
    for (std::size_t population = 0; population < found.size(); ++population) {
      const SnpRows rows = stretch.rows_of(population);
      const std::vector<Snp>& snps = rows.snps;
      std::vector<MeanR2>& bins = found[population];
      for_each_pair(stretch, population, rows,
                    [&](std::size_t i, std::size_t j, const matrix::PairSums& sums) {
                      const auto bin =
                          static_cast<std::size_t>(snps[j].position - snps[i].position - 1) /
                          static_cast<std::size_t>(request_.bin_bp);
                      if (bin >= bins.size()) bins.resize(bin + 1);
                      bins[bin].add(sums.r2());
                    });
    }
    return found;
  }

  /// Returns a flag for each SNP of a batch, which is 1 if all that it reaches is in the batch.
  [[nodiscard]] std::vector<std::uint8_t> find_inner(const SnpBatch& batch) const {
    const std::vector<Snp>& snps = batch.rows.snps;
    std::vector<std::uint8_t> is_inner(snps.size());
    for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
      Interval inner{1, limits::kPosition};
      if (on_contig.number == 0)
        inner.first = snps[on_contig.begin].position + request_.max_distance_bp;
      if (on_contig.number + 1 == batch.sites.runs.size())
        inner.last = snps[on_contig.end - 1].position - request_.max_distance_bp;
      for (std::size_t snp = on_contig.begin; snp < on_contig.end; ++snp)
        is_inner[snp] = snps[snp].position >= inner.first && snps[snp].position <= inner.last;
    }
    return is_inner;
  }

  /// Lists each population's common SNPs, and counts the inner ones in `found`.
  [[nodiscard]] std::vector<DecayList> list_common(const SnpBatch& batch, bool phased,
                                                   InnerSnps& found) const {
    const std::vector<SampleSlots::Group>& groups = samples().groups;
    const std::vector<std::uint32_t> numbers =
        batch.choose([&](std::size_t snp) { return may_be_common(batch, snp); });
    const std::vector<std::uint32_t> rows = batch.sites.rows_of_snps(numbers);
    const std::vector<WholeDoseSum> sums = sum_groups_on_gpu(*batch.device(), rows, groups);
    std::vector<DecayList> lists;
    std::vector<std::uint8_t> is_counted(numbers.size());
    std::vector<std::int64_t> positions;
    for (const SampleSlots::Group& group : groups) {
      DecayList list{{static_cast<std::uint32_t>(group.first_word), group.samples, phased}};
      std::size_t inner = 0;
      std::size_t next = 0;
      for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
        positions.clear();
        for (; next < numbers.size() && numbers[next] < on_contig.end; ++next) {
          if (!sums[next * groups.size() + lists.size()].as_real().is_common(request_.min_maf))
            continue;
          const Snp& snp = batch.rows.snps[numbers[next]];
          const std::uint8_t is_inner = found.is_inner[numbers[next]];
          list.pairs.rows.push_back(rows[next]);
          list.pairs.has_marks |= snp.has_marks;
          list.snps.push_back({static_cast<std::uint32_t>(snp.position), is_inner});
          positions.push_back(snp.position);
          inner += is_inner;
          is_counted[next] |= is_inner;
        }
        list.pairs.add_ends(positions, request_.max_distance_bp);
      }
      found.common_in.push_back(inner);
      lists.push_back(std::move(list));
    }
    found.common = static_cast<std::size_t>(std::count(is_counted.begin(), is_counted.end(), 1));
    return lists;
  }

  [[nodiscard]] InnerSnps sum_on_gpu(const SnpBatch& batch, bool phased) const override {
    // Every batch brings all its bins back, and the kernel's distances have 32 bits.
    constexpr std::int64_t kMostBins = 1'000'000;
    const std::int64_t bins = (request_.max_distance_bp - 1) / request_.bin_bp + 1;
    if (bins * std::ssize(populations()) > kMostBins ||
        request_.max_distance_bp > std::numeric_limits<std::int32_t>::max()) {
      return {};
    }
    InnerSnps found{find_inner(batch)};
    if (std::count(found.is_inner.begin(), found.is_inner.end(), 1) == 0) return {};
    const std::vector<DecayBin> sums = sum_decay_on_gpu(
        *batch.device(), list_common(batch, phased, found),
        static_cast<std::uint32_t>(std::min(request_.bin_bp, request_.max_distance_bp)),
        static_cast<std::uint32_t>(bins));
    Bins by_population(populations().size());
    auto sum = sums.begin();
    for (std::vector<MeanR2>& own : by_population) {
      for (; std::ssize(own) < bins; ++sum) own.push_back({sum->r2.whole(), sum->pairs});
      while (!own.empty() && own.back().pairs == 0) own.pop_back();
    }
    found.merge = [self = self_, more = std::move(by_population)] { self->state_.add(more); };
    return found;
  }

  Decay* const self_ = this;
  TableSink& sink_;
  DecayState state_;
  OrderedTasks<Bins> tasks_;
};

}  // namespace

std::unique_ptr<PairAnalysis> make_decay(Run& run, const LdRequest& request, TableSink& table) {
  return std::make_unique<Decay>(run, request, table);
}

}  // namespace windrow::linkage

namespace windrow {

void merge_decay(const std::vector<shards::Part>& parts, TableSink& table, ThreadPool& pool,
                 CountSummary& summary) {
  const auto state = merged_state<linkage::DecayState>(parts, summary);
  require_snps(state.account);
  if (state.common_snps == 0) refuse_without_common_snps(state.account.used());
  summary.rows = linkage::write_decay(state, table, pool);
}

}  // namespace windrow
