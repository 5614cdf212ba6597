#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace windrow {

/// Reads where single records of a BGZF VCF or BCF lie, to test the claims of an index. Whatever is
/// not as an index would have it, such as an offset inside a record, throws UnusableIndex.
class RecordProbe {
 public:
  struct Record {
    std::string_view contig;  ///< Valid until the next call.
    std::int64_t position = 0;
  };

  /// Stands after the header.
  explicit RecordProbe(const std::string& path);
  RecordProbe(const RecordProbe&) = delete;
  RecordProbe& operator=(const RecordProbe&) = delete;
  ~RecordProbe();

  /// The name that a BCF header gives a contig's number. Empty for VCF.
  [[nodiscard]] std::string_view contig_name(std::int32_t number) const;

  void seek(std::uint64_t offset);
  /// The virtual offset of the next record. Of the spellings of a place between blocks, always the
  /// start of the block that follows.
  std::uint64_t tell();
  /// Unset at the end of the data.
  std::optional<Record> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws UnusableIndex unless the file is as its index says.
void require_fit(bool fits);

}  // namespace windrow
