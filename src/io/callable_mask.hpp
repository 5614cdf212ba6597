#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/interval.hpp"
#include "core/notices.hpp"

namespace windrow {

class TextFile;

/// A set of bases on one contig.
class BaseSet {
 public:
  BaseSet() = default;
  /// Builds the union of `intervals`, which may overlap and be in any order.
  explicit BaseSet(std::vector<Interval> intervals);

  /// How many bases of `span` are in the set, in logarithmic time.
  [[nodiscard]] std::int64_t count(Interval span) const;

  /// Returns the set as sorted, disjoint intervals, none of which is empty.
  [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }

  bool operator==(const BaseSet& other) const { return intervals_ == other.intervals_; }

 private:
  std::vector<Interval> intervals_;
  std::vector<std::int64_t> bases_before_;
};

/// The bases at which genotypes could be called, by contig name.
using CallableMask = std::map<std::string, BaseSet, std::less<>>;

/// Reads a mask from a BED file or a list of sites or spans. If the file lists read depths (see
/// DepthColumn), bases without reads are left out, with a notice. Throws Error if no base remains.
CallableMask read_callable_mask(const std::string& path, const Notices& notices = Notices({}));
CallableMask read_callable_mask(TextFile& file, const Notices& notices = Notices({}));

}  // namespace windrow
