#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "statistics.hpp"
#include "windrow/scan.hpp"

namespace windrow::reference {

/// Bases `first` to `last` of a contig, both included.
struct Span {
  std::string contig;
  std::int64_t first = 1;
  std::int64_t last = 0;
  std::string name = {};

  [[nodiscard]] bool holds(const std::string& on, std::int64_t position) const {
    return on == contig && first <= position && position <= last;
  }
};

/// A contig that has records. It may have no site.
struct Contig {
  std::string name;
  std::optional<std::int64_t> length;
  std::map<std::int64_t, CountedSite> sites;
};

struct Window {
  Span label;  ///< What the row says.
  std::vector<Span> pieces;
};

/// Reads a tab-separated BED file without comments.
std::vector<Span> read_bed(const std::string& path);

/// Parses "chr", "chr:start-" or "chr:start-end". Nothing for "".
std::optional<Span> parse_span(const std::string& region);

/// The rows of the table, in order. Regions must be in a BED file, with names.
std::vector<Window> windows_of(const ScanRequest& request, const std::vector<Contig>& contigs);

}  // namespace windrow::reference
