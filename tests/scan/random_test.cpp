// Seeded random inputs and requests, against the reference and against the engine itself.

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "reference/scan.hpp"
#include "scan/fixture.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"
#include "support/random_vcf.hpp"

namespace windrow::test {
namespace {

/// WINDROW_TEST_EFFORT=100 tries a hundred times as many seeds.
std::uint64_t seeds(std::uint64_t usual) {
  const char* effort = std::getenv("WINDROW_TEST_EFFORT");
  return usual * (effort != nullptr ? std::stoull(effort) : 1);
}

VcfShape random_shape(Layout layout, std::uint64_t seed, Random& random) {
  // Counting works on words and vectors, so these straddle their widths.
  const std::vector<int> counts = {1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129, 700};
  VcfShape shape;
  shape.layout = layout;
  shape.samples = counts[seed % counts.size()];
  shape.contigs = random.between(1, 3);
  shape.contig_bp = (shape.samples > 100 ? 25 : 90) * (layout == Layout::snps ? 10 : 1);
  shape.contig_lengths = random.chance(0.7);
  shape.ploidy = random.pick({2, 2, 2, 2, 1, 4, 0, 0});
  shape.alt_frequency = random.pick({0.9, 0.4, 0.02});
  shape.missing_calls = random.pick({0.0, 0.01, 0.3});
  shape.half_calls = random.pick({0.0, 0.0, 0.1});
  shape.extra_alleles = random.pick({0.0, 0.3});
  shape.split_sites = random.pick({0.0, 0.2});
  shape.skipped_records = random.pick({0.0, 0.15});
  shape.rich_format = random.pick({0.0, 0.0, 0.5, 1.0});
  return shape;
}

std::string random_bed(int contigs, int contig_bp, Random& random) {
  std::string bed;
  for (int i = 0; i < 4 * contigs; ++i) {
    const int contig = i < contigs ? contigs - i : random.between(1, contigs);
    const int start = random.between(0, contig_bp - 1);
    const int end = start + random.between(1, contig_bp / 2);
    bed += fmt::format("chr{}\t{}\t{}\tgene{}\n", contig, start, end, i);
  }
  return bed;
}

std::string random_sequence(int length, std::string_view letters, Random& random) {
  std::string sequence;
  for (int i = 0; i < length; ++i) sequence += letters[random.below(letters.size())];
  return sequence;
}

/// The file as one or two, cut between positions. The second has its samples in reverse order.
std::vector<Vcf> random_parts(const Vcf& vcf, Random& random) {
  const auto cut = static_cast<std::ptrdiff_t>(random.below(vcf.rows.size()));
  const auto second_part = vcf.rows.begin() + cut;
  if (cut == 0 || second_part[-1][kPos] == second_part[0][kPos] || random.chance(0.7)) return {vcf};
  std::vector<Vcf> parts = {vcf, vcf};
  parts[0].rows.assign(vcf.rows.begin(), second_part);
  parts[1].rows.assign(second_part, vcf.rows.end());
  std::reverse(parts[1].samples.begin(), parts[1].samples.end());
  for (Strings& row : parts[1].rows) std::reverse(row.begin() + kCalls, row.end());
  return parts;
}

std::string random_container(const std::string& text, Random& random) {
  switch (random.between(0, 5)) {
    case 0:
      return gzip(text);
    case 1:
      return bgzf(to_bcf(text));
    case 2:
    case 3:
      return bgzf(text, {random.pick<std::size_t>({200, 3'000, 60'000}), random.pick({0, 1, 6})});
    default:
      return text;
  }
}

class RandomInput : public ScanTest {
 protected:
  /// Returns the populations' names, a letter each.
  std::string choose_populations(int samples, Random& random) {
    if (random.chance(0.25)) return "";
    std::string letters =
        random_sequence(samples, random.pick({"AB", "CAB", "ABC-", "ABCDE"}), random);
    letters[0] = 'B';
    if (random.chance(0.5)) std::sort(letters.begin(), letters.end());
    set_populations(letters);
    std::sort(letters.begin(), letters.end());
    letters.erase(std::unique(letters.begin(), letters.end()), letters.end());
    std::erase(letters, '-');
    return letters;
  }

  void choose_ancestral(const std::string& populations, const VcfShape& shape, Random& random) {
    request.ancestral =
        random.pick({Ancestral::info, Ancestral::info, Ancestral::ref, Ancestral::fasta,
                     populations.empty() ? Ancestral::ref : Ancestral::population});
    if (request.ancestral == Ancestral::population) request.ancestral_source = populations.back();
    if (request.ancestral != Ancestral::fasta) return;
    std::string fasta;
    for (int contig = shape.contigs; contig > 0; --contig) {
      fasta += fmt::format(">chr{} ancestor\n{}\n", contig,
                           random_sequence(shape.contig_bp, "ACGTacgtN", random));
    }
    request.ancestral_source = dir.write("ancestor.fa", fasta);
  }

  void choose_windows(const VcfShape& shape, Random& random) {
    const int size = random.between(2, shape.contig_bp / 2);
    const int step = random.pick({0, 0, size / 2 + 1, size + 3});
    const int snps = random.between(1, 8);
    const int kind = random.between(0, 7);
    if (kind == 0) return set_regions(random_bed(shape.contigs, shape.contig_bp, random));
    request.windows = BaseWindows{size, step};
    if (kind == 1) request.windows = ContigWindows{};
    if (kind == 2) request.windows = GenomeWindow{};
    if (kind == 3) request.windows = SnpWindows{snps, random.pick({0, 1, snps + 1})};
    if (random.chance(0.75)) return;
    const int contig = random.between(1, shape.contigs);
    const int first = random.between(1, shape.contig_bp / 2);
    request.region =
        random.pick({fmt::format("chr{}", contig), fmt::format("chr{}:{}-", contig, first),
                     fmt::format("chr{}:{}-{}", contig, first, first + shape.contig_bp / 2)});
  }

  void choose_statistics(std::size_t populations, Random& random) {
    request.long_format = random.chance(0.1);
    if (random.chance(0.1)) return;
    request.statistics = {"all"};
    if (random.chance(0.6)) return;
    request.statistics.clear();
    for (const StatisticInfo& statistic : statistics()) {
      if (statistic.scope == StatisticScope::pair && populations < 2) continue;
      if (statistic.scope == StatisticScope::trio && populations != 3) continue;
      request.statistics.emplace_back(statistic.name);
    }
    random.shuffle(request.statistics);
    request.statistics.resize(1 + random.below(3));
  }

  void choose_request(const VcfShape& shape, Random& random) {
    request = {};
    std::string populations = choose_populations(shape.samples, random);
    choose_ancestral(populations, shape, random);
    if (populations.size() > 1 && random.chance(0.25)) {
      populations.erase(random.below(populations.size()), 1);
      for (const char name : populations) request.only.emplace(request.only.begin(), 1, name);
    }
    choose_statistics(populations.size(), random);
    choose_windows(shape, random);
    request.callable = random.pick({Callable::all, Callable::listed, Callable::automatic});
    if (random.chance(0.25)) set_mask(random_bed(shape.contigs, shape.contig_bp, random));
    request.filters = {.biallelic = random.chance(0.2),
                       .keep_filtered = random.chance(0.2),
                       .min_depth = random.pick({0U, 0U, 5U}),
                       .min_gq = random.pick({0U, 0U, 10U}),
                       .max_missing = random.pick({1.0, 1.0, 1.0, 0.5, 0.25, 0.0})};
  }

  void expect_as_reference(const reference::Result& expected, Random& random) {
    request.run.threads = random.pick({1U, 2U, 5U});
    const std::size_t tiny = 1 + std::filesystem::file_size(request.inputs.back()) / 200;
    request.run.chunk_bytes = random.pick<std::size_t>({0, 0, tiny, 700, 9'000});
    const ScanOutcome outcome = run();
    const ScanSummary& summary = outcome.summary;
    // Empty regions may still have their rows.
    if (expected.summary.sites == 0 &&
        !(outcome.error.empty() && std::holds_alternative<RegionWindows>(request.windows))) {
      EXPECT_NE(outcome.error, "");
      return;
    }
    ASSERT_EQ(outcome.error, "");
    const Table table = Table::parse(expected.table);
    ASSERT_EQ(outcome.table().columns, table.columns);
    ASSERT_EQ(summary.callable, expected.summary.callable);
    ASSERT_TRUE(matches(outcome.table(), table));
    EXPECT_EQ(summary.windows, expected.summary.windows);
    if (!records_overlap_) {
      EXPECT_EQ(summary.records_used, expected.summary.records_used);
    }
    EXPECT_EQ(summary.sites, expected.summary.sites);
    std::uint64_t accounted = summary.records_used;
    for (const SkippedRecords& skipped : summary.skipped) accounted += skipped.count;
    EXPECT_EQ(accounted, summary.records_read);
    if (request.region.empty()) {
      EXPECT_EQ(summary.records_read, expected.summary.records_read);
      EXPECT_EQ(summary.masked_calls, expected.summary.masked_calls);
    }

    request.run = {};
    request.run.threads = 1;
    EXPECT_EQ(outcome.digest(), run_on(Backend::cpu, request).digest());
  }

  void check_layout(Layout layout, std::uint64_t count) {
    for (std::uint64_t seed = 0; seed < seeds(count) && !HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("seed {}", seed));
      Random random(4 * seed + static_cast<std::uint64_t>(layout));
      const VcfShape shape = random_shape(layout, seed, random);
      const Vcf vcf = random_vcf(shape, random);
      choose_request(shape, random);
      records_overlap_ = layout == Layout::overlapping_blocks ||
                         (layout == Layout::blocks && request.filters.keep_filtered);
      for (const Vcf& part : records_overlap_ ? std::vector{vcf} : random_parts(vcf, random)) {
        request.inputs.push_back(
            dir.write(fmt::format("{}.vcf", request.inputs.size()), part.text()));
      }
      const reference::Result expected = reference::scan(request);
      for (const std::string& path : request.inputs) {
        dir.write(path, random_container(read_file(path), random));
      }
      expect_as_reference(expected, random);
    }
  }

 private:
  /// Where a filter keeps part of a stretch that several records cover, any may count as used.
  bool records_overlap_ = false;
};

TEST_P(RandomInput, SnpsAgreeWithTheReference) {
  check_layout(Layout::snps, 60);
}

TEST_P(RandomInput, AllSitesAgreeWithTheReference) {
  check_layout(Layout::all_sites, 30);
}

TEST_P(RandomInput, BlocksAgreeWithTheReference) {
  check_layout(Layout::blocks, 30);
}

TEST_P(RandomInput, OverlappingBlocksAgreeWithTheReference) {
  check_layout(Layout::overlapping_blocks, 30);
}

TEST_P(RandomInput, AlignmentsAgreeWithTheReference) {
  for (std::uint64_t seed = 0; seed < seeds(20) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const VcfShape shape{.samples = random.pick({2, 5, 17, 65}), .contig_bp = 60};
    choose_request(shape, random);
    request.iupac_heterozygotes = random.chance(0.5);
    for (const char* name : {"chr1.fa", "folder/chr2.fasta"}) {
      const std::string common = random_sequence(shape.contig_bp, "ACGTacgt", random);
      std::string fasta;
      for (int sample = 1; sample <= shape.samples; ++sample) {
        std::string sequence = random_sequence(shape.contig_bp, "ACGTACGTNRYKB-", random);
        for (std::size_t i = 0; i < sequence.size(); ++i) {
          if (!random.chance(1.0 / shape.samples)) sequence[i] = common[i];
        }
        fasta += fmt::format(">s{}\n{}\n", sample, sequence.insert(40, "\n"));
      }
      request.inputs.push_back(dir.write(name, fasta));
    }
    expect_as_reference(reference::scan(request), random);
  }
}

TEST_P(RandomInput, ThreadsAndChunksChangeNothing) {
  Random random(1);
  const std::string text = random_vcf({.samples = 9,
                                       .contig_bp = 150,
                                       .layout = Layout::overlapping_blocks,
                                       .missing_calls = 0.2,
                                       .extra_alleles = 0.2,
                                       .split_sites = 0.4,
                                       .skipped_records = 0.2,
                                       .rich_format = 0.3},
                                      random)
                               .text();
  set_populations("ABCABCABC");
  request.statistics = {"all"};
  request.windows = BaseWindows{30, 7};
  request.filters.min_depth = 4;
  request.inputs = {dir.write("expected.vcf", text)};
  const ScanOutcome expected = run_on(Backend::cpu, request);
  ASSERT_EQ(expected.error, "");
  for (const std::string& bytes : {text, gzip(text), bgzf(text, {97}), bgzf(to_bcf(text), {500})}) {
    for (const std::size_t chunk_bytes : {1, 7, 64, 1'000, 1 << 20}) {
      for (const unsigned threads : {1, 3}) {
        request.run.chunk_bytes = chunk_bytes;
        request.run.threads = threads;
        ASSERT_EQ(run(bytes).digest(), expected.digest())
            << chunk_bytes << " of " << bytes.size() << " bytes, " << threads << " threads";
      }
    }
  }
}

TEST_P(RandomInput, TheChosenBackEndDecodesTheText) {
  Random random(2);
  request.statistics = {"all"};
  request.windows = BaseWindows{500};
  for (const double rich_format : {0.0, 1.0}) {
    const std::string text = random_vcf({.samples = 200,
                                         .contig_bp = rich_format > 0 ? 10'000 : 30'000,
                                         .alt_frequency = 0.05,
                                         .missing_calls = 0.01,
                                         .extra_alleles = 0.02,
                                         .skipped_records = 0.02,
                                         .rich_format = rich_format},
                                        random)
                                 .text();
    for (const std::string& bytes : {text, bgzf(text, {.level = 1})}) {
      const ScanOutcome outcome = run(bytes);
      ASSERT_EQ(outcome.error, "");
      const ScanOutcome automatic = run_on(Backend::automatic, request);
      EXPECT_EQ(outcome.digest(), automatic.digest());
      EXPECT_EQ(automatic.summary.gpu_text_bytes, 0U)
          << "a small file does not repay starting CUDA";
      EXPECT_EQ(outcome.summary.text_bytes, text.size() - text.find("\nchr1") - 1);
      if (backend() == Backend::cuda) {
        EXPECT_GT(outcome.summary.gpu_text_bytes, text.size() * 3 / 4);
      } else {
        EXPECT_EQ(outcome.summary.gpu_text_bytes, 0U);
      }
    }
  }
}

TEST_P(RandomInput, SwappingRefAndAltChangesNothing) {
  Random random(3);
  Vcf vcf = random_vcf({.missing_calls = 0.1, .half_calls = 0.05}, random);
  set_populations("AAAABBBBCCCC");
  request.statistics = {"all"};
  request.windows = BaseWindows{400};
  const ScanOutcome before = run(vcf);
  ASSERT_EQ(before.error, "");
  for (Strings& row : vcf.rows) {
    if (random.chance(0.5)) continue;
    std::swap(row[kRef], row[kAlt]);
    for (std::size_t i = kCalls; i < row.size(); ++i) {
      row[i] = replace_all(replace_all(replace_all(row[i], "0", "x"), "1", "0"), "x", "1");
    }
  }
  EXPECT_EQ(run(vcf).digest(), before.digest());
}

WINDROW_SCAN_SUITE(RandomInput);

}  // namespace
}  // namespace windrow::test
