// Every statistic against its all-pairs twin, and every way of running against the others.

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "haplotype/random_panel.hpp"
#include "reference/haplotypes.hpp"
#include "support/compression.hpp"
#include "support/files.hpp"
#include "support/gpu.hpp"
#include "support/hts.hpp"
#include "support/random.hpp"
#include "support/table.hpp"
#include "support/vcf.hpp"

namespace windrow::test {
namespace {

using reference::Haplotypes;
using reference::Panel;

void expect_close(double actual, double expected) {
  if (std::isnan(expected)) {
    EXPECT_TRUE(std::isnan(actual)) << actual;
  } else {
    EXPECT_NEAR(actual, expected, 1e-8 * std::abs(expected) + 1e-9);
  }
}

struct Shape {
  std::size_t haplotypes;
  std::size_t markers;
  std::size_t stride;  ///< The twin checks one row in so many.
  std::uint64_t seeds;
};

/// Two contigs in two files. Population Q has the first haplotypes and R the rest; their columns
/// are mingled with each other's and with those of samples in neither.
class RandomHaplotypes : public testing::TestWithParam<Shape> {
 protected:
  void grow(Random& random) {
    const std::size_t count = GetParam().haplotypes;
    query_ = count / 5 * 2;
    std::vector<std::size_t> firsts;  // Each sample's first haplotype.
    for (std::size_t first = 0; first < count; first += 2) firsts.push_back(first);
    random.shuffle(firsts);
    const bool has_stranger = random.chance(0.5);
    Vcf vcf{.contigs = {"a", "b"}, .samples = {}, .rows = {}};
    std::string two;
    std::string one;
    for (const std::size_t first : firsts) {
      vcf.samples.push_back(fmt::format("s{}", first));
      two += fmt::format("s{}\t{}\n", first, first < query_ ? "Q" : "R");
      one += fmt::format("s{}\tP\n", first);
    }
    if (has_stranger) vcf.samples.emplace_back("stranger");
    two_populations_ = folder_.write("two.tsv", two);
    source_ = {};
    source_.populations = folder_.write("one.tsv", one);
    source_.run.backend = Backend::cpu;

    std::string map = "chr position cM\n";
    for (const std::string& contig : vcf.contigs) {
      const Panel& panel = panels_[contig] = random_panel(random, count, GetParam().markers);
      map += fmt::format("{0} 1 0\n{0} 2001 1\n{0} 2501 1\n{0} 1002501 101\n", contig);
      for (std::size_t marker = 0; marker < panel.positions.size(); ++marker) {
        const std::string rest = random.chance(0.1) ? ":7" : "";
        std::string record = fmt::format("{} {} A G . . GT{}", contig, panel.positions[marker],
                                         rest.empty() ? "" : ":DP");
        for (const std::size_t first : firsts) {
          (record += ' ') += panel.haplotypes[first][marker];
          if (first + 1 < count) (record += '|') += panel.haplotypes[first + 1][marker];
          record += rest;
        }
        vcf.add(has_stranger ? record + random.pick({" 1|0", " 1|1", " 0|1", " ./1"}) : record);
      }
    }
    map_ = folder_.write("map.txt", map);
    Vcf second = vcf;
    const std::size_t cut = 1 + random.below(vcf.rows.size() - 1);
    vcf.rows.resize(cut);
    second.rows.erase(second.rows.begin(), second.rows.begin() + static_cast<std::ptrdiff_t>(cut));
    source_.inputs = {
        folder_.write("1.vcf.gz", bgzf(vcf.text(), {.block_bytes = 3000, .level = 1})),
        folder_.write("2.bcf", to_bcf(second.text()))};
  }

  IhhRequest random_request(Random& random, IhhScore score) {
    IhhRequest request;
    request.source = source_;
    request.score = score;
    const bool by_markers = score == IhhScore::nsl || score == IhhScore::xpnsl;
    if (score == IhhScore::xpehh || score == IhhScore::xpnsl) {
      request.source.populations = two_populations_;
    }
    if (!by_markers && random.chance(0.5)) request.maps = {{map_}};
    request.maf = GetParam().haplotypes == 1 ? 0 : random.pick({0.0, 0.05, 0.2});
    request.keep_low_freq = random.chance(0.3);
    if (random.chance(0.5)) request.cutoff = random.pick({0.0, 0.05, 0.25});
    request.max_extend = by_markers ? random.pick({0, 1, 7, 300}) : random.pick({0, 300, 4000});
    request.gap_scale_bp = random.pick({100, 20'000});
    request.max_gap_bp = random.pick({2999, 3000, 200'000});
    request.trunc_ok = GetParam().markers < 100 || random.chance(0.3);
    request.bins = 4;
    return request;
  }

  /// Runs a job in small pieces too, which must not change a byte.
  template <class Request, class Job>
  Table run(Request request, Job job) {
    std::string whole;
    const HaplotypeSummary summary = job(request, [&](std::string_view text) { whole += text; });
    EXPECT_EQ(summary.records_read, 2 * GetParam().markers);
    request.source.run.threads = 3;
    request.source.run.backend = other_backend_;
    for (const std::size_t markers : {3, 70, 0}) {
      request.source.run.chunk_bytes = 2 * GetParam().haplotypes * markers;
      std::string text;
      const HaplotypeSummary other = job(request, [&](std::string_view more) { text += more; });
      EXPECT_TRUE(text == whole) << markers << " markers in a block";
      if (other_backend_ == Backend::cuda) {
        EXPECT_EQ(other.gpu_rows, other.rows);
      }
    }
    return Table::parse(whole);
  }

  void check_ihh(const IhhRequest& request) {
    const Table table =
        run(request, [](const IhhRequest& job, const TextSink& to) { return scan_ihh(job, to); });
    const bool across = request.source.populations == two_populations_;
    const std::size_t ihh1 = across ? 4 : 3;
    std::size_t row = 0;
    for (const auto& contig : panels_) {
      Panel panel =
          reference::without_rare(contig.second, across || request.keep_low_freq ? 0 : request.maf);
      for (std::size_t i = 0; i < panel.positions.size() && !request.maps.empty(); ++i) {
        const auto bases = static_cast<double>(panel.positions[i] - 1);
        panel.centimorgans.push_back(std::min(bases, 2000.0) / 2000 +
                                     std::max(bases - 2500, 0.0) / 10'000);
      }
      for (std::size_t core = 0; core < panel.positions.size(); ++core) {
        if (!reference::reaches_maf(panel.haplotypes, core, request.maf)) continue;
        SCOPED_TRACE(fmt::format("{} row {}", table.columns[ihh1 + 2], row));
        ASSERT_EQ(table.at(row, "chrom"), contig.first);
        ASSERT_EQ(table.number(row, "pos"), panel.positions[core]);
        if (row % GetParam().stride == GetParam().stride / 4) {
          const reference::Ihh twin = reference::ihh(panel, core, query_, request);
          expect_close(table.number(row, table.columns[ihh1]), twin.ihh1);
          expect_close(table.number(row, table.columns[ihh1 + 1]), twin.ihh0);
          expect_close(table.number(row, table.columns[ihh1 + 2]),
                       twin.note == "zero_ihh" ? NAN : std::log10(twin.ihh1 / twin.ihh0));
          EXPECT_EQ(replace_all(table.at(row, "note"), "sparse_bin", "."), twin.note);
          const Haplotypes some(panel.haplotypes.begin(),
                                across ? panel.haplotypes.begin() + static_cast<int>(query_)
                                       : panel.haplotypes.end());
          expect_close(table.number(row, table.columns[2]), reference::alt_frequency(some, core));
        }
        ++row;
      }
    }
    EXPECT_EQ(row, table.rows.size());
  }

  void check_garud(Random& random) {
    const int markers = static_cast<int>(GetParam().markers);
    const GarudRequest request{
        source_, {random.between(1, markers / 2), random.pick({1, 5, 33, 210})}, 0};
    const Table table = run(request, scan_garud);
    const auto size = static_cast<std::size_t>(request.windows.size);
    std::size_t row = 0;
    for (const auto& contig : panels_) {
      const Panel& panel = contig.second;
      for (std::size_t first = 0; first + size <= panel.positions.size();
           first += static_cast<std::size_t>(request.windows.step), ++row) {
        ASSERT_EQ(table.number(row, "start"), panel.positions[first]);
        ASSERT_EQ(table.number(row, "end"), panel.positions[first + size - 1]);
        if (row % GetParam().stride != 0) continue;
        std::size_t column = 3;
        for (const double twin : reference::garud(panel.haplotypes, first, size)) {
          expect_close(table.number(row, table.columns[column++]), twin);
        }
      }
    }
    EXPECT_EQ(row, table.rows.size());
  }

  void check_decay(Random& random) {
    const Panel& panel = panels_["b"];
    std::size_t core = random.below(panel.positions.size());
    while (core > 0 && panel.positions[core - 1] == panel.positions[core]) --core;
    EhhRequest request;
    request.source = source_;
    request.cores = {fmt::format("b:{}", panel.positions[core])};
    request.flank_bp = 500;
    const Table table = run(request, trace_ehh);
    std::map<std::string, std::vector<double>> twins{
        {"ehh", reference::ehh(panel.haplotypes, core)},
        {"ehh1", reference::ehh(reference::carriers(panel.haplotypes, core, '1'), core)},
        {"ehh0", reference::ehh(reference::carriers(panel.haplotypes, core, '0'), core)}};
    std::size_t row = 0;
    for (std::size_t marker = 0; marker < panel.positions.size(); ++marker) {
      const std::int64_t distance = panel.positions[marker] - panel.positions[core];
      if (std::abs(distance) > request.flank_bp) continue;
      EXPECT_EQ(table.number(row, "distance"), distance);
      for (const auto& twin : twins) {
        expect_close(table.number(row, twin.first),
                     twin.second.empty() ? NAN : twin.second[marker]);
      }
      ++row;
    }
    EXPECT_EQ(row, table.rows.size());
  }

  void check_core_region(Random& random) {
    const Panel& panel = panels_["a"];
    const std::vector<std::int64_t>& at = panel.positions;
    const std::int64_t start = at[random.below(at.size())];
    const auto first =
        static_cast<std::size_t>(std::find(at.begin(), at.end(), start) - at.begin());
    std::size_t last = first;
    while (last + 1 < at.size() && at[last + 1] <= start + 100) ++last;
    EhhRequest request;
    request.source = source_;
    request.cores = {fmt::format("a:{}-{}", start, start + 100)};
    request.flank_snps = 4;
    const Table table = run(request, trace_ehh);
    const std::size_t left = first - std::min<std::size_t>(first, 4);
    const std::size_t right = std::min(last + 4, at.size() - 1);
    std::map<std::string, Haplotypes> by_core;
    for (const std::string& haplotype : panel.haplotypes) {
      const std::string alleles = haplotype.substr(first, last - first + 1);
      by_core[replace_all(replace_all(alleles, "0", "A"), "1", "G")].push_back(haplotype);
    }
    ASSERT_EQ(table.rows.size(), by_core.size());
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Haplotypes& some = by_core[table.at(row, "alleles")];
      EXPECT_EQ(table.number(row, "carriers"), some.size());
      expect_close(table.number(row, "ehh_left"), reference::homozygosity(some, left, last));
      expect_close(table.number(row, "ehh_right"), reference::homozygosity(some, first, right));
      expect_close(table.number(row, "ehh"), reference::homozygosity(some, left, right));
    }
  }

  void check_all(Backend other_backend) {
    other_backend_ = other_backend;
    for (std::uint64_t seed = 0; seed < GetParam().seeds && !HasFailure(); ++seed) {
      SCOPED_TRACE(fmt::format("seed {}", seed));
      Random random(seed * 10'000 + GetParam().haplotypes);
      grow(random);
      for (const IhhScore score :
           {IhhScore::ihs, IhhScore::nsl, IhhScore::xpehh, IhhScore::xpnsl}) {
        if (query_ > 0 || score <= IhhScore::nsl) check_ihh(random_request(random, score));
      }
      check_garud(random);
      if (other_backend == Backend::cuda) continue;
      check_decay(random);
      check_core_region(random);
    }
  }

 private:
  TempDir folder_;
  std::map<std::string, Panel> panels_;
  std::size_t query_ = 0;
  HaplotypeSource source_;
  std::string two_populations_;
  std::string map_;
  Backend other_backend_ = Backend::cpu;
};

TEST_P(RandomHaplotypes, EqualTheAllPairsTwin) {
  check_all(Backend::cpu);
}

TEST_P(RandomHaplotypes, GiveTheSameBytesOnTheGpu) {
  REQUIRE_GPU();
  check_all(Backend::cuda);
}

INSTANTIATE_TEST_SUITE_P(Of, RandomHaplotypes,
                         testing::Values(Shape{1, 40, 1, 1}, Shape{10, 600, 3, 2},
                                         Shape{33, 300, 1, 3}, Shape{128, 280, 17, 2},
                                         Shape{2049, 24, 16, 1}, Shape{5008, 16, 32, 1}),
                         [](const auto& shape) { return std::to_string(shape.param.haplotypes); });

}  // namespace
}  // namespace windrow::test
