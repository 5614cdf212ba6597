#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace windrow::spectra {

inline constexpr std::size_t kMostAxes = 3;

/// What a site shows in the populations of one spectrum.
struct Counts {
  struct Axis {
    std::uint32_t n = 0;  ///< The called copies.
    std::uint32_t x =
        0;  ///< Those that are derived or, for a folded spectrum, of one of the bases.

    auto operator<=>(const Axis&) const = default;
    static void fields(auto& self, auto& visit) { visit(self.n, self.x); }
  };

  std::uint32_t spectrum = 0;
  std::array<Axis, kMostAxes> axes{};

  auto operator<=>(const Counts&) const = default;
};

struct HashOfCounts {
  std::size_t operator()(const Counts& counts) const noexcept {
    std::uint64_t hash = counts.spectrum;
    for (const Counts::Axis& axis : counts.axes)
      hash = (hash ^ (std::uint64_t{axis.n} << 32 | axis.x)) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
  }
};

/// The number of sites that show each of the Counts. Only whole numbers are kept until the end, so
/// each distinct count is projected once, and the order of the sites does not matter.
struct Histogram {
  struct Entry {
    Counts counts;
    std::uint64_t sites = 0;

    static void fields(auto& self, auto& visit) {
      visit(self.counts.spectrum, self.counts.axes, self.sites);
    }
  };

  std::vector<Entry> entries;  ///< They may repeat, until `sort` is called.
  std::uint64_t listed = 0;    ///< The sites of the input, dropped ones included.
  std::size_t sorted = 0;      ///< So many entries at the front are in order and distinct.

  void add(Histogram more);
  /// Puts the entries in order, and joins those that repeat.
  void sort();

  [[nodiscard]] std::size_t bytes() const { return entries.capacity() * sizeof(Entry); }
  static void fields(auto& self, auto& visit) { visit(self.entries, self.listed); }
};

/// Counts sites one by one, for a Histogram.
class Tallies {
 public:
  explicit Tallies(std::size_t populations) : ends_(populations) {}

  void add(const Counts& counts, std::uint64_t sites) { others_[counts] += sites; }

  /// Does the same for the spectrum of one population.
  void add(std::uint32_t spectrum, Counts::Axis axis, std::uint64_t sites) {
    Ends& ends = ends_[spectrum];
    if (ends.n == 0) ends.n = axis.n;
    const bool is_low = axis.x < kEndCells;
    if (axis.n != ends.n || axis.n == 0 || (!is_low && axis.n - axis.x >= kEndCells))
      return add({spectrum, {axis}}, sites);
    ends.sites[is_low ? axis.x : kEndCells + axis.n - axis.x] += sites;
  }

  /// Returns a sorted Histogram, and starts again.
  Histogram take(std::uint64_t listed);

 private:
  static constexpr std::uint32_t kEndCells = 32;

  /// Most sites have the n of the first, and a rare allele. Counting them here saves a hash.
  struct Ends {
    std::uint32_t n = 0;
    std::array<std::uint64_t, std::size_t{2} * kEndCells> sites{};  ///< By x, and then by n - x.
  };

  std::vector<Ends> ends_;
  std::unordered_map<Counts, std::uint64_t, HashOfCounts> others_;
};

}  // namespace windrow::spectra
