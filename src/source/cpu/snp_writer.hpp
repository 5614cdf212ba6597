#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "source/cpu/record_format.hpp"
#include "source/records/context.hpp"
#include "source/records/site_batch.hpp"
#include "source/records/snp_calls.hpp"

namespace windrow {

/// Fills in SiteBatch::snps, under PlaneUse::snps. It holds the calls of one site, which are either
/// those of one record, from `count`, or are put together by `start`, `note_record` and `set_call`.
class SnpWriter {
 public:
  explicit SnpWriter(const DecodeContext& context) : context_(context) {}

  /// Does what RecordFormat::count does for the open record, and keeps its calls.
  std::size_t count(RecordFormat& format, const RecordInfo& record, std::span<CallTally> tallies,
                    MaskedCalls& masked);

  /// Forgets the last site, for one that may have several records.
  void start();
  /// Takes the order of the bases, the phase and the depths from one of the site's records.
  void note_record(RecordFormat& format, const RecordInfo& record);
  /// Gives a sample its call, once all records are noted. Without one it is homozygous for REF.
  void set_call(std::size_t sample, Call call, Base ref);

  /// Adds the calls to `batch`, if its last site, which must be theirs, is a SNP.
  void write(SiteBatch& batch, Base ref);

 private:
  void note_depths(RecordFormat& format);
  void write_plain_row(SiteBatch& batch, Snp snp, Base ref) const;
  bool write_listed_calls(SiteBatch& batch, Snp snp, Base ref) const;

  const DecodeContext& context_;
  BaseOrder bases_;
  /// Whether the calls are in `columns_`, as RecordFormat::read_diploid_row leaves them, and not in
  /// `listed_`.
  bool is_plain_ = false;
  RowPhase phase_ = RowPhase::all;
  std::vector<std::uint64_t> columns_;
  std::vector<ListedCall> listed_;
  std::vector<CopyOrder> orders_;     ///< One for each sample, or none before a SNP is noted.
  std::vector<std::int64_t> depths_;  ///< Likewise. A negative one is unknown.
};

}  // namespace windrow
