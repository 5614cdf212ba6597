#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>

#include "exec/thread_pool.hpp"
#include "io/table_builder.hpp"
#include "io/table_sink.hpp"

namespace windrow {

/// Returns how many rows of `columns` cells to give a worker at once. They are about a millisecond
/// of work, so that starting the task costs next to nothing, and well under a megabyte of text.
inline std::size_t rows_per_task(std::size_t columns) {
  constexpr std::size_t kTaskCells = 32'768;
  return std::max<std::size_t>(1, kTaskCells / columns);
}

/// Writes a table to a sink. The rows are encoded on the pool's threads, and reach the sink in the
/// order in which they were added.
///
///     TableOutput out(sink, make_schema({text_field("chrom"), real_field("pi")}), pool);
///     out.text("chr1").real(0.001).end_row();
///     out.finish();
///
/// One thread, which is not one of the pool's, makes all the calls. Only a few tasks are queued at
/// a time, so adding rows may wait, and may throw what an earlier task or the sink has thrown.
/// Destruction waits for the tasks and drops their rows. Declare this after whatever they use.
class TableOutput {
 public:
  /// Begins the table. `most_queued` lowers the number of queued tasks, for those that hold much
  /// memory.
  TableOutput(TableSink& sink, SchemaPtr schema, ThreadPool& pool,
              std::size_t most_queued = std::numeric_limits<std::size_t>::max());

  [[nodiscard]] const SchemaPtr& schema() const { return schema_; }

  // These add one row cell by cell, as in TableBuilder.
  TableOutput& text(std::string_view cell) {
    rows_.text(cell);
    return *this;
  }
  TableOutput& integer(std::integral auto value) {
    rows_.integer(value);
    return *this;
  }
  TableOutput& real(double value) {
    rows_.real(value);
    return *this;
  }
  TableOutput& missing(std::size_t cells = 1) {
    rows_.missing(cells);
    return *this;
  }
  void end_row();

  /// Adds rows that are already made.
  void add(Table table);

  /// Adds the rows that `make` will return. It is called, and then destroyed, on a worker.
  void add(std::function<Table()> make);

  /// Has workers call `add_row` for each number below `count`. Each task makes `task_rows` rows,
  /// and the default suits rows that take long to make.
  void add_rows(std::size_t count, const std::function<void(std::size_t, TableBuilder&)>& add_row,
                std::size_t task_rows = 128);

  /// Writes the rows that are encoded by now, without waiting for others.
  void poll();

  /// Writes all that is left, and finishes the sink. It is the last call.
  void finish();

 private:
  void queue_single_rows();
  void queue(std::function<Table()> make);
  void write_oldest();

  TableSink& sink_;
  SchemaPtr schema_;
  std::size_t most_queued_;
  std::size_t task_rows_;
  TableBuilder rows_;  ///< Those that came cell by cell and are in no task yet.
  OrderedTasks<Encoded> tasks_;
};

}  // namespace windrow
