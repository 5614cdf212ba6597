// `ld windows`: Kelly's ZnS and Kim and Nielsen's omega.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analyses/ld/mean_r2.hpp"
#include "analyses/ld/pair_analysis.hpp"
#include "core/not_available.hpp"
#include "io/table_output.hpp"

namespace windrow::linkage {
namespace {

struct WindowLd {
  double zns = kNotAvailable;
  double omega = kNotAvailable;
};

/// Takes, for each SNP of a window, the sum of its pairs with earlier SNPs and with later ones.
WindowLd ld_of_window(std::span<const MeanR2> earlier, std::span<const MeanR2> later) {
  const MeanR2 all = std::accumulate(earlier.begin(), earlier.end(), MeanR2{});
  WindowLd found{all.mean()};
  MeanR2 within = all;  // The pairs that lie on one side of the split.
  for (std::size_t left = 1; left + 2 <= earlier.size(); ++left) {
    within = within + earlier[left - 1] - later[left - 1];
    const double ratio = within.mean() / (all - within).mean();
    if (left >= 2 && std::isfinite(ratio)) found.omega = std::fmax(found.omega, ratio);
  }
  return found;
}

class LdWindows final : public PairAnalysis {
 public:
  LdWindows(Run& run, const LdRequest& request, TableSink& sink)
      : PairAnalysis(run, request, "ld windows", {request.window_bp, true}, kSummedPairsInTask),
        table_(sink, schema(), pool()),
        tasks_(pool(), ThreadPool::Priority::urgent) {}

  void finish() override {
    end_pairs();
    while (!tasks_.empty()) windows_.merge(tasks_.pop());
    for (std::size_t contig = 0; contig < contigs().size(); ++contig) {
      for_each_window(contig, request_.window_bp, [&](std::int64_t number, Interval bases) {
        table_.text(contigs()[contig].name).integer(bases.first).integer(bases.last);
        if (const auto found = windows_.find({contig, number}); found != windows_.end()) {
          for (const WindowLd& one : found->second) table_.real(one.zns).real(one.omega);
        } else {
          table_.missing(2 * populations().size());
        }
        table_.end_row();
        ++summary_.rows;
      });
    }
    table_.finish();
  }

 private:
  /// The values of each population, by the contig and the window's number on it.
  using Found = std::map<std::pair<std::size_t, std::int64_t>, std::vector<WindowLd>>;

  [[nodiscard]] SchemaPtr schema() const {
    std::vector<TableField> fields{text_field("chrom"), integer_field("start"),
                                   integer_field("end")};
    for (const std::string& population : populations()) {
      for (const char* statistic : {"zns", "omega"})
        fields.push_back(statistic_field(FieldType::real, statistic, population));
    }
    return make_schema(std::move(fields));
  }

  void take(matrix::Stretch stretch) override {
    while (tasks_.should_pop()) windows_.merge(tasks_.pop());
    tasks_.push([this, snps = std::move(stretch)] { return windows_of(snps); });
  }

  [[nodiscard]] Found windows_of(const matrix::Stretch& stretch) const {
    Found found;
    for (std::size_t population = 0; population < stretch.own.size(); ++population) {
      const SnpRows rows = stretch.rows_of(population);
      const std::vector<Snp>& snps = rows.snps;
      std::vector<MeanR2> earlier(snps.size());
      std::vector<MeanR2> later(snps.size());
      for_each_pair(stretch, population, rows,
                    [&](std::size_t i, std::size_t j, const matrix::PairSums& sums) {
                      const double r2 = sums.r2();
                      later[i].add(r2);
                      earlier[j].add(r2);
                    });
      const auto window_of = [&](std::size_t snp) {
        return (snps[snp].position - 1) / request_.window_bp;
      };
      for (std::size_t first = 0, end = 0; first < snps.size(); first = end) {
        while (end < snps.size() && window_of(end) == window_of(first)) ++end;
        std::vector<WindowLd>& values = found[{stretch.contig, window_of(first)}];
        values.resize(stretch.own.size());
        values[population] = ld_of_window(std::span(earlier).subspan(first, end - first),
                                          std::span(later).subspan(first, end - first));
      }
    }
    return found;
  }

  Found windows_;
  TableOutput table_;
  OrderedTasks<Found> tasks_;
};

}  // namespace

std::unique_ptr<PairAnalysis> make_windows(Run& run, const LdRequest& request, TableSink& table) {
  return std::make_unique<LdWindows>(run, request, table);
}

}  // namespace windrow::linkage
