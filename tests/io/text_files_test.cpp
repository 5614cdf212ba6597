#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "io/fasta.hpp"
#include "io/refusal.hpp"
#include "io/text_file.hpp"
#include "support/compression.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace windrow {
namespace {

using namespace std::string_literals;
using test::Strings;
using test::TempDir;

std::string text_of(std::string_view bytes) {
  const TempDir dir;
  return TextFile(dir.write("f", bytes)).rest();
}

TEST(TextFile, AcceptsEveryLineEnding) {
  for (const char* text : {"a\n\nb\n", "a\r\n\r\nb", "a\r\rb\r", "\xEF\xBB\xBF\x61\n\r\nb"}) {
    EXPECT_EQ(text_of(text), "a\n\nb\n");
  }
  EXPECT_EQ(text_of(""), "");
}

TEST(TextFile, JoinsLinesAndEndingsThatSpanReads) {
  const std::string long_line(100'000, 'x');
  std::string windows = long_line;
  std::string expected = long_line;
  for (int i = 0; i < 50'000; ++i) {
    windows += "a\r\n";
    expected += "a\n";
  }
  EXPECT_TRUE(text_of(windows) == expected);
  EXPECT_TRUE(text_of(test::gzip(windows)) == expected);
  EXPECT_TRUE(text_of(test::bgzf(windows)) == expected);
  EXPECT_TRUE(TextFile(windows, "f").rest() == expected);
}

TEST(TextFile, ReadsJoinedGzipMembers) {
  EXPECT_EQ(text_of(test::gzip("a\n") + test::gzip("b\n")), "a\nb\n");
  EXPECT_EQ(text_of(test::bgzf("a\n") + test::bgzf("b\n")), "a\nb\n");
}

TEST(TextFile, ReadsAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const std::string bytes = test::gzip("a\tb\n");
  ASSERT_EQ(::write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  ::close(ends[1]);
  EXPECT_EQ(TextFile(fmt::format("/dev/fd/{}", ends[0])).rest(), "a\tb\n");
  ::close(ends[0]);
}

TEST(TextFile, RefusesCompressedFilesCutAnywhere) {
  const std::string text = "one\ntwo\nthree\nfour\nfive\nsix\n";
  for (const std::string& whole : {test::gzip(text), test::bgzf(text, {.block_bytes = 14})}) {
    for (std::size_t size = 2; size < whole.size(); ++size) {
      EXPECT_REFUSAL(text_of(whole.substr(0, size)), "truncated") << size;
    }
  }
}

TEST(TextFile, NamesWhatItCannotRead) {
  const TempDir dir;
  EXPECT_REFUSAL(TextFile(dir.path("absent")), "absent: cannot be opened: No such file");
  EXPECT_REFUSAL(TextFile(dir.path()), "is a directory");
  EXPECT_REFUSAL(text_of("\xFF\xFEx\0"s), "is in UTF-16");
  EXPECT_REFUSAL(text_of("PK\3\4"), "workbook");
  EXPECT_REFUSAL(text_of("x\0y"s), "binary");
  EXPECT_REFUSAL(text_of(std::string(99'999, '\n') + '\0'), ":100000: the line holds a zero byte");
}

TEST(Alignment, NormalisesNamesAndBases) {
  const Alignment alignment =
      parse_alignment(";note\n>mel;a strain 1\r\nacgu ry\r\n-?\n\n> b\nNNXX~\tAAA", "f");
  EXPECT_EQ(alignment.names, (Strings{"mel;a", "b"}));
  EXPECT_EQ(alignment.sequences, (Strings{"ACGTRY-?", "NNNN-AAA"}));
}

TEST(Alignment, TakesDotsOnlyWhereTheyMustBeGaps) {
  EXPECT_EQ(parse_alignment(">a\nA.G\n>b\n.CG\n", "f").sequences, (Strings{"A-G", "-CG"}));
  EXPECT_REFUSAL(parse_alignment(">a\nACG\n>b\n.T.\n", "f"), "f:4: '.' in 'b' could be a gap");
}

TEST(Alignment, RefusesWithLineAndCause) {
  EXPECT_REFUSAL(parse_alignment(">a\nACG\n>b\nAC\n>c\nACG", "f"), "f:3: 'b' has length 2");
  EXPECT_REFUSAL(parse_alignment(">a\nAC\n>b\nACG", "f"), "f:3: 'b' has length 3");
  EXPECT_REFUSAL(parse_alignment(">a 1\nA\n>a 2\nA", "f"), "f:3: the name 'a' is also on line 1");
  EXPECT_REFUSAL(parse_alignment(">a\nMKLV\n", "f"), "f:2: 'L' in 'a' is not a nucleotide");
  EXPECT_REFUSAL(parse_alignment(">a\n>b\n", "f"), "f:1: 'a' has no bases");
  EXPECT_REFUSAL(parse_alignment(">\nA\n", "f"), "f:1: the sequence has no name");
  EXPECT_REFUSAL(parse_alignment("ACG\n", "f"), "f:1: there is text before");
  EXPECT_REFUSAL(parse_alignment("\n", "f"), "no sequences");
}

TEST(FastaFile, ReturnsSequencesInAnyOrder) {
  Strings sequences;
  std::string text;
  test::Random random(1);
  for (const std::size_t length : {70'001, 0, 5, 200'000, 65'536, 131'072, 16'384}) {
    text += fmt::format(">s{} a title > with a sign\r\n", sequences.size());
    std::string& bases = sequences.emplace_back();
    while (bases.size() < length) {
      bases += "ACGTacgN"[random.below(8)];
      text += bases.back();
      text += bases.size() % 60 == 0 ? "\r\n" : bases.size() % 10 == 0 ? " " : "";
    }
    text += '\n';
  }
  for (const std::string& bytes : {text, test::gzip(text), test::bgzf(text)}) {
    const TempDir dir;
    const FastaFile file(dir.write("f", bytes));
    ASSERT_EQ(file.names().size(), sequences.size());
    for (const std::size_t i : {6, 3, 0, 5, 1, 4, 2, 3, 0, 0}) {
      EXPECT_TRUE(*file.sequence(fmt::format("s{}", i)) == sequences[i]) << i;
    }
    EXPECT_EQ(file.sequence("s7"), nullptr);
  }
}

TEST(FastaFile, LetsGoOfLongSequences) {
  const TempDir dir;
  const FastaFile file(
      dir.write("f", fmt::format(">a\n{0:A<99999}\n>b\n{0:C<99999}\n>c\n{0:G<99999}", "")));
  const std::weak_ptr<const std::string> first = file.sequence("a");
  EXPECT_EQ(file.sequence("b")->back(), 'C');
  EXPECT_FALSE(first.expired());
  EXPECT_EQ(file.sequence("c")->back(), 'G');
  EXPECT_TRUE(first.expired());
}

TEST(FastaFile, FindsEnsemblAncestorsUnderTheirContig) {
  const TempDir dir;
  const FastaFile file(dir.write("f",
                                 ">ANCESTOR_for_chromosome:GRCh37:22:1:4:1\n.aC-\n"
                                 ">ANCESTOR_for_chromosome:GRCh37:Y:7:8:1\nAC\n"));
  EXPECT_EQ(file.names().front(), "22");
  EXPECT_EQ(*file.sequence("22"), ".aC-");
  EXPECT_EQ(file.sequence("Y"), nullptr);
}

TEST(FastaFile, RefusesOtherFiles) {
  const TempDir dir;
  EXPECT_REFUSAL(FastaFile(dir.write("f", "chr1\t100\n")), "is not FASTA");
  EXPECT_REFUSAL(FastaFile(dir.write("f", "")), "is not FASTA");
  EXPECT_REFUSAL(FastaFile(dir.write("f", ">a\nA\n>a\nC\n")), "two sequences are named 'a'");
}

TEST(FastaFile, ReadsAReferenceWithSpacesInItsLines) {
  REQUIRE_SHARED();
  const FastaFile file(test::shared_path("data/callsets/pinf_sc50.fasta"));
  EXPECT_EQ(file.sequence("Supercontig_1.50")->size(), 1'042'442);
}

}  // namespace
}  // namespace windrow
