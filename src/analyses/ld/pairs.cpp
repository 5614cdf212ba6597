// `ld pairs`: a row for each pair of SNPs and population.

#include <algorithm>
#include <atomic>
#include <tuple>

#include "analyses/ld/pair_analysis.hpp"
#include "io/table_output.hpp"

namespace windrow::linkage {
namespace {

class Pairs final : public PairAnalysis {
 public:
  Pairs(Run& run, const LdRequest& request, TableSink& sink)
      : PairAnalysis(run, request, "ld pairs", {request.max_distance_bp}, kRowsInTask),
        table_(sink,
               make_schema({text_field("chrom"), integer_field("pos1"), integer_field("pos2"),
                            text_field("population"), integer_field("n"), real_field("r2"),
                            real_field("d"), real_field("d_prime")}),
               pool()) {}

  void finish() override {
    end_pairs();
    table_.finish();
    summary_.rows = rows_;
    if (rows_ == 0 && !is_shard())
      notices().say("No two common SNPs lie within --max-distance, so the table has no rows.");
  }

 private:
  static constexpr std::size_t kRowsInTask = 50'000;

  struct Row {
    std::int64_t first;
    std::int64_t second;
    std::size_t population;
    matrix::PairSums sums;
  };

  void take(matrix::Stretch stretch) override {
    std::string name = contigs()[stretch.contig].name;
    table_.add([this, contig = std::move(name), snps = std::move(stretch)] {
      return rows_of(contig, snps);
    });
  }

  Table rows_of(const std::string& contig, const matrix::Stretch& stretch) {
    std::vector<Row> found;
    for (std::size_t population = 0; population < stretch.own.size(); ++population) {
      const SnpRows rows = stretch.rows_of(population);
      const std::vector<Snp>& snps = rows.snps;
      for_each_pair(stretch, population, rows,
                    [&](std::size_t i, std::size_t j, const matrix::PairSums& sums) {
                      found.push_back({snps[i].position, snps[j].position, population, sums});
                    });
    }
    if (stretch.own.size() > 1) {
      std::stable_sort(found.begin(), found.end(), [](const Row& a, const Row& b) {
        return std::tie(a.first, a.second) < std::tie(b.first, b.second);
      });
    }
    TableBuilder rows(table_.schema());
    for (const Row& row : found) {
      rows.text(contig).integer(row.first).integer(row.second);
      rows.text(shown_name(populations()[row.population])).integer(row.sums.n).real(row.sums.r2());
      (is_phased() ? rows.real(row.sums.d()).real(row.sums.d_prime()) : rows.missing(2)).end_row();
    }
    rows_ += found.size();
    return rows.take();
  }

  std::atomic<std::uint64_t> rows_ = 0;
  TableOutput table_;
};

}  // namespace

std::unique_ptr<PairAnalysis> make_pairs(Run& run, const LdRequest& request, TableSink& table) {
  return std::make_unique<Pairs>(run, request, table);
}

}  // namespace windrow::linkage
