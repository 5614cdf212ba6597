// CATE's jobs that split, join and convert files.

#include <map>

#include "cate/fixture.hpp"

namespace windrow::test {
namespace {

using CateUtilities = CateTest;

TEST_F(CateUtilities, WriteTheirFilesAndReplaceOlderOnes) {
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

}  // namespace
}  // namespace windrow::test
