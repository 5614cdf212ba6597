#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace windrow {

/// An index that cannot be used. The text reads on from "the index": "is damaged".
class UnusableIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What an index claims about one contig. Offsets are virtual, and each is the start of a record.
struct IndexedContig {
  struct Landmark {
    std::int64_t position = 0;
    std::uint64_t offset = 0;
  };

  std::string name;         ///< Empty in the index of a BCF file.
  std::int32_t number = 0;  ///< In the index's list, which for BCF is the header's.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t last_chunk = 0;    ///< The last offset known before `end`.
  std::int64_t last_position = 0;  ///< No record begins after it.
  /// Both rise in position and in offset. No record before a floor reaches its position; no record
  /// from a ceiling on begins before its position.
  std::vector<Landmark> floors;
  std::vector<Landmark> ceilings;

  /// Records that reach `position` begin at or after this offset.
  [[nodiscard]] std::uint64_t floor(std::int64_t position) const;
  /// The floor before `offset`, or `begin`.
  [[nodiscard]] std::uint64_t floor_before(std::uint64_t offset) const;
  /// Records that begin at or before `position` end by this offset.
  [[nodiscard]] std::uint64_t ceiling(std::int64_t position) const;
};

/// The contigs that have records, in file order, from the inflated bytes of a .tbi or .csi.
/// htslib answers queries but hides these offsets, which checking an index against its file needs.
/// Throws UnusableIndex.
std::vector<IndexedContig> parse_index(std::string_view bytes);

}  // namespace windrow
