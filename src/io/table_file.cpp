#include "io/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "core/not_available.hpp"
#include "core/pair_names.hpp"
#include "core/suggest.hpp"
#include "core/text.hpp"
#include "windrow/error.hpp"

namespace windrow {
namespace {

constexpr const char* kOpenQuote =
    "a quote opens a cell and is never closed. Close it, or remove it.";

/// A spreadsheet's #N/A, #DIV/0! or #NAME? in the first column is a cell.
bool is_table_comment(std::string_view line) {
  if (!line.starts_with('#')) return false;
  for (const char* mark : {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.starts_with(mark)) return false;
  }
  return true;
}

/// Whether the record ends inside a cell that began with a quote.
bool ends_in_quotes(std::string_view record, char separator) {
  bool inside = false;
  for (std::size_t at = 0; (at = record.find('"', at)) != std::string_view::npos; ++at) {
    if (inside && record.substr(at + 1).starts_with('"')) {
      ++at;
    } else {
      inside = !inside && (at == 0 || record[at - 1] == separator);
    }
  }
  return inside;
}

/// The number of cells up to the last that is not empty.
std::size_t filled_width(const std::vector<std::string_view>& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool holds_number(std::string_view cell) {
  return !cell.empty() && parse_number(cell);
}

bool names_a_total(std::string_view cell) {
  constexpr std::array<std::string_view, 4> kNames{"total", "totals", "total:", "grand total"};
  return std::any_of(kNames.begin(), kNames.end(), [cell](std::string_view name) {
    return text::equal_ignoring_case(cell, name);
  });
}

}  // namespace

std::optional<double> parse_number(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-") && cell.size() > 1) cell.remove_prefix(1);
  if (const auto value = text::to_number<double>(cell)) return value;
  for (const char* missing : {"NA", "", ".", "N/A", "#N/A"}) {
    if (text::equal_ignoring_case(cell, missing)) return kNotAvailable;
  }
  return std::nullopt;
}

TableFile::TableFile(const std::string& path)
    : file_(path), name_(path == "-" ? "standard input" : path) {
  read_header();
}

TableFile::TableFile(std::string_view text, std::string path)
    : file_(text, path), name_(std::move(path)) {
  read_header();
}

/// Takes the separator that gives most of the first lines one width, and returns that width.
std::size_t TableFile::choose_separator() {
  constexpr std::size_t kSampleLines = 40;
  std::vector<std::string_view> sample;
  while (sample.size() < kSampleLines) {
    const auto line = file_.next_line();
    if (!line) break;
    ahead_.push_back({file_.line_number(), std::string(*line)});
    if (!is_table_comment(*line) && !text::trim(*line).empty()) {
      sample.emplace_back(ahead_.back().text);
    }
  }
  if (sample.empty() && !ahead_.empty()) sample.emplace_back(ahead_.back().text);

  char best = '\t';
  std::pair<std::size_t, std::size_t> best_fit{0, 1};  // Lines, and their width.
  for (const char separator : {'\t', ';', ',', ' '}) {
    if (separator == ' ' && best_fit.first > 0) break;
    separator_ = separator;
    std::map<std::size_t, std::size_t> lines_of_width;
    std::pair<std::size_t, std::size_t> fit{0, 1};
    std::size_t widest = 0;
    for (const std::string_view line : sample) {
      split(line);
      fit = std::max(fit, {++lines_of_width[cells_.size()], cells_.size()});
      widest = std::max(widest, filled_width(cells_));
    }
    if (fit.second > 1 && fit.first > best_fit.first) {
      best = separator;
      best_fit = {fit.first, std::min(fit.second, widest)};
    }
  }
  separator_ = best;
  return best_fit.second;
}

void TableFile::read_header() {
  const std::size_t width = choose_separator();
  const auto take_header = [&] {
    columns_.assign(cells_.begin(), cells_.begin() + static_cast<long>(filled_width(cells_)));
    header_line_ = line_;
  };
  // A comment is the header if it is as wide as the table and the next row holds numbers.
  for (; !ahead_.empty(); ahead_.pop_front()) {
    const std::string_view line = ahead_.front().text;
    const bool comment = is_table_comment(line);
    line_ = ahead_.front().number;
    split(line.substr(comment ? 1 : 0));
    const std::size_t filled = filled_width(cells_);
    if (comment) {
      if (filled == width) take_header();
    } else if (2 * filled > width || ends_in_quotes(line, separator_)) {  // Not a title.
      if (columns_.empty() || std::none_of(cells_.begin(), cells_.end(), holds_number)) {
        next_record();
        take_header();
      }
      break;
    } else if (filled > 0) {
      title_.assign(cells_.begin(), cells_.begin() + static_cast<long>(filled));
      title_line_ = line_;
    }
  }
  if (columns_.empty()) {
    throw Error(fmt::format("{}: there is no table here. It needs a line of column names.", name_));
  }
}

std::optional<std::size_t> TableFile::find_column(std::string_view name) const {
  std::optional<std::size_t> found = find_exactly(name);
  if (found) return found;
  for (const std::string& swapped : swapped_names(name)) {
    const auto other = find_exactly(swapped);
    if (other && found) {
      fail_at(name_, header_line_, explain_two_meanings(name, columns_[*found], swapped));
    }
    if (other) found = other;
  }
  return found;
}

std::optional<std::size_t> TableFile::find_exactly(std::string_view name) const {
  const auto found = std::find(columns_.begin(), columns_.end(), name);
  if (found == columns_.end()) return std::nullopt;
  if (std::find(found + 1, columns_.end(), name) != columns_.end()) {
    fail_at(name_, header_line_,
            fmt::format("two columns are named {}. Rename one.", text::quote(name)));
  }
  return found - columns_.begin();
}

std::size_t TableFile::column(std::string_view name) const {
  if (const auto found = find_column(name)) return *found;
  if (std::find(title_.begin(), title_.end(), name) != title_.end()) {
    fail_at(name_, title_line_,
            fmt::format("this line names {} of the {} columns below it. Name every column, row "
                        "names included, and write numbers with a decimal point.",
                        title_.size(), columns_.size()));
  }
  const bool headless = std::any_of(columns_.begin(), columns_.end(), holds_number);
  fail_at(name_, header_line_,
          fmt::format("there is no column {}. {}{}", text::quote(name),
                      text::printable(suggest_name(name, columns_)),
                      headless ? " If this line is data, put a line of names above it." : ""));
}

/// Leaves the line's number in `taken_`.
std::optional<std::string_view> TableFile::next_line() {
  if (ahead_.empty()) {
    const auto line = file_.next_line();
    taken_.number = file_.line_number();
    return line;
  }
  taken_ = std::move(ahead_.front());
  ahead_.pop_front();
  return taken_.text;
}

bool TableFile::next_record() {
  auto record = next_line();
  for (; record && is_table_comment(*record); record = next_line()) {
    if (doubtful_line_ > 0 || columns_.size() == 1) continue;
    split(*record);
    if (cells_.size() == columns_.size()) doubtful_line_ = taken_.number;
  }
  if (!record) return false;
  line_ = taken_.number;
  if (ends_in_quotes(*record, separator_)) {
    constexpr std::int64_t kMostLines = 1000;
    joined_ = *record;
    do {
      record = next_line();
      if (!record || taken_.number > line_ + kMostLines) fail(kOpenQuote);
      joined_.append(1, '\n').append(*record);
    } while (ends_in_quotes(joined_, separator_));
    record = joined_;
  }
  split(*record);
  return true;
}

void TableFile::split(std::string_view record) {
  cells_.clear();
  if (separator_ != ' ' && record.find('"') == std::string_view::npos) {
    for (bool more = true; more;) {
      const std::size_t end = record.find(separator_);
      const std::string_view cell = record.substr(0, end);
      const bool bare = !cell.empty() && cell.front() > ' ' && cell.back() > ' ' &&
                        ((cell.front() | cell.back()) & 0x80) == 0;
      cells_.push_back(bare ? cell : text::trim(cell));
      more = end != std::string_view::npos;
      record.remove_prefix(more ? end + 1 : 0);
    }
    return;
  }
  // Between two more cells, empty cells at the end and a `#` at the start are kept.
  auto rows = split_table(fmt::format("<{0}{1}{0}>", separator_, record), separator_);
  if (rows.size() > 1) fail(kOpenQuote);  // What seemed to close it was in the middle of a cell.
  unquoted_ = std::move(rows.front().cells);
  if (unquoted_.back().text == ">") unquoted_.pop_back();
  for (std::size_t i = 1; i < unquoted_.size(); ++i) cells_.emplace_back(unquoted_[i].text);
}

bool TableFile::next_row() {
  std::int64_t empty_line = 0;
  while (next_record()) {
    const std::size_t filled = filled_width(cells_);
    // In a table of one column, "" is how an empty cell differs from an empty line.
    const bool quoted_empty = columns_.size() == 1 && cells_.size() == 1 && unquoted_.size() == 2 &&
                              cells_[0].data() == unquoted_[1].text.data();
    if (filled == 0 && !quoted_empty) {
      if (empty_line == 0) empty_line = line_;
      continue;
    }
    if (doubtful_line_ == 0 && columns_.size() == 1) doubtful_line_ = empty_line;
    if (cells_.size() < columns_.size() || filled > columns_.size()) {
      fail(fmt::format(
          "the row has {} cell{}, but the header on line {} has {}. {}", cells_.size(),
          cells_.size() == 1 ? "" : "s", header_line_, columns_.size(),
          filled > columns_.size()
              ? "Name every column, row names included, and quote cells that hold the separator."
              : "Write NA in empty cells, and check that the file is complete."));
    }
    total_line_ = names_a_total(cells_[0]) ? line_ : 0;
    return true;
  }
  return false;
}

double TableFile::number(std::size_t column) const {
  const std::string_view cell = cells_[column];
  if (const auto value = parse_number(cell)) return *value;
  double unused = 0;
  if (std::from_chars(cell.data(), cell.data() + cell.size(), unused).ec ==
      std::errc::result_out_of_range) {
    fail(column, fmt::format("{} is beyond the range of a double. Write 0 or inf, or a logarithm.",
                             text::quote(cell)));
  }
  const char* remedy = "Write a number, or NA where there is none.";
  if (cell == columns_[column]) {
    remedy = "Remove the repeated header.";
  } else if (text::has_digit(cell)) {
    remedy = "Write it as 1234.5 or 1.2e-3: with a decimal point, and no units or grouping.";
  }
  fail(column, fmt::format("{} is not a number. {}", text::quote(cell), remedy));
}

std::int64_t TableFile::integer(std::size_t column) const {
  const double value = number(column);
  if (!(std::abs(value) <= 0x1p53) || value != std::floor(value)) {
    fail(column, fmt::format("{} is not a whole number. Correct it, or remove the row.",
                             text::quote(cells_[column])));
  }
  return static_cast<std::int64_t>(value);
}

void TableFile::fail(std::size_t column, std::string_view message) const {
  fail(fmt::format("column {} ({}): {}", column + 1, text::quote(columns_[column]), message));
}

void TableFile::explain(const Notices& notices) const {
  if (total_line_ > 0) {
    notices.say(fmt::format(
        "{}:{}: the last row looks like a total, and is read as data. Remove it if it is one.",
        name_, total_line_));
  }
  if (doubtful_line_ == 0) return;
  notices.say(fmt::format("{}:{}: {}", name_, doubtful_line_,
                          columns_.size() == 1
                              ? "empty lines are left out. Write NA where a value is missing."
                              : "lines that begin with # are left out. If this one is a row, put "
                                "its first cell in quotes."));
}

}  // namespace windrow
