#pragma once

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <string>

#include "cli/shell.hpp"
#include "reference/cate.hpp"
#include "support/table.hpp"

namespace windrow::test {

/// Runs `windrow cate` in a fresh folder.
class CateTest : public ShellTest {
 protected:
  /// Writes p.json from "Key=value;Key=value". Unless they say otherwise, the input is idx and the
  /// results go to out.
  void set_keys(const std::string& keys) {
    std::string text = "{\n";
    for (const std::string& pair : split(keys + ";Input path=idx;Output path=out", ";")) {
      if (pair.empty()) continue;
      const std::size_t equals = pair.find('=');
      text += fmt::format("  \"{}\":\"{}\",\n", pair.substr(0, equals), pair.substr(equals + 1));
    }
    folder.write("p.json", text + "}\n");
  }

  /// Expects success, and returns the messages.
  std::string cate(const std::string& flags, const std::string& keys) {
    set_keys(keys);
    const Outcome outcome = run("windrow cate " + flags + " p.json");
    EXPECT_EQ(outcome.status, 0) << keys << '\n' << outcome.err;
    return outcome.err;
  }

  /// Makes the indexed folder idx of idx.vcf, for the table of samples and subfolders.
  void make_index(const std::string& table, int records, const std::string& input = "idx.vcf") {
    folder.write("folders.txt", "sample\tfolder\n" + table);
    cate("-svcf", fmt::format("Input path={};Output path=.;Split mode=CTSPLIT;Population file "
                              "path=folders.txt;Sample_ID Column number=1;Population_ID Column "
                              "number=2;SNP count per file={};MAF frequency=0;Frequency logic=>=",
                              input, records));
  }

  [[nodiscard]] std::string result(const std::string& name) const {
    return read_file(folder.path("out/" + name));
  }
  [[nodiscard]] Table table(const std::string& name) const { return Table::parse(result(name)); }

  /// The files under a folder, sorted.
  static Strings files_under(const std::string& root) {
    Strings names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
      if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(root));
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  [[nodiscard]] reference::Input reference_input(const std::string& name) const {
    ScanRequest request;
    request.inputs = {folder.path(name)};
    request.filters.keep_filtered = true;
    return reference::read_input(request);
  }

  /// Compares each row with `twin(first, last)` to the digits printed.
  template <class Twin>
  static void expect_like_twin(const Table& actual, Twin twin) {
    ASSERT_FALSE(actual.rows.empty());
    for (std::size_t row = 0; row < actual.rows.size(); ++row) {
      const Strings place = split(actual.at(row, "Coordinates"), ":");
      const reference::Values expected =
          twin(std::stoll(place[place.size() - 2]), std::stoll(place.back()));
      for (const std::string& column : actual.columns) {
        if (column == "Gene_name" || column == "Coordinates") continue;
        const auto value = static_cast<double>(expected.at(column));
        const std::string& cell = actual.at(row, column);
        const bool undefined = cell == "NA" || cell == "NaN";
        const double tolerance = 6e-7 + (column == "Total_Fst" ? 6e-6 * value : 0);
        ASSERT_TRUE(undefined ? std::isnan(value) : std::abs(std::stod(cell) - value) <= tolerance)
            << join(place, ":") << ' ' << column << " is " << cell << ", not " << value;
      }
    }
  }
};

}  // namespace windrow::test
