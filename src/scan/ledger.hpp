#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/fixed_point.hpp"
#include "sums/segments.hpp"

namespace windrow {

/// The running totals of the whole input at the window edges of the current contig.
///
/// A batch's prefix sums start from zero. Rather than add the total before the batch to each of
/// its rows, which would be serial work, the ledger keeps the two apart until a window is printed.
class Ledger {
 public:
  struct Page {
    std::vector<Sum> before;
    std::vector<Sum> rows;
  };

  /// The totals up to some position. It keeps them alive, and may be read on any thread.
  struct Mark {
    std::shared_ptr<const Page> page;
    const Sum* row = nullptr;
  };

  explicit Ledger(std::size_t width);

  /// Takes the next batch's prefix sums, which `enter` then assigns to positions, in order.
  void turn_page(std::vector<Sum> rows);

  /// The page's next row holds the totals up to `end`.
  void enter(SegmentEnd end);

  /// Later positions are on another contig.
  void begin_contig();

  /// The totals up to and including `edge`, which no segment straddles.
  [[nodiscard]] Mark at(std::int64_t edge) const;

  /// The last site of the first segment after `edge`, if there is one yet.
  [[nodiscard]] std::optional<std::int64_t> site_after(std::int64_t edge) const;

  /// `at` will not be asked about anything before `edge` on this contig.
  void forget_before(std::int64_t edge);

  /// The totals before the first site, and after the last one so far.
  [[nodiscard]] const Mark& origin() const { return origin_; }
  [[nodiscard]] const Mark& latest() const { return entries_.back().mark; }

 private:
  struct Entry {
    SegmentEnd end;
    Mark mark;
  };

  [[nodiscard]] std::size_t find(std::int64_t edge) const;

  std::size_t width_;
  Mark origin_;
  std::shared_ptr<const Page> page_;
  const Sum* next_row_ = nullptr;
  std::vector<Entry> entries_;
  std::size_t first_ = 0;  ///< Entries before it are forgotten.
};

/// Adds the sums between two marks to `sums`.
void add_between(const Ledger::Mark& from, const Ledger::Mark& to, std::vector<Sum>& sums);

/// Sets `sums` to those of a window, which has two marks for each of its pieces.
void sum_pieces(std::span<const Ledger::Mark> marks, std::vector<Sum>& sums);

}  // namespace windrow
