#pragma once

// Ranks the windows of a study by how many of its statistics point to a sweep. docs/study.md gives
// the rules.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/interval.hpp"
#include "core/notices.hpp"
#include "exec/thread_pool.hpp"
#include "io/table_sink.hpp"
#include "tools/report/study_results.hpp"

namespace windrow::report {

/// This share of the windows, by their scores, make the candidates.
inline constexpr double kTopWindows = 0.01;
/// A statistic agrees with a candidate if it puts one of its windows in this share.
inline constexpr double kAgreeingShare = 0.05;
inline constexpr std::int64_t kJoinBp = 50'000;
/// This many candidates get a close-up.
inline constexpr std::size_t kMostListed = 30;

struct CandidateRegion {
  std::string population;
  std::string contig;
  Interval span;
  double score = 0;                     ///< That of its best window.
  std::vector<std::string> agreeing{};  ///< The statistics for which a window of it is extreme.
  std::string genes{};
  /// The statistics of its population in the windows around it. Only the first have one.
  std::optional<Table> close_up{};
};

/// Returns the candidates of all populations but the outgroup, the best first.
std::vector<CandidateRegion> rank_candidates(const StudyResults& results, ThreadPool& pool,
                                             const Notices& notices);

Table table_of(const std::vector<CandidateRegion>& candidates, bool has_genes);

}  // namespace windrow::report
