#include <gtest/gtest.h>

#include "reference/scan.hpp"
#include "support/compression.hpp"
#include "support/expected_tables.hpp"

namespace windrow::test {
namespace {

TEST(Reference, GivesTheExpectedTablesOfSmallCallSets) {
  REQUIRE_SHARED();
  for (const char* name : {"ag1000", "lyrata"}) {
    const Table table = Table::parse(reference::scan(request_for_expected(name)).table);
    EXPECT_TRUE(matches(table, expected_table(name))) << name;
  }
}

// The reference is too slow for the whole slice, so it gets the first few windows.
TEST(Reference, GivesTheExpectedTablesOfTheThousandGenomes) {
  REQUIRE_SHARED();
  const TempDir dir;
  const std::string text = read_inflated(request_for_expected("chr1_pooled").inputs[0]);
  const std::string start = dir.write("start.vcf", text.substr(0, text.find("\n1\t11705") + 1));
  const auto complete_rows = [](Table table) {
    std::erase_if(table.rows, [](const Strings& row) { return std::stoll(row[2]) > 11'705'000; });
    return table;
  };
  for (const char* name : {"chr1_pooled", "chr1_super_pops"}) {
    ScanRequest request = request_for_expected(name);
    request.inputs = {start};
    const Table table = complete_rows(Table::parse(reference::scan(request).table));
    EXPECT_FALSE(table.rows.empty());
    EXPECT_TRUE(matches(table, complete_rows(expected_table(name)))) << name;
  }
}

}  // namespace
}  // namespace windrow::test
