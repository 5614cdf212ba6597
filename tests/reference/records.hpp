#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "windrow/scan.hpp"

namespace windrow::reference {

/// A sample's copies, a letter each: one of ACGT, or `.` if missing.
using Call = std::string;

/// A VCF record or a column of an alignment.
struct Record {
  std::string contig;
  std::int64_t first = 0;
  std::int64_t last = 0;
  bool is_invariant = false;
  bool is_site = false;  ///< If not, the rest is unset.
  bool is_snp = false;
  char ref = 'N';
  char ancestral = '.';
  std::vector<Call> calls;               ///< By `Input::samples`.
  std::vector<std::int64_t> call_lasts;  ///< The last base that each call covers.
  std::vector<std::size_t> masked;       ///< Samples whose call a depth or quality filter removed.
};

/// Every input of a request, in memory.
struct Input {
  std::vector<std::string> samples;
  std::map<std::string, std::int64_t> contig_lengths;
  std::vector<Record> records;
  bool is_alignment = false;
};

/// Reads text VCFs or FASTA alignments, which must be valid.
Input read_input(const ScanRequest& request);

/// The sequences of a FASTA file, in upper case and in the file's order.
std::vector<std::pair<std::string, std::string>> read_fasta(const std::string& path);

/// The letter in upper case if it is one of ACGT, else `.`.
char base_or_missing(std::string_view allele);

}  // namespace windrow::reference
