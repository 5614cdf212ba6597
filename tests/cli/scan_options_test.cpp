#include <gmock/gmock.h>

#include "cli/command_line.hpp"
#include "cli/scan_command.hpp"
#include "support/text.hpp"

namespace windrow::cli {
namespace {

using testing::ElementsAre;

ScanRequest request_from(const std::string& arguments) {
  ScanRequest request;
  JobOptions job;
  OptionSet options;
  add_scan_options(options, job, request);
  apply_settings(options, parse_command_line(options, test::split(arguments, " ")).settings);
  return request;
}

TEST(ScanOptions, InputsMayStandAnywhereAndLookLikeAnything) {
  EXPECT_THAT(request_from("a,b.vcf --stats pi - --long scan -- --odd.vcf").inputs,
              ElementsAre("a,b.vcf", "-", "scan", "--odd.vcf"));
}

TEST(ScanOptions, Windows) {
  const auto bases = get<BaseWindows>(request_from("--step 1kb --window 5kb").windows);
  EXPECT_EQ(bases.size_bp, 5000);
  EXPECT_EQ(bases.step_bp, 1000);
  EXPECT_EQ(get<BaseWindows>(request_from("--step 1kb").windows).size_bp, 10'000);
  const auto snps = get<SnpWindows>(request_from("--step-snps 2 --window-snps 50").windows);
  EXPECT_EQ(snps.size, 50);
  EXPECT_EQ(snps.step, 2);
  const auto genes = get<RegionWindows>(request_from("--feature CDS --regions g.gff").windows);
  EXPECT_EQ(genes.path, "g.gff");
  EXPECT_EQ(genes.feature, "CDS");
  EXPECT_TRUE(holds_alternative<ContigWindows>(request_from("--window contig").windows));
  EXPECT_TRUE(holds_alternative<GenomeWindow>(request_from("--window Genome").windows));
  EXPECT_EQ(request_from("--region 1:1,000-2,000").region, "1:1,000-2,000");
}

TEST(ScanOptions, PopulationsAndStatistics) {
  const ScanRequest request =
      request_from("--pops p.tsv --pop-column area --only A,B --only C --stats pi,fst --long");
  EXPECT_EQ(request.populations, "p.tsv");
  EXPECT_EQ(request.population_column, "area");
  EXPECT_THAT(request.only, ElementsAre("A", "B", "C"));
  EXPECT_THAT(request.statistics, ElementsAre("pi", "fst"));
  EXPECT_TRUE(request.long_format);
  EXPECT_TRUE(request_from("--iupac het").iupac_heterozygotes);
  EXPECT_FALSE(request_from("--iupac missing").iupac_heterozygotes);
}

TEST(ScanOptions, Denominators) {
  EXPECT_EQ(request_from("--callable auto").callable, Callable::automatic);
  EXPECT_EQ(request_from("--callable all").callable, Callable::all);
  EXPECT_EQ(request_from("--callable listed").callable, Callable::listed);
  EXPECT_EQ(request_from("--callable ./all").callable, Callable::bed);
  EXPECT_EQ(request_from("--callable Mask.bed").callable_bed, "Mask.bed");
}

TEST(ScanOptions, AncestralAlleles) {
  EXPECT_EQ(request_from("--ancestral info").ancestral, Ancestral::info);
  EXPECT_EQ(request_from("--ancestral REF").ancestral, Ancestral::ref);
  EXPECT_EQ(request_from("--ancestral a.fa").ancestral, Ancestral::fasta);
  EXPECT_EQ(request_from("--ancestral a.fa").ancestral_source, "a.fa");
  EXPECT_EQ(request_from("--ancestral pop:Chimp").ancestral, Ancestral::population);
  EXPECT_EQ(request_from("--ancestral pop:Chimp").ancestral_source, "Chimp");
}

TEST(ScanOptions, Filters) {
  const Filters filters =
      request_from("--biallelic --keep-filtered --min-depth 5 --min-gq 20 --max-missing .5")
          .filters;
  EXPECT_TRUE(filters.biallelic);
  EXPECT_TRUE(filters.keep_filtered);
  EXPECT_EQ(filters.min_depth, 5U);
  EXPECT_EQ(filters.min_gq, 20U);
  EXPECT_EQ(filters.max_missing, 0.5);
}

TEST(ScanOptions, Speed) {
  const RunOptions run = request_from("--backend cuda --threads 3 --chunk-size 4KiB").run;
  EXPECT_EQ(run.backend, Backend::cuda);
  EXPECT_EQ(run.threads, 3U);
  EXPECT_EQ(run.chunk_bytes, 4096U);
  EXPECT_EQ(request_from("--backend cpu").run.backend, Backend::cpu);
}

}  // namespace
}  // namespace windrow::cli
