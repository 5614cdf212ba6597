#include "io/genetic_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/suggest.hpp"
#include "core/text.hpp"
#include "io/coordinates.hpp"
#include "io/delimited.hpp"
#include "io/text_file.hpp"

namespace windrow {
namespace {

constexpr std::string_view kMapLayouts =
    "A map without a header has PLINK's four columns: chromosome, ID, cM, position. Any other "
    "needs a header, such as 'chr position cM'.";

/// Keeps distances and areas finite, and admits a map that has positions in place of cM.
constexpr double kMostCentimorgans = 1e15;

struct MapColumns {
  std::optional<std::size_t> contig;
  std::size_t position;
  std::size_t centimorgans;
  std::size_t count;
};

std::optional<double> parse_centimorgans(std::string_view text) {
  const auto value = text::to_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

TableRow map_cells(std::string_view line, char separator) {
  std::vector<TableRow> rows = split_table(line, separator);
  return rows.empty() ? TableRow{} : std::move(rows[0]);
}

/// The one that cuts a line into the most cells.
char separator_of(std::string_view line) {
  char best = ';';
  for (const char other : {',', ' '}) {
    if (map_cells(line, other).cells.size() > map_cells(line, best).cells.size()) best = other;
  }
  return best;
}

std::optional<MapColumns> named_columns(const TableRow& header) {
  std::optional<std::size_t> contig;
  std::optional<std::size_t> position;
  std::optional<std::size_t> centimorgans;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const std::string name = text::lower(header[column]);
    const auto has = [&name](const char* word) { return name.find(word) != std::string::npos; };
    if (has("rate") || has("mb")) continue;
    if (has("cm") || has("map") || has("gen") || has("morgan") || name.starts_with("gpos")) {
      if (!centimorgans || has("cm")) centimorgans = column;
    } else if (has("pos") || has("bp")) {
      if (position) return std::nullopt;
      position = column;
    } else if (name.starts_with("chr") || name == "contig" || name == "scaffold") {
      contig = column;
    }
  }
  if (!position || !centimorgans) return std::nullopt;
  return MapColumns{contig, *position, *centimorgans, header.cells.size()};
}

/// Names may have spaces in them, unless spaces are all that parts them.
std::optional<MapColumns> header_columns(std::string_view line) {
  for (const char separator : {'\t', ';', ',', ' '}) {
    if (const auto columns = named_columns(map_cells(line, separator))) return columns;
  }
  return std::nullopt;
}

bool has_number(const TableRow& row) {
  return std::any_of(row.cells.begin(), row.cells.end(),
                     [](const Cell& cell) { return parse_centimorgans(cell.text).has_value(); });
}

}  // namespace

GeneticMap::GeneticMap(std::span<const MapFile> files, const char* option) : option_(option) {
  for (const MapFile& map : files) {
    TextFile file(map.path);
    read(file, map.contig);
  }
}

void GeneticMap::read(TextFile& file, const std::string& contig) {
  paths_.push_back(file.path());
  std::optional<MapColumns> columns;
  char separator = ' ';
  bool has_points = false;
  while (const auto line = file.next_line()) {
    if (!has_points) separator = separator_of(*line);
    const TableRow row = map_cells(*line, separator);
    if (row.cells.empty()) continue;
    if (!has_number(row)) {
      // Files that are joined with cat repeat their header.
      const std::optional<MapColumns> named = header_columns(*line);
      if (!named && !row.comment) {
        file.fail(fmt::format("{} names no columns of position and cM. {}", text::quote(*line),
                              kMapLayouts));
      }
      if (!row.comment || (!columns && named && named->contig)) columns = named;
      continue;
    }
    if (row.comment) continue;
    if (!columns) columns = {0, 3, 2, 4};
    if (row.cells.size() != columns->count) {
      file.fail(fmt::format("the line has {} columns, not {}. {}", row.cells.size(), columns->count,
                            kMapLayouts));
    }
    const auto position = parse_position(row[columns->position]);
    const auto centimorgans = parse_centimorgans(row[columns->centimorgans]);
    if (!position) {
      file.fail(fmt::format("{} is not a position. {}", text::quote(row[columns->position]),
                            kMapLayouts));
    }
    if (!centimorgans) {
      file.fail(fmt::format("{} is not a number of cM. Write it with a decimal point.",
                            text::quote(row[columns->centimorgans])));
    }
    if (std::abs(*centimorgans) > kMostCentimorgans) {
      file.fail(fmt::format("{} cM is beyond the limit of 10^15. Correct the line.",
                            text::quote(row[columns->centimorgans])));
    }
    const std::string name = columns->contig ? std::string(row[*columns->contig]) : contig;
    if (name.empty() && curves_.contains(name) && !has_points) {
      file.fail(fmt::format("two maps name no contig. Say which each is for, as in {} 2=chr2.map.",
                            option_));
    }
    Curve& curve = curves_[name];
    if (curve.points.empty()) {
      curve.path = file.path();
      if (!name.empty()) spellings_.add(name);
    } else if (const Point last = curve.points.back();
               *position < last.position || *centimorgans < last.centimorgans) {
      file.fail(
          fmt::format("{} cM at position {} comes after {} cM at {}. Sort the map by position, "
                      "give each contig once, and remove the lines at which cM falls. {}",
                      *centimorgans, *position, last.centimorgans, last.position, kMapLayouts));
    }
    curve.points.push_back({*position, *centimorgans});
    has_points = true;
  }
  if (!has_points) throw Error(fmt::format("{}: the map is empty. {}", file.path(), kMapLayouts));
}

void GeneticMap::choose(const std::string& contig) {
  std::string name = spellings_.find(contig);
  if (name.empty() && (contig == "X" || contig == "chrX")) name = spellings_.find("23");
  const auto found = curves_.find(name);
  if (found == curves_.end()) {
    std::vector<std::string> names;
    names.reserve(curves_.size());
    for (const auto& curve : curves_) names.push_back(curve.first);
    throw Error(
        fmt::format("{}: there is no map of contig '{}', only of {}. Add it with another {}, or "
                    "leave the contig out with --contigs or --exclude-contigs.",
                    list_some(paths_), contig, list_some(names), option_));
  }
  Curve& curve = found->second;
  if (name.empty() && !curve.user.empty() && curve.user != contig) {
    throw Error(
        fmt::format("{0}: the map names no contig, and the input has both '{1}' and '{2}'. Say "
                    "which it is for, as in {3} {1}={0}.",
                    curve.path, curve.user, contig, option_));
  }
  if (curve.points.front().centimorgans == curve.points.back().centimorgans ||
      curve.points.front().position == curve.points.back().position) {
    throw Error(
        fmt::format("{}: contig '{}' has no genetic length in the map, as when PLINK writes 0 for "
                    "unknown. Give a real map, or leave out {}.",
                    curve.path, contig, option_));
  }
  curve.user = contig_ = contig;
  curve_ = &curve;
}

double GeneticMap::centimorgans(const std::string& contig, std::int64_t position) {
  if (contig != contig_) choose(contig);
  const std::vector<Point>& points = curve_->points;
  const auto after = std::partition_point(
      points.begin(), points.end(), [position](const Point& at) { return at.position < position; });
  if (after != points.end() && after->position == position) return after->centimorgans;
  const bool inside = after != points.begin() && after != points.end();
  if (!inside) ++beyond_ends_;
  const Point low = inside ? after[-1] : points.front();
  const Point high = inside ? *after : points.back();
  return low.centimorgans + (high.centimorgans - low.centimorgans) *
                                static_cast<double>(position - low.position) /
                                static_cast<double>(high.position - low.position);
}

void GeneticMap::explain(Notices& notices) const {
  if (beyond_ends_ == 0) return;
  notices.say(
      fmt::format("{} of the SNPs lie beyond the ends of the map, which is continued there at its "
                  "mean rate. If they are many, check that it is of the same genome build.",
                  beyond_ends_));
}

}  // namespace windrow
