#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace windrow {

/// The aligned sequences of a FASTA file, and their names, in file order.
struct Alignment {
  std::vector<std::string> names;      ///< Distinct.
  std::vector<std::string> sequences;  ///< Equal in length; upper-case IUPAC codes, `-` or `?`.
};

/// Parses the whole text of a FASTA alignment. `path` is for messages.
Alignment parse_alignment(std::string_view text, const std::string& path);

/// Gives access by name to the sequences of a plain or compressed FASTA file. Long sequences are
/// loaded on demand, so memory use depends on the longest few and not on the whole genome. Pipes
/// and gzip that is not BGZF cannot be read twice, and are held whole. It is safe to share between
/// threads.
class FastaFile {
 public:
  explicit FastaFile(const std::string& path);
  FastaFile(const FastaFile&) = delete;
  FastaFile& operator=(const FastaFile&) = delete;
  ~FastaFile();

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns the sequence names in file order. An Ensembl name such as
  /// "ANCESTOR_for_chromosome:GRCh37:22:1:51304566:1" is shortened to its contig, "22".
  [[nodiscard]] const std::vector<std::string>& names() const;

  /// Returns the bases as written, without white space, or null if there is no such sequence.
  [[nodiscard]] std::shared_ptr<const std::string> sequence(std::string_view name) const;

 private:
  struct State;
  std::string path_;
  std::unique_ptr<State> state_;
};

}  // namespace windrow
