#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "cli/shell.hpp"
#include "support/table.hpp"
#include "support/vcf.hpp"

namespace windrow::test {

inline const std::string kGrid = "Calculation mode=WINDOW;Window size=100;Step size=100;";
inline const std::string kGenes =
    "Calculation mode=FILE;Universal gene list=genes.txt;Neutrality gene list=universal;Fst gene "
    "list=universal;EHH FILE path=universal;Hap extract gene list=universal;Extract gene "
    "list=universal;";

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

}  // namespace windrow::test
