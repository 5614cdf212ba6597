#include <map>

#include "cate/fixture.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"
#include "support/random_vcf.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;

const std::string kGrid = "Calculation mode=WINDOW;Window size=100;Step size=100;";
const std::string kGenes =
    "Calculation mode=FILE;Universal gene list=genes.txt;Neutrality gene list=universal;Fst gene "
    "list=universal;EHH FILE path=universal;Hap extract gene list=universal;Extract gene "
    "list=universal;";

std::string tabbed(const Strings& lines) {
  return replace_all(join(lines, "\n"), " ", "\t") + '\n';
}

class CateJobs : public CateTest {
 protected:
  /// Segments of `records` each, or one more where they would divide a position.
  void write_segments(const Vcf& vcf, std::size_t records) {
    std::filesystem::remove_all(folder.path("idx"));
    Vcf part = vcf;
    part.rows.clear();
    for (std::size_t i = 0; i < vcf.rows.size(); ++i) {
      part.rows.push_back(vcf.rows[i]);
      if (i + 1 < vcf.rows.size() &&
          (part.rows.size() < records || vcf.rows[i + 1][kPos] == vcf.rows[i][kPos])) {
        continue;
      }
      folder.write(fmt::format("idx/ALL/1_ALL_{}_{}.vcf", part.rows[0][kPos], vcf.rows[i][kPos]),
                   part.text());
      part.rows.clear();
    }
  }

  void write_genes(Random& random, int longest, const std::string& extra = "") {
    std::string list;
    for (int i = 0; i < 12; ++i) {
      const int first = random.between(1, 2100);
      list +=
          fmt::format("g{}\t01:{}:{}{}\r\n", i, first, first + random.between(0, longest), extra);
    }
    folder.write("genes.txt", list);
  }

  void write_populations(const std::string& letters, const std::string& folders) {
    std::string text = "sample\tpopulation\tfolder\n";
    for (std::size_t i = 0; i < letters.size(); ++i) {
      text += fmt::format("s{}\t{}\t{}\n", i + 1, letters[i] == '-' ? 'Z' : letters[i],
                          folders.empty() ? "ALL" : folders.substr(i, 1));
    }
    folder.write("pops.txt", text);
  }

  void write_vcf(const Strings& records) { folder.write("idx", make_vcf({}, records).text()); }
};

TEST_F(CateJobs, WindowsAndGenesAgreeWithTheReference) {
  for (int seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double mess = seed < 2 ? 0 : 0.15;
    const Vcf vcf = random_vcf({.contigs = 1,
                                .layout = seed == 5 ? Layout::blocks : Layout::snps,
                                .ploidy = seed % 3,
                                .alt_frequency = 0.95,
                                .missing_calls = mess,
                                .half_calls = mess,
                                .extra_alleles = mess,
                                .split_sites = mess,
                                .skipped_records = mess,
                                .rich_format = mess},
                               random);
    folder.write("whole.vcf", vcf.text());
    write_segments(vcf, 7);
    write_index(folder.write("whole.bcf", bgzf(to_bcf(vcf.text()))), IndexKind::csi);
    write_genes(random, 400);
    const std::string letters = "ABCCA-BBCACA";
    write_populations(letters, "");
    const reference::Input input = reference_input("whole.vcf");
    const int size = random.between(1, 300);
    const std::string fst = "Population index file path=pops.txt;Population ID=C,A,B;";
    const std::string source = seed % 2 == 0 ? "Input path=idx"
                               : seed < 4    ? "Input path=whole.bcf"
                                             : "Input path=whole.vcf";
    for (const int step : {-1, 0, random.between(20, 400)}) {
      const std::string label = step < 0 ? "genes" : fmt::format("{}_{}", size, step);
      const std::string keys =
          (step < 0
               ? kGenes
               : fmt::format("Calculation mode=window;Window size={};Step size={};", size, step)) +
          fst + source;
      cate("--chunk-size 500 -n", keys);
      const Table tests = table("ALL_" + label + ".nt");
      expect_like_twin(tests, [&](auto first, auto last) {
        return reference::cate_neutrality(input, first, last);
      });
      if (step == 0) {
        EXPECT_EQ(tests.rows.size(), reference::cate_neutrality(input, 0, 9999).at("S"));
        continue;
      }
      cate("-x", keys);
      expect_like_twin(
          table(step < 0 ? "genes_C_A_B.fst" : "C_A_B_" + label + ".fst"),
          [&](auto first, auto last) { return reference::cate_fst(input, letters, first, last); });
    }
  }
}

TEST_F(CateJobs, FstJoinsSubfoldersByPosition) {
  Random random(1);
  folder.write("idx.vcf", random_vcf({.contigs = 1}, random).text());
  const std::string letters = "AABBCAB-CCAB";
  const std::string folders = "XXXYYYYXZZZZ";
  std::string table_of_folders;
  for (int i = 0; i < 12; ++i) table_of_folders += fmt::format("s{}\t{}\n", i + 1, folders[i]);
  make_index(table_of_folders + "s1\tY\n", 9);  // Only its row in pops.txt says where s1 counts.
  write_populations(letters, folders);
  write_genes(random, 400);
  const reference::Input input = reference_input("idx.vcf");
  for (const std::string& mode : {kGrid, kGenes}) {
    cate("-x", mode + "Population index file path=pops.txt;Population ID=A,B,C");
    expect_like_twin(
        table(mode == kGrid ? "A_B_C_100_100.fst" : "genes_A_B_C.fst"),
        [&](auto first, auto last) { return reference::cate_fst(input, letters, first, last); });
  }
}

TEST_F(CateJobs, EhhAgreesWithTheReference) {
  Random random(2);
  Vcf vcf = random_vcf({.contigs = 1}, random);
  // A gap wider than the first guess at how far some records reach.
  for (std::size_t i = 40; i < vcf.rows.size(); ++i) vcf.rows[i][kPos].insert(0, "100");
  vcf.contigs = {"chr1"};
  folder.write("whole.vcf", vcf.text());
  write_segments(vcf, 5);
  const reference::Input input = reference_input("whole.vcf");
  // Pairs of the haplotypes that are `core` in `cores`, which are identical over a span.
  const auto pairs = [&](const Strings& cores, const std::string& core, auto first, auto last) {
    const Strings all = reference::cate_haplotypes(input, first, last);
    int count = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) count += cores[i] == core && all[i] == all[j] ? 1 : 0;
    }
    return count;
  };
  const auto ratio = [](double above, int below) {
    return below == 0 ? "DIV_0" : fmt::format("{:f}", above / below);
  };

  for (const std::string source : {"Input path=idx", "Input path=whole.vcf"}) {
    write_genes(random, 90, "\t-70");
    for (const std::string mode : {"FILE", "FIXED"}) {
      cate("-e", kGenes + "FIXED mode=+60;Range mode=" + mode + ';' + source);
      Strings expected{
          "Gene_name Core_coordinates Extended_coordinates Core_Haplotype_Number Ct Total_Et EHH"};
      for (const std::string& line : lines_of(read_file(folder.path("genes.txt")))) {
        const Strings gene = split(line, "\t:");
        const int first = std::stoi(gene[2]);
        const int last = std::stoi(gene[3]);
        const int from = mode == "FILE" ? first - 70 : first;
        const int to = mode == "FILE" ? last : first + 60;
        const Strings cores = reference::cate_haplotypes(input, first, last);
        Strings seen;
        for (const std::string& core : cores) {
          if (to < last || std::count(seen.begin(), seen.end(), core) > 0) continue;
          seen.push_back(core);
          const int all = pairs(cores, core, first, last);
          const int same = pairs(cores, core, from, to);
          expected.push_back(fmt::format("{} 01:{}:{} 01:{}:{} {} {} {} {}", gene[0], first, last,
                                         from, to, seen.size(), all, same, ratio(same, all)));
        }
      }
      EXPECT_GT(expected.size(), 1U);
      EXPECT_EQ(result("ALL_genes.ehh"), tabbed(expected));
    }

    const std::vector<int> cores{30, 0, 38, 20, static_cast<int>(vcf.rows.size()) - 2};
    std::string list = "absent\t1:5000\n";
    for (const int core : cores) list += fmt::format("c\t1:{}\n", vcf.rows[core][kPos]);
    folder.write("genes.txt", list);
    for (const std::string mode : {"SNP", "BP"}) {
      std::filesystem::remove_all(folder.path("out"));
      EXPECT_THAT(cate("-e", kGenes + "SNP default count=4;SNP BP displacement=90;Range mode=" +
                                 mode + ';' + source),
                  HasSubstr("no file for absent"));
      EXPECT_EQ(files_under(folder.path("out")).size(), cores.size());
      for (const int core : cores) {
        const auto at = input.records[core].first;
        const Strings alleles = reference::cate_haplotypes(input, at, at);
        Strings expected{"Displacement SNP_position EHH_0 EHH_1"};
        for (int i = 0; i < static_cast<int>(vcf.rows.size()); ++i) {
          const auto to = input.records[i].first;
          if (mode == "SNP" ? std::abs(i - core) > 4 : std::abs(to - at) > 90) continue;
          expected.push_back(fmt::format("{} {}", to - at, to));
          for (const VcfColumn column : {kRef, kAlt}) {
            const std::string& allele = vcf.rows[core][column];
            expected.back() +=
                ' ' + ratio(pairs(alleles, allele, std::min(at, to), std::max(at, to)),
                            pairs(alleles, allele, at, at));
          }
        }
        EXPECT_EQ(
            result(fmt::format("ALL_genes/c_1_{}_{}.ehh", at, mode == "SNP" ? "4_SNP" : "90_BP")),
            tabbed(expected));
      }
    }
  }
}

TEST_F(CateJobs, ConventionsAndCorrections) {
  write_vcf({"1 100 A C q10 . GT 1|1 1|1 1|1 1|0", "1 350 A C . AA=c||| GT 0|1 0|1 .|. .|.",
             "1 360 A AT . . GT 0|1 0|1 0|1 0|1"});
  const std::string messages = cate("-W", kGrid);
  EXPECT_THAT(messages, HasSubstr("Corrected from CATE: Total_iEi, Fay_Wu_Normalized_H"));
  EXPECT_THAT(messages, HasSubstr("1 not a SNP"));
  const Table first = table("ALL_100_100.fw");
  EXPECT_EQ(first.column("Coordinates"), (Strings{"0:100", "100:200", "200:300", "300:400"}));
  EXPECT_EQ(first.column("Pi"), (Strings{"0.250000", "0.250000", "0.000000", "0.666667"}));
  EXPECT_EQ(first.column("Total_iEi"), (Strings{"7", "7", "0", "2"}));
  EXPECT_NEAR(first.number(0, "Fay_Wu_Normalized_H"), -3.195, 1e-3);
  EXPECT_EQ(first.at(2, "Fay_Wu_Normalized_H"), "NA");

  // What an interrupted CATE left is replaced.
  const std::string whole = result("ALL_100_100.fw");
  folder.write("out/ALL_100_100.fw", whole.substr(0, 100));
  cate("--FayWu", kGrid);
  EXPECT_EQ(result("ALL_100_100.fw"), whole);
  cate("-t", kGrid + "Prometheus activate=Yes");
  EXPECT_THAT(result("ALL_100_100.td"), HasSubstr("\n200:300\t0\t0\tNA\n"));

  write_vcf({"1 50 A C . . GT 0|0 0|0 1|1 1|1", "1 150 A C . . GT 0|1 0|1 0|1 0|1",
             "1 250 A C . . GT 0|1 0|1 .|. .|."});
  write_populations("AABB", "");
  cate("-x", kGrid + "Population index file path=pops.txt;Population ID=A,B");
  EXPECT_EQ(
      result("A_B_100_100.fst"),
      tabbed({"Coordinates Total_Fst Total_seg_sites Avg_numerator Avg_denominator Average_Fst",
              "0:100 1 1 0.500000 0.500000 1.000000", "100:200 0 1 0.000000 0.500000 0.000000",
              "200:300 0 0 NaN NaN NaN"}));
}

TEST_F(CateJobs, ChromosomesOfOneFileAreMatched) {
  const Vcf vcf = make_vcf(
      {"chr1", "chr2"},
      {"chr1 5 A C . . GT 0|1 0|0", "chr2 5 A C . . GT 0|1 0|1", "chr2 6 A C . . GT 0|1 0|1"});
  folder.write("genes.txt", "b\t02:1:9\nc\t3:1:9\na\tchr1:1:9");
  folder.write("plain.vcf", vcf.text());
  write_index(folder.write("indexed.vcf.gz", bgzf(vcf.text())), IndexKind::tbi);
  for (const std::string input : {"plain.vcf", "indexed.vcf.gz"}) {
    EXPECT_THAT(cate("-n", kGenes + "Input path=" + input), HasSubstr("chromosome 3"));
    EXPECT_EQ(table("ALL_genes.nt").column("S"), (Strings{"2", "0", "1"}));
  }
  write_vcf({"7 5 A C . . GT 0|1 0|0"});
  EXPECT_THAT(cate("-n", kGenes), HasSubstr("holds only 7"));
  EXPECT_EQ(table("ALL_genes.nt").column("S"), (Strings{"1", "1", "1"}));
}

TEST_F(CateJobs, OnlyTheSegmentsOfTheGenesAreRead) {
  const auto segment = [&](const std::string& span, const Strings& records) {
    folder.write("idx/P/1_P_" + span + ".vcf", make_vcf({}, records).text());
  };
  segment("5_9", {"1 5 A C . . GT 0|1 0|0", "1 9 A C . . GT 0|1 0|0"});
  segment("9_20", {"1 9 A G . . GT 0|1 0|0", "1 20 A C . . GT 0|1 0|0"});
  folder.write("idx/P/1_P_100_200.vcf", "damaged");
  segment("300_300", {"1 300 A C . . GT 0|1 0|0"});
  folder.write("genes.txt", "a\t1:1:99\nb\t1:201:300\nc\t1:400:500\n");
  EXPECT_THAT(cate("-n", kGenes), HasSubstr("two segments have position 9"));
  EXPECT_EQ(table("P_genes.nt").column("S"), (Strings{"3", "1", "0"}));
  cate("-e", kGenes + "Range mode=FIXED;FIXED mode=-0");
  EXPECT_EQ(table("P_genes.ehh").column("Gene_name"), (Strings{"a", "a", "b", "b"}));
  set_keys(kGrid);
  expect_failure("windrow cate -n p.json", 1, "1_P_100_200.vcf");
  EXPECT_EQ(files_under(folder.path("out")), (Strings{"P_genes.ehh", "P_genes.nt"}));
}

TEST_F(CateJobs, ASegmentMustEndWhereItsNameSays) {
  const std::string first = "1 5 A C . . GT 0|1 0|0";
  const std::string last = "1 9 A C . X=" + std::string(40'000, 'x') + " GT 0|1 0|0";
  const std::string whole = make_vcf({}, {first, last}).text();
  const std::string cut = make_vcf({}, {first}).text();
  folder.write("idx/P/1_P_1_1.vcf", make_vcf({}, {"1 1 A C . . GT 0|1 0|0"}).text());
  folder.write("genes.txt", "a\t1:1:99\n");
  folder.write("idx/P/1_P_5_9.vcf", whole + "\n");
  cate("-n", kGrid);
  folder.write("idx/P/1_P_5_9.vcf", cut);
  const std::string words = "1_P_5_9.vcf: the name says that the segment ends at position 9, but ";
  expect_failure("windrow cate -n p.json", 1, words + "its last record is at 5");
  set_keys(kGenes + "Range mode=FIXED;FIXED mode=-0");
  expect_failure("windrow cate -e p.json", 1, words + "its last record is at 5");
  folder.write("idx/P/1_P_5_9.vcf", cut.substr(0, cut.rfind('\n', cut.size() - 2) + 1));
  expect_failure("windrow cate -n p.json", 1, words + "it has no record");
}

TEST_F(CateJobs, FstJoinsOneChromosomeAndCountsThirdAlleles) {
  const std::string keys = "Population index file path=pops.txt;Population ID=A,B";
  write_populations("AB", "XY");
  folder.write("genes.txt", "a\t1:1:99\n");
  folder.write("idx/X/1_X_5_5.vcf", make_vcf({}, {"1 5 A C . . GT 0|1 0|1"}).text());
  folder.write("idx/Y/1_Y_5_5.vcf", make_vcf({}, {"chr1 5 A G . . GT 0|1 0|1"}).text());
  EXPECT_THAT(cate("-x", kGrid + keys), HasSubstr("1 sites are left out because the subfolders"));
  folder.write("idx/Y/1_Y_5_5.vcf", make_vcf({}, {"2 5 A C . . GT 0|1 0|1"}).text());
  for (const std::string& mode : {kGrid, kGenes}) {
    set_keys(mode + keys);
    expect_failure("windrow cate -x p.json", 1, "chromosome '1', and idx/Y holds '2'");
  }
}

TEST_F(CateJobs, SplitRecordsAreOneSite) {
  write_vcf({"1 5 A C . . GT 0|1 0|0", "1 5 A G . . GT 0|0 0|1", "1 9 A C . . GT 0|1 0|0"});
  EXPECT_THAT(cate("-n", kGrid), HasSubstr("2 with more than two alleles"));
}

TEST_F(CateJobs, Utilities) {
  struct Case {
    std::string flag;
    std::string keys;
    std::map<std::string, std::string> files;
  };
  folder.write("ref.fa", ">one x/y\r\nacgtac\r\nGTAC\r\n");
  folder.write("parts/a.fa", ">a\nAC\n>b c\nGT");
  folder.write("parts/b.fna", ">d\nTT\n");
  folder.write("parts/notes.txt", "no sequence");
  folder.write("genes.txt", "g\t1:2:7\nempty/1\t1:9:10");
  folder.write("x.gff", tabbed({"1 . GENE 5 9 . + . Name=n;ID=g1", "1 . mRNA 5 9 . + . ID=m",
                                "2 . gene 7 8 . - . ."}));
  folder.write("x.map", tabbed({"1 1:5 0 5", "2 2:7 0 7", "1 1:9 0 9"}));
  write_vcf({"1 3 G T . . GT 0|1 1|0", "1 5 A C . . GT 0|1 0|0"});
  folder.write("vcfs/v.vcf",
               make_vcf({}, {"1 3 G T . . DP:GT 4:0/1 5:./.", "1 4 G TA . . GT 0/1 0/1",
                             "1 5 G T . . GT:DP 1/1:3 0/1", "2 6 G T . . GT 0/0 0/1"})
                   .text());
  folder.write("one/w.vcf", make_vcf({}, {"1 3 G T . . GT 0|1 .|.", "1 4 G T . . GT 1|1 0|1",
                                          "1 5 G T . . GT 1|0 0|1"})
                                .text());
  folder.write("folders.txt", "x\tpop\tid\r\n.\tP\ts1\r\n.\tQ\ts2\r\n");
  const std::string head = "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT ";
  const std::vector<Case> cases{
      {"-egenes",
       kGenes + "Reference genome ex=ref.fa",
       {{"g.fasta", ">g:1:2:7\nCGTACG"}, {"empty_1.fasta", ">empty/1:1:9:10\nAC"}}},
      {"-hapext",
       kGenes + "Reference genome hap=ref.fa;Population out=Yes",
       {{"ALL_genes.hsum",
         tabbed({"Gene_name Coordinates Haplotype_number Mutated_positions Number_of_sequences",
                 "g 1:2:7 1 NA 2", "g 1:2:7 2 3;5 1", "g 1:2:7 3 3 1"})},
        {"ALL_genes/g.fasta", ">g_1:2:7_1\nCGTACG\n>g_1:2:7_2\nCTTCCG\n>g_1:2:7_3\nCTTACG\n"},
        {"ALL_genes/g_population.fasta",
         ">g_1:2:7_1_1\nCGTACG\n>g_1:2:7_1_2\nCGTACG\n>g_1:2:7_2_1\nCTTCCG\n>g_1:2:7_3_"
         "1\nCTTACG\n"}}},
      {"-sfasta",
       "Raw FASTA file=parts/a.fa;Sequence=All",
       {{"a.fasta", ">a\nAC\n"}, {"b c.fasta", ">b c\nGT\n"}}},
      {"-sfasta", "Raw FASTA file=parts/a.fa;Sequence=>b c", {{"b c.fasta", ">b c\nGT\n"}}},
      {"-mfasta",
       "FASTA files folder=parts;Merge FASTA path=out/m.fasta",
       {{"m.fasta", ">a\nAC\n>b c\nGT\n>d\nTT\n"}}},
      {"-g2g", "GFF file=x.gff", {{"x.txt", "g1\t1:5:9\nNA\t2:7:8\n"}}},
      {"-m2g",
       "MAP file=x.map;SNP prefix=S",
       {{"x_1.txt", "S_1\t1:5\nS_2\t1:9\n"}, {"x_2.txt", "S_1\t2:7\n"}}},
      {"-svcf",
       "Input path=vcfs;Split mode=chr;Reference allele count=1;Alternate allele count=1;CHR "
       "individual summary=YES",
       {{"v/1.vcf",
         tabbed({head + "s1 s2", "1 3 . G T . . . GT 0/1 ./.", "1 5 . G T . . . GT 1/1 0/1"})},
        {"v/2.vcf", tabbed({head + "s1 s2", "2 6 . G T . . . GT 0/0 0/1"})},
        {"v/v.summary",
         tabbed({"Individual_ID 1 2", "s1 1.000000 1.000000 ", "s2 0.500000 1.000000 "})}}},
      {"-svcf",
       "Input path=one;Split mode=CTSPLIT;Population file path=folders.txt;Sample_ID Column "
       "number=3;Population_ID Column number=2;SNP count per file=2;MAF frequency=0.4;Frequency "
       "logic=>",
       {{"w/P/1_P_3_5.vcf",
         tabbed({head + "s1", "1 3 . G T . . . GT 0|1", "1 5 . G T . . . GT 1|0"})},
        {"w/Q/1_Q_4_5.vcf",
         tabbed({head + "s2", "1 4 . G T . . . GT 0|1", "1 5 . G T . . . GT 0|1"})}}},
  };
  for (const Case& job : cases) {
    std::filesystem::remove_all(folder.path("out"));
    // A second run leaves the same files. So does one after a run with other segments.
    cate(job.flag, replace_all(job.keys, "per file=2", "per file=1"));
    cate(job.flag, job.keys);
    std::map<std::string, std::string> written;
    for (const std::string& name : files_under(folder.path("out"))) written[name] = result(name);
    EXPECT_EQ(written, job.files) << job.flag;
  }
  for (int run = 0; run < 2; ++run)
    cate("-mfasta", "FASTA files folder=parts;Merge FASTA path=parts/all.fasta");
  EXPECT_EQ(read_file(folder.path("parts/all.fasta")), ">a\nAC\n>b c\nGT\n>d\nTT\n");
}

TEST_F(CateJobs, McDonaldKreitmanFromTheTemplate) {
  // GCT is polymorphic for GCC, AAA is GAA in the outgroup, and TTT is fixed for TTC.
  folder.write("reference.fasta", ">1\nATGGCTAAATTTTAA\n");
  folder.write("outgroup.maf",
               "a score=1\ns ref.1 0 15 + 15 ATGGCTAAATTTTAA\ns out.1 0 15 + 15 ATGGCTGAATTTTAA\n");
  folder.write("genes.txt", "g\t01:1:15\n");
  write_segments(make_vcf({}, {"1 6 T C . . GT 0|1 0|0", "1 12 T C . . GT 1|1 1|1"}), 1);
  output_of("windrow cate -pparam template.json");
  std::string text = read_file(folder.path("template.json"));
  // The dash as Python's json module writes it.
  text = replace_all(replace_all(text, "\xE2\x80\x93", "\\u2013"), "\"GENE\"", "\"CHROM\"");
  folder.write("p.json", replace_all(text, "cohort.vcf.gz", "idx"));
  output_of("windrow cate -m p.json");
  EXPECT_EQ(read_file(folder.path("results/ALL_genes.mc")),
            tabbed({"Gene_name Gene_Coordinates ORF_Coordinates Ds Dn Ps Pn Neutrality_Index",
                    "g 01:1:15 01:1:15 1 1 1 0 0.000000"}));
}

TEST_F(CateJobs, ParameterFilesAsPeopleWriteThem) {
  write_vcf({"1 5 A C . . GT 0|1 0|0"});
  for (const std::string text : {
           "{\r\n\t\"Input path\" : \"idx\r\n# \"Step size\":1\r\n\"Output path\":\"out\"\r\n"
           "\"Calculation mode\":\"WINDOW\",\r\n\"Window size\":1,000,\r\n\"Step size\":\"20\"\r\n"
           "\"Step size\":30}",
           R"({"Input path": "idx", "Window size": 1000, "Step size": 20, "Output path": "out", )"
           R"("Calculation mode": "window"})",
       }) {
    folder.write("p.json", text);
    output_of("rm -rf out; windrow cate -t p.json");
    EXPECT_EQ(files_under(folder.path("out")), Strings{"ALL_1000_20.td"});
  }
  folder.write("genes.txt", "g\t1:1:2000\n");
  output_of(
      "windrow cate -pparam new.json && cp in.vcf.gz cohort.vcf.gz && "
      "windrow cate -n new.json --print-config >job.toml && windrow --config job.toml");
  EXPECT_EQ(files_under(folder.path("results")), Strings{"ALL_genes.nt"});
  EXPECT_THAT(output_of("windrow cate -C"), HasSubstr("cpu"));
  EXPECT_THAT(output_of("windrow cate -H"), HasSubstr("-hapext"));
}

TEST_F(CateJobs, Refusals) {
  struct Case {
    std::string flag;
    std::string keys;
    int status;
    std::string words;
  };
  write_vcf({"1 5 A C . . GT 0|1 0|0", "2 5 A C . . GT 0|1 0|0"});
  write_populations("AB", "");
  folder.write("genes.txt", "g\t1:5:9\n");
  folder.write("empty.txt", "");
  folder.write("late.txt", "g\t1:1:3\nh\t1:5:9\n");
  folder.write("backwards.txt", "g\t1:5:9\nh\t1:9:5\n");
  folder.write("ref.fa", ">ref\nACGT\n");
  folder.write("ref.fasta", ">ref\nACGT\n");
  folder.write("twice/P/1_P_1_9.vcf", "");
  folder.write("twice/P/1_P_5_20.vcf", "");
  const std::string fst = "Population index file path=pops.txt;Population ID=";
  const std::vector<Case> cases{
      {"-sim", "", 2, "'windrow simulate', which this version does not have yet"},
      {"-n", "Neutrality gene list=empty.txt;" + kGenes, 1, "no regions. Write a name, a tab"},
      {"-g2g", "GFF file=empty.txt", 1, "no regions. Give GFF,"},
      {"-egenes", "Extract gene list=late.txt;Reference genome ex=ref.fa", 1, "late.txt:2"},
      {"-z", "", 2, "Unknown flag '-z'"},
      {"", "", 2, "flag must come before"},
      {"-pparam", "", 1, "exists"},
      {"-n", "Calculation mode=WINDOW;Step size=1", 2, "\"Window size\" is missing"},
      {"-n", "Calculation mode=WINDOW;window size=1", 2, "this line has 'window size'"},
      {"-n", "Window size=NA;" + kGrid, 2, "\"Window size\" has no value"},
      {"-n", "Window size=1.5;" + kGrid, 2, "p.json:2: \"Window size\" is '1.5'"},
      {"-t", kGenes, 2, "\"Tajima gene list\" is missing"},
      {"-n", "Neutrality gene list=backwards.txt;" + kGenes, 1, "backwards.txt:2"},
      {"-n", kGrid, 1, "chromosomes '1' and '2'"},
      {"-n", kGrid + "Input path=nowhere", 2, "'nowhere'"},
      {"-n", kGrid + "Input path=twice", 1, "overlaps"},
      {"-n", kGrid + "Input path=twice/P", 1, "not an indexed folder"},
      {"-x", "Step size=0;" + kGrid + fst + "A,B", 1, "Step size"},
      {"-x", kGrid + fst + "A,A", 2, "Population ID"},
      {"-x", kGrid + fst + "A,Q", 1, "no population 'Q'"},
      {"-e", kGenes + "Range mode=FILE", 1, "genes.txt:1: the third column"},
      {"-e", kGenes + "Range mode=FIXED;FIXED mode=5", 2, "FIXED mode"},
      {"-e", kGenes + "Range mode=BP;SNP BP displacement=5", 1, "one position"},
      {"-egenes", kGenes + "Reference genome ex=ref.fa", 1, "not within bases 1 to 4"},
      {"-sfasta", "Raw FASTA file=ref.fa;Sequence=reff", 1, "Did you mean 'ref'"},
      {"-sfasta", "Raw FASTA file=ref.fasta;Sequence=All;Output path=.", 1, "overwrite"},
  };
  std::filesystem::create_directory(folder.path("out"));
  for (const Case& job : cases) {
    set_keys(job.keys);
    expect_failure("windrow cate " + job.flag + " p.json", job.status, job.words);
    EXPECT_EQ(files_under(folder.path("out")), Strings{}) << job.keys;
  }
}

}  // namespace
}  // namespace windrow::test
