#pragma once

#include <cctype>
#include <functional>
#include <string>

#include "scan/fixture.hpp"
#include "support/random_vcf.hpp"

namespace windrow::test {

/// Tests that rewrite one sound VCF.
class CleanFileTest : public ScanTest {
 protected:
  CleanFileTest() {
    Random random(7);
    clean = random_vcf({.missing_calls = 0.02}, random);
    for (Strings& row : clean.rows) row[kInfo] = "AA=" + row[random.chance(0.8) ? kRef : kAlt];
    text = clean.text();
    set_populations("NNNNNNSSSSSS");
    request.statistics = {"all"};
    request.windows = BaseWindows{300};
  }

  [[nodiscard]] Vcf edited(const std::function<void(Vcf&)>& edit) const {
    Vcf vcf = clean;
    edit(vcf);
    return vcf;
  }

  static std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
  }

  static std::string unused_base(const Strings& row) {
    const std::string_view bases = "ACGT";
    return {bases[bases.find_first_not_of(row[kRef] + row[kAlt])]};
  }

  static std::string without_end(const std::string& bytes, std::size_t count) {
    return bytes.substr(0, bytes.size() - count);
  }

  Vcf clean;
  std::string text;
};

}  // namespace windrow::test
