#include <fmt/format.h>

#include <cmath>

#include "analyses/mk/codon_changes.hpp"
#include "analyses/mk/mk_statistics.hpp"
#include "cli/shell.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"
#include "support/table.hpp"

namespace windrow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(MkCodons, WorkedExamples) {
  struct Example {
    const char* ingroup;
    const char* outgroup;
    MkCounts counts;
  };
  for (const Example& example : std::initializer_list<Example>{
           {"AAA AAA", "AAA AAG", {0, 0, 0, 0}},      // Only the outgroup varies.
           {"AAA AAG", "AAG", {0, 0, 0, 1}},          // It shares a base with the ingroup.
           {"CTT CTC", "CTA", {0, 1, 0, 1}},          // It has a third.
           {"CTT CTT", "TTG", {0, 2, 0, 0}},          // By CTG, not TTT.
           {"AGA AGA", "TTA", {2, 0, 0, 0}},          // By ATA, not the stop TGA.
           {"ATG ATG ATA ATC", "ATG", {0, 0, 1, 1}},  // Three bases, two amino acids.
           {"TGG TGG TGA", "TGG", {0, 0, 1, 0}}}) {
    std::array<coding::Column, 3> columns{};
    for (std::size_t i = 0; i < 3; ++i) {
      for (const auto& codon : split(example.ingroup, " ")) ++columns[i].ingroup[base_of(codon[i])];
      for (const auto& codon : split(example.outgroup, " "))
        ++columns[i].outgroup[base_of(codon[i])];
    }
    EXPECT_EQ(coding::count_codon(coding::GeneticCode(1), columns, 0), example.counts)
        << example.ingroup << " against " << example.outgroup;
  }
}

TEST(MkStatistics, AgreeWithOtherPrograms) {
  // The figures were computed with SciPy.
  EXPECT_NEAR((MkCounts{7, 17, 2, 42}.p_value()), 0.007327, 5e-7);
  EXPECT_NEAR((MkCounts{7000, 17000, 12000, 30000}.p_value()), 0.1057978019, 1e-9);
  EXPECT_EQ(MkCounts{}.p_value(), 1);
  EXPECT_TRUE(std::isnan(MkCounts{0, 3, 2, 1}.neutrality_index()));
  EXPECT_TRUE(std::isnan(MkCounts{2, 3, 0, 0}.direction_of_selection()));

  std::vector<MkCounts> genes{{}};
  for (std::uint64_t i = 0; i < 12; ++i) genes.push_back({i + 1, 9, i % 4, 3 + i % 5});
  const MkPooled pooled = coding::pool_genes(genes);
  EXPECT_NEAR(pooled.neutrality_index, 0.4495106452, 1e-9);
  EXPECT_NEAR(pooled.alpha_low, 0.2611208029, 1e-9);
  EXPECT_NEAR(pooled.alpha_high, 0.7265319947, 1e-9);
  EXPECT_NEAR(pooled.p_value, 0.0156141052, 1e-9);
}

class MkCommand : public ShellTest {
 protected:
  static constexpr const char* kFiles = " in.vcf --genes g.gff --reference ref.fa ";
  static constexpr const char* kGroups = " --pops p.tsv --ingroup A --outgroup O ";

  MkCommand() {
    // ATG GCT AAA TAA, and then ATG TGA CCC.
    folder.write("ref.fa", ">c\nATGGCTAAATAAATGTGACCC\n>quiet\nATGGCT\n");
    folder.write("p.tsv", "a A\no O\n");
    write_tabbed("in.vcf",
                 "##contig=<ID=c,length=21>\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a o\n"
                 "c 1 . A . . . . GT 0/0 0/0\n"
                 "c 6 . T C . . . GT 0/1 0/0\nc 7 . A G . . . GT 0/0 1/1\n"
                 "c 12 . A G . . . GT 0/0 1/1\nunplaced 2 . A G . . . GT 0/1 0/0\n");
    write_tabbed("g.gff", "c . CDS 1 12 . + 0 ID=g\n");
  }

  void write_tabbed(const char* name, std::string_view text) {
    folder.write(name, replace_all(text, " ", "\t"));
  }

  static std::string test_of_variants(const std::string& more = "") {
    return std::string("windrow mk") + kFiles + kGroups + more;
  }

  /// "dn ds pn ps" of the first row.
  std::string counts_of(const std::string& command) {
    const Table table = Table::parse(output_of(command));
    return join({table.at(0, "dn"), table.at(0, "ds"), table.at(0, "pn"), table.at(0, "ps")}, " ");
  }
};

TEST_F(MkCommand, AccountsForEveryGene) {
  write_tabbed("g.gff",
               "c . gene 1 12 . + . ID=g1;Name=ok\nc . CDS 1 12 . + 0 ID=long;Parent=g1\n"
               "c . CDS 1 6 . + 0 ID=short;Parent=g1\n"
               "c . gene 1 12 . + . ID=no_cds\nc . CDS 1 12 . . 0 ID=no_strand\n"
               "c . CDS 1 9 . + 0 ID=overlapping_cds\nc . CDS 4 12 . + 0 ID=overlapping_cds\n"
               "c . CDS 1 4 . + 0 ID=phase_conflict\nc . CDS 7 12 . + 0 ID=phase_conflict\n"
               "quiet . CDS 1 6 . + 0 ID=no_records\nunplaced . CDS 1 6 . + 0 ID=no_reference\n"
               "c . CDS 19 24 . + 0 ID=beyond_contig\nc . CDS 13 21 . + 0 ID=internal_stop\n"
               "c . CDS 1 2 . + 0 ID=no_codons\n");
  const Outcome outcome = run(test_of_variants("--pooled pooled.tsv"));
  const Table table = Table::parse(outcome.out);
  EXPECT_EQ(table.column("status"), table.column("name"));
  EXPECT_EQ(table.at(0, "transcript"), "long");
  EXPECT_EQ(table.at(1, "dn"), "NA");
  EXPECT_THAT(outcome.err, HasSubstr("10 read, 1 tested, 9 skipped"));
  EXPECT_THAT(outcome.err, HasSubstr("1 internal_stop: a stop codon"));
  EXPECT_EQ(counts_of("cat pooled.tsv"), "1 0 0 1");
  for (const char* option : {"--keep-stops", "--code 2"}) {
    EXPECT_EQ(Table::parse(output_of(test_of_variants(option))).at(8, "status"), "ok");
  }
}

/// Two copies of a gene of nine codons, each with one change of every kind and four 4fold sites.
class GeneModels : public MkCommand {
 protected:
  GeneModels() {
    folder.write("ref.fa", ">c\nATGGCTATGAAAGGTCTGTTTCCCGATTAAATGGCTATGAAAGGTCTGTTTCCCGATTAA\n");
    std::string vcf =
        "##contig=<ID=c,length=60>\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a o\n";
    for (const int shift : {0, 30}) {
      vcf += fmt::format(
          "c {} . T C . . . GT 0/1 0/0\nc {} . A G . . . GT 0/0 1/1\n"
          "c {} . T C . . . GT 0/0 1/1\nc {} . T C . . . GT 0/1 0/0\n",
          shift + 6, shift + 10, shift + 15, shift + 19);
    }
    write_tabbed("in.vcf", vcf);
  }

  /// Expects that only the first copy counts, and returns each row's name, transcript and status.
  /// In `annotation`, a `~` stands for a space.
  std::string expect_first_copy(const std::string& annotation) {
    SCOPED_TRACE(annotation);
    folder.write("g.gff", replace_all(replace_all(annotation, " ", "\t"), "~", " "));
    const Table table = Table::parse(output_of(test_of_variants("--pooled pooled.tsv")));
    EXPECT_EQ(table.at(0, "codons"), "9");
    EXPECT_EQ(counts_of("cat pooled.tsv"), "1 1 1 1");
    const std::string fourfold = "windrow scan --window contig --site-class 4fold";
    EXPECT_EQ(Table::parse(output_of(fourfold + kFiles)).at(0, "sites"), "4");
    std::string rows;
    for (const Strings& row : table.rows) rows += join({row[3], row[4], row[5]}, " ") + ';';
    return rows;
  }

  const std::string gene = "c . gene 1 30 . + . ID=g\nc . mRNA 1 30 . + . ID=t;Parent=g\n";
};

TEST_F(GeneModels, AProteinIsNoGene) {
  const std::string protein = "c . protein 1 30 . + . ID=p;Name=t;Derives_from=t\n";
  const std::string cds = "c . CDS 1 30 . + 0 Parent=t,p;\n";
  for (const std::string& text : {gene + protein + cds, protein + cds + gene, gene + cds}) {
    EXPECT_EQ(expect_first_copy(text), "g t ok;");
  }
}

TEST_F(GeneModels, TheLongestCodingSequenceOfATranscriptIsRead) {
  for (const char* lines : {
           "c . CDS 7 30 . + 0 ID=short;Parent=t\nc . CDS 1 30 . + 0 ID=long;Parent=t\n",
           // Each piece has its own ID.
           "c . CDS 1 9 . + 0 ID=a;Parent=t\nc . CDS 10 30 . + 0 ID=b;Parent=t\n",
       }) {
    EXPECT_EQ(expect_first_copy(gene + lines), "g t ok;");
  }
  EXPECT_EQ(expect_first_copy("c . CDS 7 30 . + 0 gene_id~g;transcript_id~t;protein_id~a;\n"
                              "c . CDS 1 30 . + 0 gene_id~g;transcript_id~t;protein_id~b;\n"),
            "g t ok;");
  // Two first exons that share no base must not be strung together.
  write_tabbed("g.gff", gene +
                            "c . CDS 1 6 . + 0 ID=a;Parent=t\nc . CDS 13 30 . + 0 ID=a;Parent=t\n"
                            "c . CDS 7 9 . + 0 ID=b;Parent=t\nc . CDS 13 30 . + 0 ID=b;Parent=t\n");
  EXPECT_EQ(Table::parse(output_of(test_of_variants())).at(0, "codons"), "7");
  // Nor is one exon a whole coding sequence.
  write_tabbed("g.gff", gene +
                            "c . CDS 1 9 . + 0 ID=a;Parent=t\nc . CDS 4 12 . + 0 ID=b;Parent=t\n"
                            "c . CDS 16 30 . + 0 ID=c;Parent=t\n");
  expect_failure(test_of_variants(), 1, "1 overlapping_cds");
}

TEST_F(GeneModels, PseudogenesAreSkipped) {
  const std::string real = gene + "c . CDS 1 30 . + 0 Parent=t;pseudo=false\n";
  for (const char* dead : {
           "c . pseudogene 31 60 . + . ID=d\nc . CDS 31 60 . + 0 Parent=d\n",
           "c . gene 31 60 . + . ID=d\nc . CDS 31 60 . + 0 Parent=d;pseudo=true\n",
           "c . gene 31 60 . + . ID=d;pseudogene=unitary\nc . CDS 31 60 . + 0 Parent=d\n",
           "c . gene 31 60 . + . gene_id~d;pseudo~\"true\";\nc . CDS 31 60 . + 0 gene_id~d;\n",
           "c . CDS 31 60 . + 0 gene_id~d;gene_type~\"polymorphic_pseudogene\";\n",
       }) {
    EXPECT_EQ(expect_first_copy(real + dead), "g t ok;d NA pseudogene;");
  }
  const std::string cds = "c . CDS 31 60 . + 0 Parent=u\n";
  EXPECT_EQ(expect_first_copy(real + "c . gene 31 60 . + . ID=d\n" +
                              "c . pseudogene 31 60 . + . ID=u;Parent=d\n" + cds),
            "g t ok;d u pseudogene;");
  // A working transcript is preferred to a longer one that is not.
  EXPECT_EQ(expect_first_copy(real + "c . pseudogenic_transcript 1 60 . + . ID=u;Parent=g\n" +
                              "c . CDS 1 9 . + 0 Parent=u\n" + cds),
            "g t ok;");
}

TEST_F(GeneModels, NamesStayOneCell) {
  write_tabbed("g.gff",
               "c . gene 1 30 . + . ID=g;Name=\"big\nc . CDS 1 30 . + 0 Parent=g\n"
               "c . CDS 31 60 . + 0 ID=%3D1+1\n");
  const Outcome outcome =
      run(test_of_variants("-o mk.tsv && windrow tracks mk.tsv --bedgraph dn=-"));
  EXPECT_THAT(outcome.out, testing::EndsWith(tabbed({"c 0 30 1", "c 30 60 1"})));
  EXPECT_THAT(outcome.err, HasSubstr("'=1+1' looks like a formula"));
  EXPECT_THAT(read_file(folder.path("mk.tsv")), HasSubstr("\t\"\"\"big\"\t"));
}

TEST_F(MkCommand, CallableBasesDecideWhichCodonsCount) {
  write_tabbed("mask.bed", "c 0 8\n");
  EXPECT_EQ(counts_of(test_of_variants()), "1 0 0 1");
  EXPECT_EQ(counts_of(test_of_variants("--callable mask.bed")), "0 0 0 1");
  write_tabbed("sites.txt", "c 4\nc 5\nc 6\nc 7\n");
  EXPECT_EQ(counts_of(test_of_variants("--callable sites.txt")), "0 0 0 1");
  expect_failure(test_of_variants("--callable listed"), 1, "1 no_codons");
  EXPECT_EQ(counts_of(test_of_variants("--print-config > job.toml; windrow --config job.toml")),
            "1 0 0 1");
}

TEST_F(MkCommand, ReadsAlignmentsByNameOrByTable) {
  folder.write("one.fa",
               ">mel1\nATGGCTAAATAA---\n>mel2\nATGGCYAAATAA---\n>mel2x\nATGGCTGAATAG---\n");
  folder.write("odd.fa", ">mel1\nATGG\n>mel2x\nATGG\n");
  folder.write("lone.fa", ">mel1\nATG\n");
  folder.write("names.tsv", "mel1 A\nmel2 A\nmel2x O\n");
  EXPECT_EQ(counts_of("windrow mk one.fa --ingroup mel --outgroup mel2x"), "1 0 0 0");
  EXPECT_EQ(counts_of("windrow mk one.fa --outgroup mel2x --iupac het"), "1 0 0 1");
  EXPECT_EQ(counts_of("windrow mk one.fa --outgroup mel2x --iupac het --min-freq 0.3"), "1 0 0 0");
  const Table table = Table::parse(
      output_of("windrow mk one.fa odd.fa lone.fa --pops names.tsv --ingroup A --outgroup O"));
  EXPECT_THAT(table.column("status"), ElementsAre("ok", "partial_codon", "no_outgroup"));
  expect_failure("windrow mk one.fa --outgroup sim", 1, "no sequence belongs to 'sim'");
  expect_failure("windrow mk one.fa in.vcf --outgroup mel2x", 1,
                 "in.vcf: is not a FASTA alignment");
}

TEST_F(MkCommand, RefusesWhatWouldGiveWrongCounts) {
  expect_failure(test_of_variants("--code 7"), 2, "no genetic code 7");
  expect_failure(test_of_variants("--outgroup A"), 2, "a name in common");
  expect_failure(test_of_variants("--min-freq 0.6"), 2, "0 to 0.5");
  expect_failure(test_of_variants("-o t --pooled ./t"), 2, "different files");
  EXPECT_EQ(
      output_of(test_of_variants("--pooled /dev/stdout")),
      output_of(test_of_variants("--pooled - -o both") + " > last; cat both last; rm both last"));
  expect_failure(test_of_variants("--pooled ref.fa"), 2, "input 'ref.fa'. Give the output another");
  expect_failure(test_of_variants("--min-called 3"), 1, "than 2 in the ingroup");
  expect_failure(std::string("windrow mk in.vcf --genes g.gff") + kGroups, 2, "--reference");
  expect_failure("windrow scan in.vcf --site-class 4fold", 2, "--genes and --reference");
  const std::initializer_list<std::array<const char*, 2>> annotations{
      {"chrc . CDS 1 12 . + 0 ID=g\n", "lie on chrc, but ref.fa has only c"},
      {"quiet . CDS 1 6 . + 0 ID=g\n", "the input has only c"},
      {"c . exon 1 12 . + . ID=g\n", "no line has the type 'CDS', only exon"},
      {"c . CDS 1 12 . + 3 ID=g\n", "g.gff:1: '3' in column 8"},
      {"c 0 12 g\n", "not GFF3 or GTF"},
      {"c . x 1 9 . + . ID=a;Parent=b\nc . x 1 9 . + . ID=b;Parent=a\nc . CDS 1 9 . + 0 Parent=a\n",
       "in a circle"}};
  for (const auto& annotation : annotations) {
    write_tabbed("g.gff", annotation[0]);
    expect_failure(test_of_variants(), 1, annotation[1]);
  }
  write_tabbed("g.gff", "c . CDS 1 12 . + 0 ID=g\n");
  folder.write("ref.fa", ">c\nATGGCACCCTAC\n");
  expect_failure(test_of_variants("-o t --pooled u"), 1, "c:6 has REF T where the reference has A");
  EXPECT_THAT(files(), testing::Each(testing::Not(testing::AnyOf("t", "u"))));
}

TEST_F(MkCommand, ASiteClassIsNamedAndNeedsTheRightAssembly) {
  const std::string command =
      std::string("windrow scan --window contig --region c --site-class 4fold") + kFiles;
  const Outcome outcome = run(command);
  EXPECT_THAT(outcome.err, HasSubstr("every 4fold base of a window"));
  EXPECT_THAT(outcome.err, HasSubstr("callable: all 4fold bases"));
  // The site has T and C, so a reference with C only swaps REF and ALT.
  folder.write("in.vcf",
               "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ts\n"
               "c\t6\t.\tT\tC\t.\t.\t.\tGT\t0/1\n");
  folder.write("ref.fa", ">c\nATGGCCCCCTAC\n");
  EXPECT_EQ(run(command).status, 0);
  folder.write("ref.fa", ">c\nATGGCACCCTAC\n");
  expect_failure(command, 1, "c:6 has REF T where the reference has A");
}

TEST_F(MkCommand, OneBadAlignmentFailsTheRun) {
  folder.write("good.fa", ">a1\nATG\n>a2\nATG\n>b\nATA\n");
  for (const char* text : {"", ">a1\nATG\n>a2\nATGAAA\n>b\nATA\n"}) {
    folder.write("bad.fa", text);
    expect_failure("windrow mk good.fa bad.fa --outgroup b", 1, "bad.fa");
  }
}

TEST_F(MkCommand, OverlappingGenesMustAgreeOnASiteClass) {
  const std::string command = std::string("windrow scan --window contig --region c") + kFiles;
  const auto sites = [&](const char* name) {
    return Table::parse(output_of(command + "--site-class " + name)).at(0, "sites");
  };
  EXPECT_EQ(sites("0fold"), "7");
  EXPECT_EQ(sites("4fold"), "1");
  // In the frame of TGG CTA, bases 5 and 7 are not 0fold and base 6 is not 4fold.
  write_tabbed("g.gff", "c . CDS 1 12 . + 0 ID=g\nc . CDS 2 7 . + 0 ID=shifted\n");
  EXPECT_EQ(sites("0fold"), "5");
  expect_failure(command + "--site-class 4fold", 1, "no gene has a 4fold site");
}

TEST_F(MkCommand, WorkedCaseOfTwoGeneticCodes) {
  REQUIRE_SHARED();
  const std::string command = fmt::format(
      "cd '{}'; windrow mk input.vcf --genes genes.gff --reference ref.fa --pops pops.tsv "
      "--ingroup A --outgroup O",
      shared_path("cases/14-mk-genetic-code"));
  const auto row = [](const MkCounts& counts, double ni, double dos, double p) {
    return Table::parse(
        fmt::format("dn\tds\tpn\tps\tni\talpha\tdos\tp\n{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n",
                    counts.dn, counts.ds, counts.pn, counts.ps, ni, 1 - ni, dos, p));
  };
  EXPECT_TRUE(
      matches(Table::parse(output_of(command)), row({3, 1, 1, 2}, 1. / 6, 5. / 12, 17. / 35)));
  EXPECT_TRUE(
      matches(Table::parse(output_of(command + " --code 2")), row({2, 2, 1, 2}, .5, 1. / 6, 1)));
}

TEST_F(MkCommand, PublishedCountsOfRealAlignments) {
  REQUIRE_SHARED();
  const std::initializer_list<std::array<const char*, 2>> published{
      {"cat kreitmanAdh.fa mauritianaAdh.fa | windrow mk - --outgroup X63953", "6 8 1 8"},
      {"windrow mk CG2865.fasaln --ingroup sim --outgroup mel", "1 7 0 3"},
      {"windrow mk CG2865.fasaln --ingroup sim --outgroup yak", "6 16 0 3"},
      {"windrow mk COII_Apes.fasta --ingroup Hsa,Ptr --outgroup Ppy1 --code 2", "8 56 10 69"},
      {"windrow mk COII_Apes.fasta --ingroup Hsa,Ptr --outgroup Ppy1 --keep-stops", "9 55 13 66"}};
  for (const auto& gene : published) {
    EXPECT_EQ(counts_of(fmt::format("cd '{}'; {}", shared_path("data/alignments"), gene[0])),
              gene[1])
        << gene[0];
  }
}

TEST_F(MkCommand, AnIndexDoesNotChangeWhatAnUnlistedPositionMeans) {
  // The file lists every site of its first contig, and only SNPs where the gene is.
  std::string text = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a o\n";
  for (int position = 1; position <= 300; ++position)
    text += fmt::format("first {} . A . . . . GT 0/0 0/0\n", position);
  text += "c 6 . T C . . . GT 0/1 0/0\nc 7 . A G . . . GT 0/0 1/1\n";
  const std::string path =
      folder.write("in.vcf.gz", bgzf(replace_all(text, " ", "\t"), {.block_bytes = 500}));
  const std::string command =
      fmt::format("windrow mk in.vcf.gz --genes g.gff --reference ref.fa{}", kGroups);
  const Outcome whole = run(command);
  EXPECT_THAT(whole.err, HasSubstr("Using --callable listed"));
  write_index(path, IndexKind::tbi);
  const Outcome indexed = run(command);
  EXPECT_THAT(indexed.err, HasSubstr("Using --callable listed"));
  EXPECT_EQ(indexed.out, whole.out);
}

}  // namespace
}  // namespace windrow::test
