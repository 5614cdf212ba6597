#include "tools/report/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "core/not_available.hpp"
#include "io/table_builder.hpp"
#include "io/table_file.hpp"
#include "tools/tracks/extremes.hpp"
#include "tools/tracks/gene_index.hpp"
#include "tools/tracks/sparse_windows.hpp"
#include "tools/tracks/track_reader.hpp"

namespace windrow::report {
namespace {

using tracks::Track;
using Values = std::vector<double>;

/// Some columns of one table.
class Tracks {
 public:
  Tracks(const std::string& path, const std::vector<std::string>& columns)
      : names(columns), reader_(columns) {
    TableFile table(path);
    reader_.read(table);
    all = reader_.take_tracks(true);
  }

  std::vector<std::string> names;
  std::vector<Track> all;

 private:
  tracks::TrackReader reader_;
};

/// Returns for each window the most extreme value of the rows of `track` that overlap it, with the
/// sign that makes a sweep high. Both are in the order of their starts and of their ends.
Values on_windows(const Track& track, const Track& windows) {
  std::map<std::string_view, std::uint32_t> numbers;
  for (const std::string& contig : windows.contigs) numbers.emplace(contig, numbers.size());
  const Extreme tail = tracks::usual_extreme(track.name);
  // A column of the scan has the windows themselves, which may overlap each other.
  const bool is_of_scan = track.contigs.data() == windows.contigs.data();
  Values values(windows.points.size(), kNotAvailable);
  if (values.empty()) return values;
  auto contig = numbers.end();
  std::size_t looked_up = track.contigs.size();
  for (const tracks::Point& point : track.points) {
    if (std::exchange(looked_up, point.contig) != point.contig)
      contig = numbers.find(track.contigs[point.contig]);
    if (contig == numbers.end() || contig->second < windows.points.front().contig ||
        contig->second > windows.points.back().contig || !point.may_be_outlier()) {
      continue;
    }
    auto window =
        std::partition_point(windows.points.begin(), windows.points.end(), [&](const auto& one) {
          return std::pair(one.contig, one.span.last) < std::pair(contig->second, point.span.first);
        });
    for (; window != windows.points.end() && window->contig == contig->second &&
           window->span.first <= point.span.last;
         ++window) {
      if (is_of_scan && window->span != point.span) continue;
      double& value = values[static_cast<std::size_t>(window - windows.points.begin())];
      value = std::fmax(value, tracks::extremity(point.value, tail));
    }
  }
  return values;
}

/// Replaces each value by the share of the values that are at least as great.
void turn_into_shares(Values& values) {
  Values sorted = values;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::sort(sorted.begin(), sorted.end());
  for (double& value : values) {
    if (std::isnan(value)) continue;
    value =
        static_cast<double>(sorted.end() - std::lower_bound(sorted.begin(), sorted.end(), value)) /
        static_cast<double>(sorted.size());
  }
}

/// The evidence for sweeps in one population, in each window of the scan.
class Evidence {
 public:
  explicit Evidence(const Track& windows) : windows_(windows) {}

  /// Adds a statistic. Several tracks, as those of Fst, count by the product of their shares.
  void add(const std::string& name, const std::vector<const Track*>& sources) {
    if (sources.empty()) return;
    Values shares(windows_.points.size());
    for (const Track* source : sources) {
      Values own = on_windows(*source, windows_);
      turn_into_shares(own);
      for (std::size_t i = 0; i < own.size(); ++i) shares[i] += std::log(own[i]);
    }
    for (std::size_t i = 0; i < shares.size(); ++i)
      shares[i] = windows_.points[i].is_sparse ? kNotAvailable : -shares[i];
    turn_into_shares(shares);
    statistics_.emplace_back(name, std::move(shares));
  }

  void add_candidates(const std::string& population,
                      std::vector<CandidateRegion>& candidates) const {
    Values scores(windows_.points.size());
    for (const auto& statistic : statistics_) {
      for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!std::isnan(statistic.second[i])) scores[i] -= std::log10(statistic.second[i]);
      }
    }
    // In a short input, either share could be less than the windows that one sweep covers.
    const double few = std::min(3 * windows_at_a_base() / static_cast<double>(scores.size()), 0.1);
    const double least = tracks::least_of_top(scores, std::max(kTopWindows, few));
    const auto is_extreme = [limit = std::max(kAgreeingShare, few)](double share) {
      return share <= limit;
    };
    for (std::size_t first = 0; first < scores.size(); ++first) {
      if (scores[first] < least || scores[first] == 0) continue;
      const tracks::Point& start = windows_.points[first];
      CandidateRegion region{population, windows_.contigs[start.contig], start.span};
      std::size_t last = first;
      for (std::size_t i = first; i < scores.size() && windows_.points[i].contig == start.contig &&
                                  windows_.points[i].span.first - region.span.last - 1 <= kJoinBp;
           ++i) {
        if (scores[i] < least) continue;
        region.span.last = windows_.points[last = i].span.last;
        region.score = std::max(region.score, scores[i]);
      }
      for (const auto& [name, shares] : statistics_) {
        if (std::ranges::any_of(std::span(shares).subspan(first, last - first + 1), is_extreme))
          region.agreeing.push_back(name);
      }
      if (region.agreeing.size() >= 2) candidates.push_back(std::move(region));
      first = last;
    }
  }

 private:
  /// It is above 1 if the windows overlap.
  [[nodiscard]] double windows_at_a_base() const {
    const std::vector<tracks::Point>& points = windows_.points;
    return static_cast<double>(std::ranges::count_if(points, [&points](const tracks::Point& one) {
      return one.contig == points.front().contig && one.span.first <= points.front().span.last;
    }));
  }

  const Track& windows_;
  std::vector<std::pair<std::string, Values>> statistics_;
};

/// Reads the columns that the ranking uses, with one pass over each table.
class StudyTracks {
 public:
  StudyTracks(const StudyResults& results, const std::vector<std::string>& populations,
              ThreadPool& pool) {
    OrderedTasks<std::unique_ptr<Tracks>> reading(pool, ThreadPool::Priority::urgent);
    std::vector<std::string> of_scan;
    const TableFile scan(results.tables.at("scan"));
    for (const std::string& column : scan.columns()) {
      const std::string statistic(statistic_of(column));
      for (const char* used : {"pi", "tajima_d", "fay_wu_h", "pbs", "fst"}) {
        if (statistic == used) of_scan.push_back(column);
      }
    }
    reading.push([&results, of_scan] { return read(results.tables.at("scan"), of_scan); });
    for (const auto& [part, statistic] :
         {std::pair{"sweep", "clr"}, {"ihs", "share"}, {"garud", "h12"}}) {
      if (!results.has(part)) continue;
      reading.push([&populations, path = results.tables.at(part), name = statistic] {
        std::vector<std::string> columns;
        for (const std::string& population : populations_with_rows(path, populations))
          columns.push_back(column_name(name, population));
        return read(path, columns);
      });
    }
    while (!reading.empty()) {
      const Tracks* const table = tables_.emplace_back(reading.pop()).get();
      for (std::size_t i = 0; table != nullptr && i < table->names.size(); ++i)
        by_name_[table->names[i]] = &table->all[i];
    }
  }

  /// Returns the track of that name, or none.
  [[nodiscard]] std::vector<const Track*> find(const std::string& name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? std::vector<const Track*>() : std::vector{found->second};
  }

 private:
  static std::vector<std::string> populations_with_rows(const std::string& path,
                                                        std::vector<std::string> populations) {
    TableFile table(path);
    auto column = table.find_column("pop");
    if (!column) column = table.find_column("population");
    std::set<std::string, std::less<>> present;
    while (column && table.next_row()) {
      if (!present.contains(table.cell(*column))) present.emplace(table.cell(*column));
    }
    std::erase_if(populations, [&](const std::string& name) {
      return !name.empty() && !present.contains(name) && !table.find_column("h12." + name);
    });
    return populations;
  }

  static std::unique_ptr<Tracks> read(const std::string& path,
                                      const std::vector<std::string>& columns) {
    return columns.empty() ? nullptr : std::make_unique<Tracks>(path, columns);
  }

  std::vector<std::unique_ptr<Tracks>> tables_;
  std::map<std::string, const Track*> by_name_;
};

/// The statistics that rank a population's windows, by name. Fst has a track for each pair.
using Sources = std::vector<std::pair<std::string, std::vector<const Track*>>>;

/// The first is pi, whose windows are those of the scan. Without that there are none.
Sources sources_of(const std::string& population, const std::vector<std::string>& populations,
                   const StudyTracks& all) {
  const auto own = [&](std::string_view statistic) {
    return all.find(column_name(statistic, population));
  };
  Sources sources;
  if (own("pi").empty()) return sources;
  for (const char* statistic : {"pi", "tajima_d", "fay_wu_h", "clr", "h12", "pbs"})
    sources.emplace_back(statistic, own(statistic));
  sources.emplace_back("ihs", own("share"));
  if (!own("pbs").empty()) return sources;
  std::vector<const Track*>& pairs = sources.emplace_back("fst", 0).second;
  for (const std::string& other : populations) {
    const auto [first, second] = std::minmax(population, other);
    for (const Track* track : all.find(fmt::format("fst.{}.{}", first, second)))
      pairs.push_back(track);
  }
  return sources;
}

Table close_up_of(const CandidateRegion& region, const Sources& sources) {
  const std::int64_t margin = std::max<std::int64_t>(300'000, region.span.length());
  const Interval around{region.span.first - margin, region.span.last + margin};
  const Track& all = *sources.front().second.front();
  Track windows{"", all.contigs, {}};
  std::ranges::copy_if(all.points, std::back_inserter(windows.points), [&](const auto& point) {
    return point.span.overlap(around).length() > 0 && all.contigs[point.contig] == region.contig;
  });
  std::vector<TableField> fields{text_field("chrom"), integer_field("start"), integer_field("end")};
  std::vector<Values> columns;
  for (const auto& [statistic, of_statistic] : sources) {
    for (const Track* track : of_statistic) {
      Values values = on_windows(*track, windows);
      if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;
      // This gives them their own sign again.
      for (double& value : values)
        value = tracks::extremity(value, tracks::usual_extreme(track->name));
      columns.push_back(std::move(values));
      fields.push_back(
          real_field(statistic == "fst" ? track->name : std::string(statistic_of(track->name))));
    }
  }
  TableBuilder rows(make_schema(std::move(fields)));
  for (std::size_t i = 0; i < windows.points.size(); ++i) {
    const tracks::Point& window = windows.points[i];
    rows.text(region.contig).integer(window.span.first).integer(window.span.last);
    for (const Values& column : columns) rows.real(window.is_sparse ? kNotAvailable : column[i]);
    rows.end_row();
  }
  return rows.take();
}

}  // namespace

std::vector<CandidateRegion> rank_candidates(const StudyResults& results, ThreadPool& pool,
                                             const Notices& notices) {
  const std::vector<std::string> populations = results.ingroup();
  const StudyTracks all(results, populations, pool);
  std::vector<CandidateRegion> candidates;
  std::atomic<std::size_t> ranked = 0;
  const auto candidates_of = [&](std::size_t population) {
    std::vector<CandidateRegion> found;
    const Sources sources = sources_of(populations[population], populations, all);
    if (sources.empty()) return found;
    const Track& pi = *sources.front().second.front();
    ranked = pi.points.size();
    Evidence evidence(pi);
    for (const auto& [statistic, of_statistic] : sources) evidence.add(statistic, of_statistic);
    evidence.add_candidates(populations[population], found);
    return found;
  };
  map_in_order(pool, populations.size(), candidates_of, [&](std::vector<CandidateRegion> found) {
    std::move(found.begin(), found.end(), std::back_inserter(candidates));
  });
  const std::size_t windows = ranked;
  constexpr std::size_t kEnoughWindows = 100;
  if (windows < kEnoughWindows) {
    notices.say(windows == 0
                    ? "The candidates need pi among the statistics of the scan."
                    : fmt::format("There are only {} windows to rank, so the candidates say "
                                  "little. Give more of the genome, or a smaller --window.",
                                  windows));
  }
  std::stable_sort(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
    return std::pair(a.agreeing.size(), a.score) > std::pair(b.agreeing.size(), b.score);
  });
  for (CandidateRegion& one : std::span(candidates).first(std::min(candidates.size(), kMostListed)))
    one.close_up = close_up_of(one, sources_of(one.population, populations, all));
  if (results.genes.empty()) return candidates;
  tracks::GeneIndex genes(results.genes);
  for (CandidateRegion& one : candidates) one.genes = genes.overlapping(one.contig, one.span);
  genes.explain(notices);
  return candidates;
}

Table table_of(const std::vector<CandidateRegion>& candidates, bool has_genes) {
  std::vector<TableField> fields{text_field("chrom"),       integer_field("start"),
                                 integer_field("end"),      text_field("population"),
                                 integer_field("agreeing"), real_field("score"),
                                 text_field("statistics")};
  if (has_genes) fields.push_back(text_field("genes"));
  TableBuilder rows(make_schema(std::move(fields)));
  for (const CandidateRegion& one : candidates) {
    rows.text(one.contig).integer(one.span.first).integer(one.span.last);
    rows.text(shown_name(one.population)).integer(one.agreeing.size()).real(one.score);
    rows.text(fmt::to_string(fmt::join(one.agreeing, ",")));
    if (has_genes) rows.text(one.genes);
    rows.end_row();
  }
  return rows.take();
}

}  // namespace windrow::report
