#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/interval.hpp"

namespace windrow {

class TextFile;

/// A set of bases on one contig.
class BaseSet {
 public:
  BaseSet() = default;
  /// The union of intervals in any order.
  explicit BaseSet(std::vector<Interval> intervals);

  /// How many bases of `span` are in the set, in logarithmic time.
  [[nodiscard]] std::int64_t count(Interval span) const;

  /// Sorted, disjoint and not empty.
  [[nodiscard]] const std::vector<Interval>& intervals() const { return intervals_; }

 private:
  std::vector<Interval> intervals_;
  std::vector<std::int64_t> bases_before_;
};

using CallableMask = std::map<std::string, BaseSet, std::less<>>;

/// Reads the bases of a BED file, by contig. Throws Error if it has none.
CallableMask read_callable_mask(const std::string& path);
CallableMask read_callable_mask(TextFile& file);

}  // namespace windrow
