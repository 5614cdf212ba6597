#pragma once

#include <cstdint>
#include <vector>

#include "core/notices.hpp"
#include "scan/table_writer.hpp"
#include "scan/windows.hpp"

namespace windrow {

/// Cuts the genome into blocks, for the jackknife of each column that is a ratio of sums.
///
/// A block is a cell of a grid that holds sites, with the stretch without sites before it. A
/// contig's last block runs to its end.
class GenomeBlocks {
 public:
  /// The most intervals unless they go in the table. Each holds 16 bytes for each block.
  static constexpr std::size_t kSummaryColumns = 25;

  /// Keeps a reference to `format`. Its columns are settled; the rest may be filled later.
  GenomeBlocks(const Jackknife& request, const TableFormat& format);

  [[nodiscard]] WindowEdges edges() const;

  /// Takes the blocks that are whole by now. They cover `bases` once the contig is complete.
  void advance(const Contig& contig, Interval bases, WindowOutput& output);

  /// The columns that `finish` gives values for: three for each ratio.
  [[nodiscard]] std::vector<ExtraColumn> columns() const;

  /// Computes the intervals, and returns the values of `columns`.
  std::vector<double> finish();

  [[nodiscard]] const JackknifeSummary& summary() const { return summary_; }

  /// Says if the blocks were too few.
  void explain(Notices& notices) const;

 private:
  /// The blocks of one size.
  struct Tiling {
    std::int64_t block_bp;
    std::int64_t done = 0;  ///< The end of the current contig's latest block.
    std::uint64_t blocks = 0;
    std::vector<std::vector<Ratio>> ratios{};  ///< For each of `chosen_`, by block.
  };

  void add_block(Tiling& tiling, const Contig& contig, Interval bases, const WindowOutput& output);

  const TableFormat& format_;
  bool in_table_;
  std::vector<const Column*> chosen_;  ///< The ratios that get an interval.
  std::vector<Tiling> tilings_;        ///< From fine to coarse. The first is the best so far.
  JackknifeSummary summary_;
};

}  // namespace windrow
