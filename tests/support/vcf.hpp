#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "text.hpp"

namespace windrow::test {

enum VcfColumn { kChrom, kPos, kId, kRef, kAlt, kQual, kFilter, kInfo, kFormat, kCalls };

/// A VCF as cells that a test can edit. The header declares the keys that tests use.
struct Vcf {
  std::string version = "4.2";
  Strings contigs;  ///< "name:length", or "name" for a header line without a length.
  Strings samples;
  std::vector<Strings> rows;

  /// Adds a record from "CHROM POS REF ALT FILTER INFO FORMAT calls...".
  void add(std::string_view words);

  [[nodiscard]] std::string header() const;
  [[nodiscard]] std::string text() const;

  /// The line of the file, from 1, that holds `rows[row]`.
  [[nodiscard]] std::size_t line_of(std::size_t row) const;
};

/// A file of `records` in the form that `Vcf::add` takes, with samples s1, s2, ...
Vcf make_vcf(const Strings& contigs, const Strings& records);

}  // namespace windrow::test
