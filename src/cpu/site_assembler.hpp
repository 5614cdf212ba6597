#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cpu/haplotype_sites.hpp"
#include "cpu/open_blocks.hpp"
#include "cpu/record_format.hpp"
#include "decode/batch_builder.hpp"
#include "decode/context.hpp"

namespace windrow {

/// Turns consecutive records into sites: joins those at one position, and lays gVCF blocks out.
///
/// A site is complete only once a later record is seen, so the last one stays pending.
class SiteAssembler {
 public:
  SiteAssembler(RecordFormat& format, const DecodeContext& context, BatchBuilder& builder);

  /// Reads whole records. The text must stay in place until `let_go` or `end_position`.
  /// Throws DataError at a damaged record, which is number `lines() + 1`.
  void feed(std::string_view records);

  /// Takes what it still needs out of the text that was fed.
  void let_go();

  /// Completes the pending site: no more records will come at its position.
  void end_position();

  /// Completes the open blocks as well: no more records will come inside them.
  void flush();

  /// The last position that the records so far cover.
  [[nodiscard]] std::int64_t reach() const;

  [[nodiscard]] std::uint64_t lines() const { return lines_; }

  /// The last record in the text that was just fed, or nothing.
  [[nodiscard]] std::string_view last_record() const { return last_record_; }

 private:
  /// How the pending site's calls are held.
  enum class Held : std::uint8_t { nothing, tallied, by_sample };

  std::size_t read_record(std::string_view records);
  std::size_t begin_site(const RecordInfo& record, std::string_view records);
  std::size_t join_site(const RecordInfo& record, std::string_view records);
  std::size_t merge_calls(const RecordInfo& record);
  void emit_blocks(std::int64_t until);

  RecordFormat& format_;
  const DecodeContext& context_;
  BatchBuilder& builder_;
  std::uint64_t lines_ = 0;
  std::string_view last_record_;

  Held held_ = Held::nothing;
  RecordInfo site_;
  std::uint32_t records_ = 0;  ///< In the pending site, or else in the block that opens next.
  std::uint32_t masked_ = 0;
  std::string_view tallied_record_;
  std::vector<CallTally> tallies_;
  std::vector<ParsedCall> calls_;
  std::vector<MergedCall> merged_;

  HaplotypeSites haplotypes_;
  OpenBlocks blocks_;
  std::int64_t next_in_blocks_ = 1;  ///< Sites before this position have been emitted.
};

}  // namespace windrow
