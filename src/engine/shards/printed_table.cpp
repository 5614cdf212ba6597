#include "engine/shards/printed_table.hpp"

#include <algorithm>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "core/false_discovery.hpp"
#include "core/not_available.hpp"
#include "core/table_cells.hpp"
#include "core/text.hpp"
#include "io/table_output.hpp"
#include "windrow/error.hpp"

namespace windrow::shards {
namespace {

constexpr std::string_view kLongEnding = "\tstatistic\tpopulation\tvalue";

[[noreturn]] void refuse_line() {
  throw Error("a part has a row that does not fit its columns. Run the shards again.");
}

TableField parsed_statistic(std::string_view statistic, std::string population, IsCount is_count) {
  return statistic_field(is_count(statistic) ? FieldType::integer : FieldType::real, statistic,
                         std::move(population));
}

TableField parsed_field(const std::string& name, IsCount is_count) {
  for (const char* label : {"chrom", "name", "p1", "p2", "p3", "population", "design"}) {
    if (name == label) return text_field(name);
  }
  for (const char* label : {"start", "end", "pos", "pos1", "pos2", "n"}) {
    if (name == label) return integer_field(name);
  }
  std::string_view population = name;
  const std::string_view statistic = text::take_until(population, '.');
  return parsed_statistic(statistic, std::string(population), is_count);
}

/// Adds the statistics of a long table to its labels. Every window lists them all, so the first
/// window ends where its first statistic comes again.
void add_long_fields(const PrintedTable& printed, std::vector<TableField>& fields) {
  struct WindowEnded : std::exception {};
  const std::size_t labels = fields.size();
  try {
    printed.visit_lines([&](std::string_view line) {
      for (std::size_t i = 0; i < labels; ++i) text::take_until(line, '\t');
      const std::string_view statistic = text::take_until(line, '\t');
      if (statistic.empty()) refuse_line();
      TableField field =
          parsed_statistic(statistic, from_cell(text::take_until(line, '\t')), printed.is_count);
      if (fields.size() > labels && field.name == fields[labels].name) throw WindowEnded();
      fields.push_back(std::move(field));
    });
  } catch (const WindowEnded&) {
    return;
  }
}

SchemaPtr parsed_schema(const PrintedTable& printed) {
  std::string_view names = printed.header;
  const bool is_long = names.ends_with(kLongEnding);
  if (is_long) names.remove_suffix(kLongEnding.size());
  std::vector<TableField> fields;
  while (!names.empty())
    fields.push_back(parsed_field(from_cell(text::take_until(names, '\t')), printed.is_count));
  if (fields.empty()) refuse_line();
  if (is_long) add_long_fields(printed, fields);
  return make_schema(std::move(fields), is_long ? TableShape::long_format : TableShape::wide);
}

template <class Number>
Number parsed_number(std::string_view cell, Number missing) {
  if (cell == "NA") return missing;
  const auto value = text::to_number<Number>(cell);
  if (!value) refuse_line();
  return *value;
}

void parse_cell(std::string_view cell, Table& table, std::size_t column, std::size_t row) {
  switch (table.schema().type(column)) {
    case FieldType::integer:
      table.integers(column)[row] = parsed_number(cell, kMissingInteger);
      break;
    case FieldType::real:
      table.reals(column)[row] = parsed_number(cell, kNotAvailable);
      break;
    case FieldType::text:
      table.texts(column).push_back(from_cell(cell));
      break;
  }
}

/// The lines of some consecutive rows.
struct PrintedRows {
  std::string lines;
  std::size_t first = 0;  ///< The number of rows above them.
  std::size_t count = 0;
};

Table parse_rows(const SchemaPtr& schema, const PrintedRows& rows) {
  Table table(schema, rows.count);
  std::string_view lines = rows.lines;
  for (std::size_t row = 0; row < rows.count; ++row) {
    std::string_view line = text::take_until(lines, '\n');
    std::size_t column = 0;
    for (; column < (schema->is_long() ? schema->labels() : schema->size()); ++column) {
      parse_cell(text::take_until(line, '\t'), table, column, row);
    }
    for (; column < schema->size(); ++column) {
      if (column > schema->labels()) line = text::take_until(lines, '\n');
      parse_cell(line.substr(line.rfind('\t') + 1), table, column, row);
    }
    if (!schema->is_long() && !line.empty()) refuse_line();
  }
  return table;
}

/// Cuts the table into as many rows as suit a task.
void visit_rows(const PrintedTable& printed, const Schema& schema,
                const std::function<void(PrintedRows)>& visit) {
  const std::size_t row_lines = schema.is_long() ? schema.size() - schema.labels() : 1;
  const std::size_t task_rows = rows_per_task(schema.size());
  PrintedRows rows;
  std::size_t lines = 0;
  printed.visit_lines([&](std::string_view line) {
    rows.lines.append(line).push_back('\n');
    if (++lines < row_lines) return;
    lines = 0;
    if (++rows.count < task_rows) return;
    visit(std::exchange(rows, {{}, rows.first + rows.count, 0}));
  });
  if (lines > 0) refuse_line();
  if (rows.count > 0) visit(std::move(rows));
}

/// A column of q values, with all its rows. Its p values are in the column before it.
struct QColumn {
  std::size_t column;
  std::vector<double> values{};
};

std::vector<QColumn> compute_q_columns(const PrintedTable& printed, const SchemaPtr& schema,
                                       ThreadPool& pool) {
  std::vector<QColumn> found;
  for (std::size_t column = 1; column < schema->size(); ++column) {
    if (schema->fields()[column].statistic.ends_with("_q") &&
        schema->fields()[column - 1].statistic.ends_with("_p")) {
      found.push_back({column});
    }
  }
  if (found.empty()) return found;
  OrderedTasks<Table> parsing(pool, ThreadPool::Priority::normal);
  const auto collect = [&] {
    const Table table = parsing.pop();
    for (QColumn& q : found) {
      const std::span<const double> p = table.reals(q.column - 1);
      q.values.insert(q.values.end(), p.begin(), p.end());
    }
  };
  visit_rows(printed, *schema, [&](PrintedRows some) {
    if (parsing.size() > 2 * std::size_t{pool.size()}) collect();
    parsing.push([&schema, rows = std::move(some)] { return parse_rows(schema, rows); });
  });
  while (!parsing.empty()) collect();
  for (QColumn& q : found) q.values = q_values(q.values);
  return found;
}

}  // namespace

void write_merged_table(const PrintedTable& printed, ThreadPool& pool, TableSink& sink) {
  const SchemaPtr schema = parsed_schema(printed);
  const std::vector<QColumn> q_columns = compute_q_columns(printed, schema, pool);
  // A task takes about 100 bytes for each cell: its text before and after, and its value.
  constexpr std::size_t kMostQueuedCells = 2'000'000;
  TableOutput output(sink, schema, pool, kMostQueuedCells / schema->size());
  visit_rows(printed, *schema, [&](PrintedRows some) {
    output.add([&schema, &q_columns, rows = std::move(some)] {
      Table table = parse_rows(schema, rows);
      for (const QColumn& q : q_columns) {
        if (q.values.size() < rows.first + rows.count) refuse_line();
        std::copy_n(&q.values[rows.first], rows.count, table.reals(q.column).begin());
      }
      return table;
    });
  });
  output.finish();
}

}  // namespace windrow::shards
