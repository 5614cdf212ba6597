#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "decode/site_batch.hpp"

namespace windrow {

/// Tells from the first kOpeningRecords records whether a file lists every callable site.
class AllSitesDetector {
 public:
  void observe(const SiteBatch& batch);

  [[nodiscard]] bool has_seen_enough() const { return records_ >= kOpeningRecords; }

  /// Some records are invariant, and most adjoin the one before.
  [[nodiscard]] bool lists_all_sites() const {
    return invariant_ > 0 && (pairs_ == 0 || 2 * adjoining_ > pairs_);
  }

  /// What was concluded, and why it matters. `site_class` names the only bases that count, if any.
  [[nodiscard]] std::string explain(std::string_view site_class) const;

 private:
  std::size_t records_ = 0;
  std::size_t invariant_ = 0;
  std::size_t pairs_ = 0;
  std::size_t adjoining_ = 0;
  std::string contig_;
  std::int64_t reach_ = 0;
};

}  // namespace windrow
