// The analyses of counts and of the genotype matrix on a GPU, beside the CPU, on random files.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>

#include "support/caller_habits.hpp"
#include "support/compression.hpp"
#include "support/files.hpp"
#include "support/gpu.hpp"
#include "support/random_vcf.hpp"
#include "support/table.hpp"
#include "windrow/pass.hpp"

namespace windrow::test {
namespace {

struct AllTables {
  std::deque<std::string> exact;
  std::deque<std::string> components;
  std::uint64_t gpu_text_bytes = 0;
};

/// Runs every such analysis in one pass.
AllTables tables_of(const CountSource& source, const RunOptions& options, bool is_phased) {
  AllTables tables;
  const auto into = [](std::deque<std::string>& list) -> TextSink {
    return [&text = list.emplace_back()](std::string_view more) { text += more; };
  };
  Pass pass(source.inputs, options);
  const MatrixSummary& summary = pass.add(SamplesRequest{source}, into(tables.exact));
  pass.add(KinshipRequest{source}, into(tables.exact));
  pass.add(KinshipRequest{source, 0.05, 1}, into(tables.exact));
  pass.add(RohRequest{source, 0.01, 1e-3, 1e-3}, into(tables.exact));
  pass.add(PcaRequest{source, 3}, into(tables.components), into(tables.components));
  pass.add(PcaRequest{source, 3, 0}, into(tables.components), {}, into(tables.components));
  pass.add(PcaRequest{source, 3, 0.05, true, 300}, into(tables.exact));
  pass.add(PcaRequest{.source = source, .window_snps = 100}, into(tables.exact));
  using enum LdRequest::Result;
  for (const auto result : {pairs, decay, windows, prune})
    pass.add(LdRequest{source, result, 0.1, 60, false, 7, 200}, into(tables.exact));
  pass.add(LdRequest{source, decay, 0.02, 900, is_phased, 100}, into(tables.exact));
  pass.add(SfsRequest{.source = source, .fold = true}, into(tables.exact));
  pass.add(SfsRequest{.source = source, .bootstrap = 2, .block_bp = 500}, into(tables.exact));
  pass.add(SweepRequest{source, 500}, into(tables.exact));
  pass.add(IntrogressionRequest{.source = source, .outgroup = "p0", .block_bp = 400},
           into(tables.exact));
  pass.add(FstatsRequest{source, 3}, into(tables.exact));
  pass.run();
  tables.gpu_text_bytes = summary.gpu_text_bytes;
  return tables;
}

void expect_near(const std::string& found, const std::string& expected) {
  const Table ours = Table::parse(found);
  const Table theirs = Table::parse(expected);
  ASSERT_EQ(ours.rows.size(), theirs.rows.size());
  for (const char* column : {"pc1", "pc2", "pc3", "eigenvalue", "explained"}) {
    if (std::count(theirs.columns.begin(), theirs.columns.end(), column) == 0) continue;
    for (std::size_t row = 0; row < ours.rows.size(); ++row)
      ASSERT_NEAR(ours.number(row, column), theirs.number(row, column), 2e-5) << column;
  }
}

class BackEnds : public testing::TestWithParam<int> {};

TEST_P(BackEnds, GiveTheSameTablesOfCountsAndGenotypes) {
  REQUIRE_GPU();
  const int seed = GetParam();
  Random random(seed);
  const bool messy = seed % 2 == 1;
  const VcfShape shape{.samples = std::array{12, 140, 300, 33}.at(seed / 2 % 4),
                       .contigs = 3,
                       .contig_bp = 4000,
                       .mean_gap_bp = 5,
                       .alt_frequency = 0.8,
                       .missing_calls = messy ? 0.05 : 0,
                       .half_calls = messy ? 0.02 : 0,
                       .extra_alleles = 0.1,
                       .split_sites = 0.1,
                       .skipped_records = 0.05,
                       .rich_format = messy ? 0.5 : 0};
  const CallerHabits habits{.snp_runs = 0.05, .haploid_samples = seed % 4 == 3 ? 0.1 : 0};
  const Vcf vcf = with_habits(random_vcf(shape, random), habits, random);
  const bool is_phased = seed % 3 != 2;
  const std::string text = vcf.text();
  const TempDir folder;
  CountSource source{
      {folder.write("in.vcf.gz", bgzf(is_phased ? replace_all(text, "/", "|") : text))}};
  std::string populations;
  for (int sample = 2; sample <= shape.samples; ++sample)
    populations += fmt::format("s{}\tp{}\n", sample, sample % 7 % 5);
  source.populations = folder.write("pops.tsv", populations);
  source.ancestral = Ancestral::ref;
  if (seed % 4 == 1) source.filters.min_depth = 5;

  RunOptions options;
  options.backend = Backend::cpu;
  options.threads = 4;
  const AllTables expected = tables_of(source, options, is_phased);
  options.backend = Backend::cuda;
  options.chunk_bytes = std::filesystem::file_size(source.inputs[0]) / (seed % 3 == 0 ? 1 : 2) + 1;
  if (seed % 4 == 2) options.devices = {0, 0};
  const AllTables found = tables_of(source, options, is_phased);
  EXPECT_GT(found.gpu_text_bytes, text.size() / 3);
  for (std::size_t i = 0; i < expected.exact.size(); ++i)
    EXPECT_TRUE(found.exact[i] == expected.exact[i]) << expected.exact[i].substr(0, 80);
  for (std::size_t i = 0; i < expected.components.size(); ++i)
    expect_near(found.components[i], expected.components[i]);
}

INSTANTIATE_TEST_SUITE_P(OnAGpu, BackEnds, testing::Range(0, 8));

}  // namespace
}  // namespace windrow::test
