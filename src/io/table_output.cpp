#include "io/table_output.hpp"

#include <utility>

namespace windrow {

TableOutput::TableOutput(TableSink& sink, SchemaPtr schema, ThreadPool& pool,
                         std::size_t most_queued)
    : sink_(sink),
      schema_(std::move(schema)),
      most_queued_(std::clamp<std::size_t>(most_queued, 1, 4 * std::size_t{pool.size()})),
      task_rows_(rows_per_task(schema_->size())),
      rows_(schema_),
      tasks_(pool, ThreadPool::Priority::urgent) {
  sink_.begin(schema_);
}

void TableOutput::end_row() {
  rows_.end_row();
  if (rows_.rows() == task_rows_) queue_single_rows();
}

void TableOutput::add(Table table) {
  add([rows = std::move(table)]() mutable { return std::move(rows); });
}

void TableOutput::add(std::function<Table()> make) {
  queue_single_rows();
  queue(std::move(make));
}

void TableOutput::queue_single_rows() {
  if (rows_.rows() > 0) queue([rows = rows_.take()]() mutable { return std::move(rows); });
}

void TableOutput::queue(std::function<Table()> make) {
  while (tasks_.size() >= most_queued_ || tasks_.ready()) write_oldest();
  tasks_.push([&sink = sink_, make = std::move(make)]() mutable {
    // What `make` holds is let go before the rows are encoded.
    Table table = std::exchange(make, nullptr)();
    return table.rows() == 0 ? Encoded() : sink.encode(std::move(table));
  });
}

void TableOutput::write_oldest() {
  Encoded rows = tasks_.pop();
  if (rows.has_value()) sink_.write(std::move(rows));
}

void TableOutput::add_rows(std::size_t count,
                           const std::function<void(std::size_t, TableBuilder&)>& add_row,
                           std::size_t task_rows) {
  for (std::size_t first = 0; first < count; first += task_rows) {
    add([schema = schema_, add_row, first, end = std::min(first + task_rows, count)] {
      TableBuilder rows(schema);
      for (std::size_t row = first; row < end; ++row) add_row(row, rows);
      return rows.take();
    });
  }
}

void TableOutput::poll() {
  while (tasks_.ready()) write_oldest();
}

void TableOutput::finish() {
  queue_single_rows();
  while (!tasks_.empty()) write_oldest();
  sink_.finish();
}

}  // namespace windrow
