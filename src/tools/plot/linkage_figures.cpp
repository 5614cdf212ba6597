// Figures of runs of homozygosity and of linkage disequilibrium.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "io/regions.hpp"
#include "tools/plot/population_figures.hpp"
#include "tools/plot/ticks.hpp"
#include "windrow/limits.hpp"

namespace windrow::plotting {
namespace {

/// Says which rows of a table lie in --region, before its contigs are known.
class RegionFilter {
 public:
  explicit RegionFilter(const PopulationTable& input) : input_(input) {}

  /// Returns the bases of a contig that are wanted.
  Interval wanted_on(std::string_view contig) {
    if (input_.request.region.empty()) return {1, limits::kPosition};
    if (contig != last_) {
      last_ = contig;
      const Region region = parse_region(input_.request.region, std::array{last_});
      wanted_ = region.contig == contig ? region.pieces.front() : Interval{};
    }
    return wanted_;
  }

  /// Returns no panels, for a table that has nothing to draw, unless --region may be why.
  [[nodiscard]] std::vector<Panel> nothing() const {
    if (input_.request.region.empty()) return {};
    throw Error(
        fmt::format("No row of the table lies in {}. Check the contig's name, or widen --region.",
                    text::quote(input_.request.region)));
  }

 private:
  const PopulationTable& input_;
  std::string last_;
  Interval wanted_;
};

/// Reads two columns of positions, of which the second may not be the lower.
Interval read_span(const TableFile& table, std::size_t first, std::size_t last) {
  const Interval span{table.integer(first), table.integer(last)};
  if (span.first < 1 || span.length() == 0)
    table.fail("the row ends before it starts. Correct it, or remove it.");
  return span;
}

/// Adds places of `width` bases that cover `span` of the last contig.
void add_bins(Dataset& data, Interval span, std::int64_t width) {
  for (std::int64_t first = span.first; first <= span.last; first += width) {
    data.places.push_back({static_cast<std::uint32_t>(data.contigs.size() - 1),
                           static_cast<double>(first),
                           static_cast<double>(std::min(first + width - 1, span.last))});
  }
}

Interval joined(Interval one, Interval other) {
  return one.length() == 0
             ? other
             : Interval{std::min(one.first, other.first), std::max(one.last, other.last)};
}

struct DrawnRun {
  std::size_t sample;
  Interval bases;  ///< Within the region.
  std::int64_t length;
};

struct DrawnPair {
  Interval ends;
  double r2;
};

/// Each cell is the mean r² between two bins. It lies above their middle, at the height of their
/// distance.
Panel triangle_of(const std::vector<DrawnPair>& pairs, Interval span, std::int64_t half_bin,
                  std::size_t columns) {
  std::map<std::pair<std::size_t, std::size_t>, std::pair<double, double>> cells;
  for (const DrawnPair& pair : pairs) {
    const auto first = static_cast<std::size_t>((pair.ends.first - span.first) / (2 * half_bin));
    const auto second = static_cast<std::size_t>((pair.ends.last - span.first) / (2 * half_bin));
    auto& cell = cells[{second - first, first + second}];
    cell = {cell.first + pair.r2, cell.second + 1};
  }
  Panel panel;
  panel.mark = Panel::Mark::cells;
  panel.is_square = true;
  panel.statistic = "r2";
  panel.quantity.title = typeset("Mean $r$^2^");
  const double unit = half_bin >= 500 ? 1000 : 1;
  panel.rows_title = {{unit > 1 ? "Distance (kb)" : "Distance (bp)"}};
  for (std::size_t row = 0; row <= cells.rbegin()->first.first; ++row) {
    panel.series.push_back(
        {fmt::format("{}", static_cast<double>(2 * half_bin) * static_cast<double>(row) / unit),
         std::vector(columns, kMissing)});
  }
  for (const auto& [place, cell] : cells) {
    for (std::size_t column = place.second; column < std::min(place.second + 2, columns); ++column)
      panel.series[place.first].values[column] = cell.first / cell.second;
  }
  return panel;
}

}  // namespace

std::vector<Panel> run_panels(const PopulationTable& input) {
  const TableFile& table = input.table;
  const std::array columns{table.column("sample"), table.column("chrom"), table.column("start"),
                           table.column("end")};
  RegionFilter filter(input);
  std::vector<std::string> contigs;
  std::map<std::string, std::pair<Interval, std::vector<DrawnRun>>> by_contig;
  std::map<std::string, std::size_t> numbers;
  std::vector<std::pair<std::int64_t, std::string>> totals;
  auto sample = numbers.end();
  auto contig = by_contig.end();
  while (input.next_row()) {
    const Interval whole = read_span(table, columns[2], columns[3]);
    const Interval bases = whole.overlap(filter.wanted_on(table.cell(columns[1])));
    if (bases.length() == 0 || !input.keeps(table.cell(columns[0]))) continue;
    // Most rows have the sample and the contig of the one before.
    if (sample == numbers.end() || sample->first != table.cell(columns[0])) {
      sample = numbers.try_emplace(std::string(table.cell(columns[0])), totals.size()).first;
      if (numbers.size() > totals.size()) totals.emplace_back(0, sample->first);
    }
    if (contig == by_contig.end() || contig->first != table.cell(columns[1])) {
      contig = by_contig.try_emplace(std::string(table.cell(columns[1]))).first;
      if (by_contig.size() > contigs.size()) contigs.push_back(contig->first);
    }
    std::int64_t& total = totals[sample->second].first;
    total += std::min(bases.length(), limits::kPosition - total);
    auto& [span, runs] = contig->second;
    span = joined(span, bases);
    runs.push_back({sample->second, bases, whole.length()});
  }
  if (contigs.empty()) return filter.nothing();

  constexpr std::size_t kMostSamples = 60;
  std::stable_sort(totals.begin(), totals.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  if (totals.size() > kMostSamples) {
    input.notices.say(fmt::format(
        "Of {} samples, the {} with the most bases in runs are drawn. Choose others with --only.",
        totals.size(), kMostSamples));
    totals.resize(kMostSamples);
  }
  constexpr double kBins = 2000;
  double genome = 0;
  for (const auto& one : by_contig) genome += static_cast<double>(one.second.first.length());
  const auto width = static_cast<std::int64_t>(std::ceil(genome / kBins));
  Panel panel;
  panel.mark = Panel::Mark::cells;
  panel.has_named_rows = true;
  panel.statistic = "log10 of a run's length";
  panel.quantity.title = typeset("log_10_\u00a0of a run’s length");
  std::map<std::size_t, std::size_t> row_of;
  for (auto total = totals.rbegin(); total != totals.rend(); ++total) {
    row_of[numbers[total->second]] = panel.series.size();
    panel.series.push_back({total->second, {}});
  }
  Dataset data;
  data.names = {""};
  for (const std::string& name : contigs) {
    const auto& [span, runs] = by_contig[name];
    const auto first_bin = std::ssize(data.places);
    data.contigs.push_back(name);
    add_bins(data, span, width);
    for (Series& row : panel.series) row.values.resize(data.places.size(), kMissing);
    for (const DrawnRun& one : runs) {
      if (!row_of.contains(one.sample)) continue;
      const auto bins = panel.series[row_of[one.sample]].values.begin() + first_bin;
      for (auto bin = (one.bases.first - span.first) / width;
           bin <= (one.bases.last - span.first) / width; ++bin)
        bins[bin] = std::fmax(bins[bin], std::log10(static_cast<double>(one.length)));
    }
  }
  panel.domain = std::make_shared<const Domain>(genome_domain(data));
  return {panel};
}

std::vector<Panel> linkage_panels(const PopulationTable& input) {
  TableFile& table = input.table;
  const Roles roles{.first = table.column("from"),
                    .last = table.column("to"),
                    .groups = {table.column("population")},
                    .values = {table.column("mean_r2")}};
  Dataset data = read_dataset(
      table, roles, [&](const Variable& variable) { return input.keeps(variable.group[0]); },
      input.notices);
  input.rows = data.rows;
  if (data.variables.empty()) return {};
  Panel panel;
  panel.mark = Panel::Mark::curves;
  panel.statistic = "mean_r2";
  panel.quantity.title = typeset("Mean $r$^2^");
  panel.domain = std::make_shared<const Domain>(number_domain(data.places, {{"Distance"}}, true));
  for (Variable& variable : data.variables) {
    const bool is_plain = data.variables.size() == 1 && variable.group[0] == "all";
    panel.series.push_back(
        {is_plain ? "" : variable.group[0], std::move(variable.values), kAlwaysLine});
  }
  return {panel};
}

std::vector<Panel> triangle_panels(const PopulationTable& input) {
  const TableFile& table = input.table;
  const std::array columns{table.column("chrom"), table.column("pos1"), table.column("pos2"),
                           table.column("population"), table.column("r2")};
  RegionFilter filter(input);
  Dataset data;
  data.names = {""};
  Interval span;
  std::vector<std::int64_t> positions;
  std::map<std::string, std::vector<DrawnPair>> by_population;
  while (input.next_row()) {
    const DrawnPair pair{read_span(table, columns[1], columns[2]), table.number(columns[4])};
    if (pair.ends.overlap(filter.wanted_on(table.cell(columns[0]))) != pair.ends ||
        !input.keeps(table.cell(columns[3])) || !std::isfinite(pair.r2)) {
      continue;
    }
    if (data.contigs.empty()) data.contigs.emplace_back(table.cell(columns[0]));
    if (data.contigs[0] != table.cell(columns[0]))
      throw Error(fmt::format(
          "{} has several contigs, and a triangle is of one. Choose it, as with --region {}.",
          table.name(), data.contigs[0]));
    span = joined(span, pair.ends);
    if (positions.empty() || positions.back() != pair.ends.first)
      positions.push_back(pair.ends.first);
    by_population[std::string(table.cell(columns[3]))].push_back(pair);
  }
  if (by_population.empty()) return filter.nothing();

  // Most bins are to have a SNP, and all are to be wide enough to see.
  const double bins = std::clamp(static_cast<double>(positions.size()) / 2, 10.0, 250.0);
  const auto half_bin = static_cast<std::int64_t>(
      std::max(1.0, round_step(static_cast<double>(span.length()), 2 * bins)));
  add_bins(data, span, half_bin);
  const auto domain = std::make_shared<const Domain>(genome_domain(data));
  std::vector<Panel> panels;
  for (const auto& [population, pairs] : by_population) {
    Panel& panel = panels.emplace_back(triangle_of(pairs, span, half_bin, data.places.size()));
    panel.domain = domain;
    if (by_population.size() > 1 || population != "all") panel.heading = population;
  }
  constexpr std::size_t kFewestRows = 4;
  if (panels.front().series.size() < kFewestRows)
    input.notices.say(
        "The pairs are close together for so long a span. Choose a shorter one with --region.");
  return panels;
}

}  // namespace windrow::plotting
