#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/interval.hpp"
#include "core/thread_pool.hpp"
#include "scan/columns.hpp"
#include "scan/ledger.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// A window whose sums are known.
struct Window {
  std::uint64_t row = 0;  ///< Its place in the table. Windows may come in any order.
  std::string_view contig;
  Interval bounds;
  std::string_view name;  ///< Under --regions.
  std::int64_t callable_bases = 0;
  std::span<const Ledger::Mark> marks;  ///< Two for each of its pieces.
};

struct TableFormat {
  std::vector<Column> columns;
  TermLayout layout;
  bool named = false;
  bool long_format = false;
  bool listed = false;
};

/// Finishes the statistics of windows and prints them, on the pool's threads.
class TableWriter {
 public:
  TableWriter(TableFormat format, ThreadPool& pool, const TextSink& write);

  void add(const Window& window);

  /// Writes what is ready, without waiting.
  void poll();

  /// Writes all that is left.
  void finish();

  [[nodiscard]] std::uint64_t windows() const { return windows_; }

  /// The columns that were NA in every window.
  [[nodiscard]] std::vector<Column> undefined_columns() const;

 private:
  struct Pending {
    std::uint64_t row;
    std::string label;  ///< The leading columns.
    std::int64_t callable_bases;
    std::size_t marks_end;
  };
  struct Batch {
    std::vector<Pending> windows;
    std::vector<Ledger::Mark> marks;
  };
  struct Printed {
    std::string text;
    std::vector<std::pair<std::uint64_t, std::size_t>> row_ends;
    std::vector<char> defined;
  };

  [[nodiscard]] Printed print(const Batch& batch) const;
  [[nodiscard]] std::string header() const;
  void submit();
  void write_oldest();

  const TableFormat format_;
  ThreadPool& pool_;
  const TextSink& write_;
  std::vector<std::string> long_labels_;
  Batch batch_;
  std::uint64_t windows_ = 0;
  std::uint64_t written_ = 0;
  std::map<std::uint64_t, std::string> early_;  ///< Rows that wait for one above them.
  std::vector<char> defined_;
  OrderedTasks<Printed> printing_;
};

}  // namespace windrow
