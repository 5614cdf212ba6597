#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace windrow {

struct Alignment {
  std::vector<std::string> names;      ///< Distinct.
  std::vector<std::string> sequences;  ///< Equal in length; upper-case IUPAC codes, `-` or `?`.
};

/// Parses the whole text of a FASTA alignment. `path` is for messages.
Alignment parse_alignment(std::string_view text, const std::string& path);

/// The sequences of a FASTA file, plain or compressed, loaded as they are asked for, so that
/// memory follows the longest few and not the genome. Pipes and gzip that is not BGZF allow no
/// second reading and are held whole. Safe to share between threads.
class FastaFile {
 public:
  explicit FastaFile(const std::string& path);
  FastaFile(const FastaFile&) = delete;
  FastaFile& operator=(const FastaFile&) = delete;
  ~FastaFile();

  /// In the file's order. Ensembl's "ANCESTOR_for_chromosome:GRCh37:22:1:51304566:1" is "22".
  [[nodiscard]] const std::vector<std::string>& names() const;

  /// The bases as written, without white space. Null if the file has no such sequence.
  [[nodiscard]] std::shared_ptr<const std::string> sequence(std::string_view name) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace windrow
