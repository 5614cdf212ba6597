#include "tools/plot/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <numeric>
#include <unordered_map>

#include "core/suggest.hpp"
#include "core/text.hpp"
#include "io/regions.hpp"
#include "tools/plot/quantities.hpp"
#include "windrow/error.hpp"

namespace windrow::plotting {
namespace {

/// Numbers texts in the order of their first appearance.
class Numbering {
 public:
  std::uint32_t operator()(std::string_view text) {
    if (!texts.empty() && texts[last_] == text) return last_;
    const auto found = numbers_.try_emplace(std::string(text), texts.size());
    if (found.second) texts.emplace_back(text);
    last_ = found.first->second;
    returned = returned || !found.second;
    return last_;
  }

  std::vector<std::string> texts;
  bool returned = false;  ///< Whether a text came back after another.

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::uint32_t last_ = 0;
};

struct Source {
  enum class Content { unknown, numbers, text };
  std::size_t column = 0;
  Content content = Content::unknown;
  Variable variable;
};

/// The rows of one group, in the table's order.
struct RowGroup {
  std::vector<Place> places;
  std::vector<Source> sources;
};

RowGroup start_group(const TableFile& table, const Roles& roles,
                     const std::function<bool(Variable&)>& wanted) {
  RowGroup group;
  std::string principal;  // `se` and `expected` are of the column before them.
  for (const std::size_t column : roles.values) {
    Source source{column, Source::Content::unknown, {}};
    Variable& variable = source.variable;
    variable.column = table.columns()[column];
    static_cast<ColumnName&>(variable) = ColumnName::parse(variable.column);
    if (quantity_of(variable.statistic).known) source.content = Source::Content::numbers;
    if (roles.statistic && variable.statistic == "value") {
      variable.statistic = table.cell(*roles.statistic);
    }
    if (!principal.empty() && (variable.column == "se" || variable.column == "expected")) {
      variable.statistic = fmt::format("{}_{}", principal, variable.column);
    } else {
      principal = variable.statistic;
    }
    for (const std::size_t cell : roles.groups) variable.group.emplace_back(table.cell(cell));
    // `scan --long` says "all" where a wide table names no population.
    if (roles.statistic && variable.group == std::vector<std::string>{"all"})
      variable.group.clear();
    if (wanted(variable)) group.sources.push_back(std::move(source));
  }
  return group;
}

void read_value(const TableFile& table, Source& source, const Notices& notices) {
  if (source.content == Source::Content::unknown) {
    const std::string_view cell = table.cell(source.column);
    const std::optional<double> number = parse_number(cell);
    if (!number) {
      source.content = Source::Content::text;
      notices.say(fmt::format("The column {} is not drawn: it begins with {}, not a number.",
                              text::quote(source.variable.column), text::quote(cell)));
    } else if (!std::isnan(*number)) {
      source.content = Source::Content::numbers;
    }
  }
  if (source.content != Source::Content::text) {
    source.variable.values.push_back(table.number(source.column));
  }
}

double read_coordinate(const TableFile& table, std::size_t column, bool in_bases) {
  const double value = in_bases ? static_cast<double>(table.integer(column)) : table.number(column);
  if (!(std::abs(value) < 1e300) || (in_bases && value < 0)) {
    table.fail(column,
               text::quote(table.cell(column)) + " is no place. Correct or remove the row.");
  }
  return value;
}

/// Puts chr2 before chr10, for tables whose own order says nothing.
void sort_contigs(std::vector<std::string>& contigs, std::vector<RowGroup>& groups) {
  std::vector<std::string> sorted = contigs;
  std::sort(sorted.begin(), sorted.end(), [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  Numbering rank;
  for (const std::string& contig : sorted) rank(contig);
  for (RowGroup& group : groups) {
    for (Place& place : group.places) place.contig = rank(contigs[place.contig]);
  }
  contigs = std::move(sorted);
}

/// A place that a group has twice, as two SNPs at one position, is there twice in the result.
void merge_groups(std::vector<RowGroup>& groups, Dataset& data) {
  std::vector<std::vector<std::size_t>> orders;
  for (RowGroup& group : groups) {
    std::vector<Place>& places = group.places;
    std::vector<std::size_t>& order = orders.emplace_back(places.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::is_sorted(places.begin(), places.end())) {
      std::stable_sort(order.begin(), order.end(),
                       [&](std::size_t a, std::size_t b) { return places[a] < places[b]; });
      std::vector<Place> sorted(places.size());
      for (std::size_t i = 0; i < order.size(); ++i) sorted[i] = places[order[i]];
      places = std::move(sorted);
    }
    if (places == data.places) continue;
    std::vector<Place> all;
    std::set_union(data.places.begin(), data.places.end(), places.begin(), places.end(),
                   std::back_inserter(all));
    data.places = std::move(all);
  }
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::vector<Place>& places = groups[g].places;
    std::vector<std::size_t> destination(places.size());
    for (std::size_t i = 0, at = 0; i < places.size(); ++i, ++at) {
      while (data.places[at] < places[i]) ++at;
      destination[orders[g][i]] = at;
    }
    for (Source& source : groups[g].sources) {
      if (source.content == Source::Content::text) continue;
      std::vector<double> values(data.places.size(), kMissing);
      for (std::size_t row = 0; row < places.size(); ++row) {
        values[destination[row]] = source.variable.values[row];
      }
      source.variable.values = std::move(values);
      data.variables.push_back(std::move(source.variable));
    }
  }
}

}  // namespace

ColumnName ColumnName::parse(std::string_view name) {
  ColumnName parts;
  const std::size_t dot = name.rfind('.');
  const std::string_view suffix = dot == std::string_view::npos ? "" : name.substr(dot + 1);
  if (suffix.starts_with("sma") || suffix.starts_with("ema") || suffix.starts_with("sum")) {
    if (const unsigned width = text::to_number<unsigned>(suffix.substr(3)).value_or(0); width > 0) {
      parts.smoothing = suffix.substr(0, 3);
      parts.width = width;
      name = name.substr(0, parts.smoothing == "sum" ? dot + 4 : dot);
    }
  }
  // Sums and ranks have scales of their own.
  for (const std::string_view own : {".sum", ".cumsum", ".rank", ".weight", ".cumprob"}) {
    if (!name.ends_with(own)) continue;
    parts.statistic = name;
    return parts;
  }
  parts.statistic = text::take_until(name, '.');
  parts.population = name;
  return parts;
}

std::string Variable::subject() const {
  std::string words = population;
  for (const std::string& cell : group) words += (words.empty() ? "" : " ") + cell;
  return words;
}

void Dataset::keep_region(const std::string& region) {
  const Region wanted = parse_region(region, contigs);
  const auto contig = std::find(contigs.begin(), contigs.end(), wanted.contig);
  if (contig == contigs.end()) {
    const std::string other = other_spelling(wanted.contig, contigs);
    throw Error(fmt::format("The table has no contig {}. {}", text::quote(wanted.contig),
                            other.empty() ? suggest_name(wanted.contig, contigs)
                                          : fmt::format("Write {}.", text::quote(other))));
  }
  const Interval span = wanted.pieces.front();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place place = places[i];
    if (place.contig != contig - contigs.begin() || place.last < static_cast<double>(span.first) ||
        place.first > static_cast<double>(span.last)) {
      continue;
    }
    for (Variable& variable : variables) {
      variable.values[kept] = variable.values[i];
      if (!variable.sparse.empty()) variable.sparse[kept] = variable.sparse[i];
    }
    places[kept++] = place;
  }
  if (kept == 0) {
    throw Error(
        fmt::format("No row of the table lies in {}. Widen --region.", text::quote(region)));
  }
  places.resize(kept);
  for (Variable& variable : variables) variable.values.resize(kept);
}

Dataset read_dataset(TableFile& table, const Roles& roles,
                     const std::function<bool(Variable&)>& wanted, const Notices& notices) {
  Dataset data;
  Numbering contigs;
  Numbering names;
  Numbering keys;
  std::vector<RowGroup> groups;
  std::size_t groups_wanted = 0;
  for (std::string key; table.next_row(); ++data.rows) {
    key = roles.statistic ? table.cell(*roles.statistic) : "";
    for (const std::size_t column : roles.groups) (key += '\t') += table.cell(column);
    const std::size_t number = keys(key);
    if (number == groups.size()) {
      groups.push_back(start_group(table, roles, wanted));
      if (!groups.back().sources.empty() && ++groups_wanted > roles.most_groups) groups.back() = {};
    }
    RowGroup& group = groups[number];
    if (group.sources.empty()) continue;

    Place place;
    place.contig = contigs(roles.contig ? table.cell(*roles.contig) : "");
    place.name = names(roles.name ? table.cell(*roles.name) : "");
    place.first = roles.first ? read_coordinate(table, *roles.first, roles.contig.has_value())
                              : static_cast<double>(group.places.size() + 1);
    place.last =
        roles.last ? read_coordinate(table, *roles.last, roles.contig.has_value()) : place.first;
    // An empty region ends a base before it starts.
    if (place.last < place.first - (roles.contig ? 1 : 0)) {
      table.fail("the row ends before it starts. Correct it, or remove it.");
    }
    group.places.push_back(place);
    for (Source& source : group.sources) read_value(table, source, notices);
  }
  table.explain(notices);
  if (groups_wanted > roles.most_groups) {
    notices.say(fmt::format("Only the first {} of {} curves are drawn. Choose others with --only.",
                            roles.most_groups, groups_wanted));
  }
  std::erase_if(groups, [](const RowGroup& group) { return group.sources.empty(); });
  data.contigs = std::move(contigs.texts);
  data.names = std::move(names.texts);
  if (contigs.returned) sort_contigs(data.contigs, groups);
  merge_groups(groups, data);
  return data;
}

}  // namespace windrow::plotting
