#include "io/delimited.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/text.hpp"

namespace windrow {
namespace {

class Splitter {
 public:
  Splitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  TableRow take_row() {
    TableRow row;
    row.line = line_++;
    skip_padding();
    row.comment = rest_.starts_with('#');
    if (row.comment) rest_.remove_prefix(1);
    for (bool more = true; more;) {
      skip_padding();
      const bool remark = separator_ == ' ' && rest_.starts_with("# ");
      if (remark) {
        text::take_until(rest_, '\n');
        break;
      }
      std::optional<Cell> quoted = take_quoted();
      row.cells.push_back(quoted ? std::move(*quoted) : take_bare());
      more = !rest_.empty() && rest_.front() != '\n';
      if (!rest_.empty()) rest_.remove_prefix(1);
    }
    while (!row.cells.empty() && row.cells.back().text.empty()) row.cells.pop_back();
    return row;
  }

 private:
  [[nodiscard]] bool ends_cell(std::size_t at) const {
    return at == rest_.size() || rest_[at] == '\n' || rest_[at] == separator_ ||
           (separator_ == ' ' && rest_[at] == '\t');
  }

  void skip_padding() {
    while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t'))) {
      rest_.remove_prefix(1);
    }
  }

  Cell take_bare() {
    std::size_t end = 0;
    while (!ends_cell(end)) ++end;
    Cell cell{std::string(text::trim(rest_.substr(0, end))), false};
    rest_.remove_prefix(end);
    return cell;
  }

  std::optional<Cell> take_quoted() {
    if (!rest_.starts_with('"')) return std::nullopt;
    std::string content;
    std::size_t end = 1;
    for (;; ++end) {
      if (end == rest_.size()) return std::nullopt;
      if (rest_[end] == '"' && !rest_.substr(++end).starts_with('"')) break;
      content += rest_[end];
    }
    while (!ends_cell(end) && rest_[end] == ' ') ++end;
    if (!ends_cell(end)) return std::nullopt;
    rest_.remove_prefix(end);
    line_ += std::count(content.begin(), content.end(), '\n');
    return Cell{std::string(text::trim(content)), true};
  }

  std::string_view rest_;
  char separator_;
  std::int64_t line_ = 1;
};

}  // namespace

std::vector<TableRow> split_table(std::string_view text, char separator) {
  std::vector<TableRow> rows;
  for (Splitter splitter(text, separator); !splitter.done();) {
    TableRow row = splitter.take_row();
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace windrow
