// Inputs that no tool writes, but that editing or damage can leave.

#include <gtest/gtest.h>

#include <string>

#include "scan/fixture.hpp"
#include "support/hts.hpp"

namespace windrow::test {
namespace {

class OddRecords : public ScanTest {};

TEST_P(OddRecords, ALineOfSpacesAndTabsDoesNotSplitASite) {
  Vcf vcf = make_vcf({"1"}, {"1 1 A C . . GT 0/1 0/0", "1 2 A C . . GT 0/1 0/0",
                             "1 3 A C . . GT 0/1 0/0", "1 3 A G . . GT 0/0 0/1"});
  const ScanOutcome expected = run(vcf);
  ASSERT_EQ(expected.summary.sites, 3U);
  vcf.rows.insert(vcf.rows.begin() + 3, {" ", " "});
  for (std::size_t bytes = 1; bytes < 130; ++bytes) {
    request.run.chunk_bytes = bytes;
    ASSERT_EQ(run(vcf).digest(), expected.digest()) << bytes;
  }
}

/// A BCF file whose only contig has the number `index`, while its record names number 0.
std::string bcf_with_contig_index(const std::string& index) {
  const std::string name(20, 'c');
  std::string entry = "c,IDX=" + index + ">";
  entry.insert(0, name.size() + std::string(",IDX=0>").size() - entry.size(), 'c');
  return replace_all(to_bcf(make_vcf({name}, {name + " 1 A C . . GT 0/1"}).text()),
                     name + ",IDX=0>", entry);
}

TEST_P(OddRecords, ABcfRecordOnAnUndeclaredContigIsRefused) {
  EXPECT_EQ(run(bcf_with_contig_index("0")).error, "");
  EXPECT_TRUE(mentions(run(bcf_with_contig_index("1")).error, {"record 1", "malformed"}));
}

TEST_P(OddRecords, AHugeIndexInABcfHeaderIsRefused) {
  EXPECT_TRUE(mentions(run(bcf_with_contig_index("2000000000")).error, {"header", "malformed"}));
}

WINDROW_SCAN_SUITE(OddRecords);

}  // namespace
}  // namespace windrow::test
