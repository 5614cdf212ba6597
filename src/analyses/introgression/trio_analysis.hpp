#pragma once

#include <optional>
#include <vector>

#include "analyses/introgression/frequencies.hpp"
#include "analyses/introgression/trios.hpp"
#include "engine/counts/count_analysis.hpp"
#include "engine/windows/window_choice.hpp"

namespace windrow::gene_flow {

/// Returns the request's source, with the outgroup among its populations.
CountSource source_with_outgroup(const IntrogressionRequest& request);

/// What the analyses of trios share, over the genome and in windows.
class TrioAnalysis : public CountAnalysis {
 public:
  [[nodiscard]] const CountSummary& summary() const { return summary_; }

 protected:
  TrioAnalysis(Run& run, const IntrogressionRequest& request);

  /// Reads the frequencies of the plan's populations, and returns the outgroup's. It returns
  /// nothing for a site that is dropped.
  std::optional<BaseShares> read_site(BiallelicCounts& all_counts, const Site& site,
                                      Frequencies& frequencies, Drops& drops) const;

  const TrioPlan plan_;
  CountSummary summary_;
  std::vector<std::uint32_t> places_;  ///< Those of the plan's populations among the run's.
  std::uint32_t outgroup_;
};

/// Makes the analysis for a request that has windows.
Summarised<CountSummary> make_window_analysis(Run& run, const IntrogressionRequest& request,
                                              TableSink& table);

}  // namespace windrow::gene_flow
