// D, f_d, f_dM and d_f in windows.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "analyses/introgression/trio_analysis.hpp"
#include "engine/windows/snp_windows.hpp"
#include "engine/windows/window_engine.hpp"
#include "io/table_output.hpp"

namespace windrow::gene_flow {
namespace {

/// The places of a trio's sums. Its arrangement may be known only at the end, so all but the first
/// are three sums, one for each member.
namespace sum {
constexpr std::size_t kSites = 0;
constexpr std::size_t kApart = 1;  ///< The pattern in which the member differs from the others.
constexpr std::size_t kFd = 4;     ///< The denominator of f_d if the member is P1.
constexpr std::size_t kFdm = 7;    ///< That of f_dM if the member is P3.
/// As kApart, but with the sites at which the outgroup has both bases, as in the table of trios.
constexpr std::size_t kEverywhere = 10;
constexpr std::size_t kCount = 13;
}  // namespace sum

void add_trio(const Frequencies& site, const Trio& trio, double o, double not_o, Sum* sums) {
  const std::array p{site.p[trio[0]], site.p[trio[1]], site.p[trio[2]]};
  const double most = std::max({p[0], p[1], p[2]});
  if (most == 0 || site.called[trio[0]] * site.called[trio[1]] * site.called[trio[2]] == 0) return;
  const std::array q{site.q[trio[0]], site.q[trio[1]], site.q[trio[2]]};
  const auto add = [sums](std::size_t place, double term) {
    sums[place] += static_cast<Sum>(SignedSum{to_units(term)});
  };
  if (o == 0) add(sum::kSites, 1);
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    const double pattern = q[i] * (p[j] * p[k] * not_o) + p[i] * (q[j] * q[k] * o);
    add(sum::kEverywhere + i, pattern);
    if (o != 0) continue;
    add(sum::kApart + i, pattern);
    const double donor = std::max(p[j], p[k]);
    add(sum::kFd + i, donor * (donor - p[i]));
    add(sum::kFdm + i, most * (most - std::min(p[j], p[k])));
  }
}

/// Writes a row for each window and trio. Windows wait for their turn, and for the arrangement.
class TrioRows final : public WindowTable {
 public:
  TrioRows(const TrioPlan& plan, bool named, TableSink& sink, ThreadPool& pool)
      : plan_(plan),
        named_(named),
        table_(sink, schema_of(named), pool),
        sums_(plan.trios.size() * sum::kCount) {
    if (plan.as_given) orders_.assign(plan.trios.size(), {0, 1, 2});
  }

  void add(const Window& window) override {
    sum_pieces(window.totals, sums_);
    Held held{std::string(window.contig), window.bounds, std::string(window.name), {}};
    for (std::size_t trio = 0; trio < plan_.trios.size(); ++trio) {
      const Sum* const sums = &sums_[trio * sum::kCount];
      for (std::size_t i = 0; i < sum::kEverywhere; ++i) held.values.push_back(from_units(sums[i]));
    }
    held_.emplace(window.row, std::move(held));
    ++windows_;
    constexpr std::size_t kMostHeldRows = 20'000'000;
    if (orders_.empty() && held_.size() * plan_.trios.size() > kMostHeldRows) {
      throw Error(
          fmt::format("more than the limit of {} rows wait for the trios to be arranged. Name the "
                      "trios with --trio.",
                      kMostHeldRows));
    }
    write_ready();
  }

  /// Arranges the trios by the sums of the whole input, unless they were given.
  void arrange(const std::vector<Sum>& totals) {
    for (std::size_t trio = orders_.size(); trio < plan_.trios.size(); ++trio) {
      const Sum* const sums = &totals[trio * sum::kCount + sum::kEverywhere];
      orders_.push_back(arrangement({sums[0], sums[1], sums[2]}));
    }
  }

  void poll() override { table_.poll(); }

  void finish() override {
    write_ready();
    table_.finish();
  }

  [[nodiscard]] std::uint64_t windows() const override { return windows_; }

 private:
  struct Held {
    std::string contig;
    Interval bounds;
    std::string name;
    std::vector<double> values;  ///< For each trio, its sums before sum::kEverywhere.
  };

  static SchemaPtr schema_of(bool named) {
    std::vector<TableField> fields{text_field("chrom"), integer_field("start"),
                                   integer_field("end")};
    if (named) fields.push_back(text_field("name"));
    fields.insert(fields.end(),
                  {text_field("p1"), text_field("p2"), text_field("p3"), integer_field("sites")});
    for (const char* name : {"d", "f_d", "f_dm", "d_f"}) fields.push_back(real_field(name));
    return make_schema(std::move(fields));
  }

  void write_ready() {
    for (; !orders_.empty() && !held_.empty() && held_.begin()->first == written_; ++written_) {
      const Held window = std::move(held_.extract(held_.begin()).mapped());
      for (std::size_t trio = 0; trio < plan_.trios.size(); ++trio) {
        table_.text(window.contig).integer(window.bounds.first).integer(window.bounds.last);
        if (named_) table_.text(window.name);
        const auto [p1, p2, p3] = orders_[trio];
        for (const std::size_t member : orders_[trio])
          table_.text(plan_.names[plan_.trios[trio][member]]);
        const double* const sums = &window.values[trio * sum::kEverywhere];
        const double excess = sums[sum::kApart + p1] - sums[sum::kApart + p2];
        const double both = sums[sum::kApart + p1] + sums[sum::kApart + p2];
        table_.integer(static_cast<std::int64_t>(sums[sum::kSites])).real(excess / both);
        table_.real(excess / unless_cancelled(sums[sum::kFd + p1], sums[sum::kSites]))
            .real(excess / sums[sum::kFdm + p3]);
        table_.real(excess / (both + 2 * sums[sum::kApart + p3])).end_row();
      }
    }
  }

  const TrioPlan& plan_;
  bool named_;
  TableOutput table_;
  std::vector<std::array<std::size_t, 3>> orders_;  ///< Empty until the trios are arranged.
  std::vector<Sum> sums_;
  std::map<std::uint64_t, Held> held_;
  std::uint64_t windows_ = 0;
  std::uint64_t written_ = 0;
};

class TrioWindows final : public TrioAnalysis {
 public:
  TrioWindows(Run& run, const IntrogressionRequest& request, TableSink& sink)
      : TrioAnalysis(run, request),
        windows_(request.windows.value_or(Windows{})),
        width_(plan_.trios.size() * sum::kCount),
        totals_(width_),
        rows_(plan_, std::holds_alternative<RegionWindows>(windows_), sink, pool()) {
    if (auto* const snps = std::get_if<SnpWindows>(&windows_))
      snps->varying |= request.source.filters.min_maf > 0;
    choose_windows(nullptr);
  }

  [[nodiscard]] Needs needs() const override {
    Needs needs = TrioAnalysis::needs();
    needs.least_bytes = width_ * sizeof(Sum);
    needs.snps_before = snp_windows_ != nullptr;
    if (needs.snps_before)
      needs.bytes_per_site = 1 + static_cast<std::size_t>(snp_windows_->edges_per_snp() *
                                                          static_cast<double>(needs.least_bytes));
    return needs;
  }

  void keep_to(const Shard& shard, Interval span) override {
    Analysis::keep_to(shard, span);
    choose_windows(&shard);
  }

  void finish() override {
    const bool has_regions = std::holds_alternative<RegionWindows>(windows_);
    const SiteAccount account =
        end_reading(summary_, !has_regions || tally()[RecordStatus::outside_regions] == 0);
    if (!is_shard() && account.used() == 0)
      notices().say("No site has two bases and a call in the outgroup, so every window is NA.");
    rows_.arrange(totals_);
    engine_->finish(run().source.indexed_contigs());
    summary_.rows = rows_.windows() * plan_.trios.size();
  }

  ShardFindings save(shards::PartWriter& /*part*/) override {
    finish();
    ShardFindings found = findings();
    if (std::holds_alternative<RegionWindows>(windows_))
      found.used += tally()[RecordStatus::outside_regions];
    return found;
  }

 private:
  void choose_windows(const Shard* shard) {
    engine_.reset();
    maker_ = make_windows(windows_, selection(), shard);
    snp_windows_ = dynamic_cast<const SnpWindowMaker*>(maker_.get());
    edges_ = maker_->edges();
    engine_ =
        std::make_unique<WindowEngine>(*maker_, width_, selection().positions(), rows_, notices());
  }

  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const override {
    std::optional<SnpMarks> marks;
    if (snp_windows_ != nullptr) marks = snp_windows_->mark(batch);
    // Only the sites with two bases are cut into segments, so long gVCF blocks cost nothing.
    std::vector<Site> snps;
    Segments segments;
    for (const ContigRun& on_contig : batch.runs) {
      const std::size_t first = snps.size();
      for (std::size_t i = on_contig.begin; i < on_contig.end; ++i) {
        if (has_two_bases(batch.sites[i].seen & seen::kBases, batch.sites[i], drops))
          snps.push_back(batch.sites[i]);
      }
      cut_run(std::span(snps).subspan(first), on_contig.contig, marks ? marks->edges : edges_,
              segments);
    }
    SegmentSums sums{std::move(segments.ends), std::move(segments.run_ends), {}};
    sums.rows.reserve(sums.ends.size() * width_);
    std::vector<Sum> running(width_);
    Frequencies frequencies(plan_.names.size());
    BiallelicCounts counts = counts_of(batch);
    for (std::size_t segment = 0; segment < sums.ends.size(); ++segment) {
      check_for_stop();
      for (std::size_t i = segments.offsets[segment]; i < segments.offsets[segment + 1]; ++i) {
        const auto outgroup = read_site(counts, snps[i], frequencies, drops);
        for (std::size_t trio = 0; outgroup && trio < plan_.trios.size(); ++trio)
          add_trio(frequencies, plan_.trios[trio], outgroup->p, outgroup->q,
                   &running[trio * sum::kCount]);
      }
      sums.rows.insert(sums.rows.end(), running.begin(), running.end());
    }
    const std::size_t bytes = sums.rows.size() * sizeof(Sum);
    return {[self = self_, summed = std::move(sums), all = std::move(running),
             found = std::move(marks)](const SiteBatch& merged) mutable {
              for (std::size_t i = 0; i < all.size(); ++i) self->totals_[i] += all[i];
              self->engine_->add({merged.outline(), std::move(summed)}, found ? &*found : nullptr);
            },
            bytes};
  }

  TrioWindows* const self_ = this;
  Windows windows_;
  std::size_t width_;
  std::vector<Sum> totals_;
  TrioRows rows_;
  std::unique_ptr<WindowMaker> maker_;
  const SnpWindowMaker* snp_windows_ = nullptr;  ///< The maker, if it is of that kind.
  WindowEdges edges_;
  std::unique_ptr<WindowEngine> engine_;
};

}  // namespace

Summarised<CountSummary> make_window_analysis(Run& run, const IntrogressionRequest& request,
                                              TableSink& table) {
  return Summarised<CountSummary>(std::make_unique<TrioWindows>(run, request, table));
}

}  // namespace windrow::gene_flow
