#include "simulate/rows.hpp"
#include "windrow/simulate.hpp"

namespace windrow {

std::string to_table(const DrawSummary& summary) {
  simulation::Rows rows("statistic\tvalue\tse\texpected\tlow\thigh");
  const auto drawn = [&](double value) -> simulation::Rows& {
    return summary.whole_numbers ? rows.whole(value) : rows.real(value);
  };
  rows.word("n").whole(summary.count).missing(4).end();
  rows.word("mean").estimate(summary.mean).missing(2).end();
  rows.word("variance").estimate(summary.variance).missing(2).end();
  rows.word("skewness").estimate(summary.skewness).missing(2).end();
  rows.word("excess_kurtosis").estimate(summary.excess_kurtosis).missing(2).end();
  rows.word("min");
  drawn(summary.min).missing(4).end();
  rows.word("max");
  drawn(summary.max).missing(4).end();
  for (const DrawBin& bin : summary.histogram) {
    rows.word("bin").whole(bin.count).missing(2);
    drawn(bin.low);
    drawn(bin.high).end();
  }
  return rows.text;
}

std::string to_table(const BranchingResult& result) {
  simulation::Rows rows(
      "generation\talive\textinction\textinction_se\textinction_expected\tmean_size\tmean_size_se\t"
      "max_size");
  for (std::size_t i = 0; i < result.generations.size(); ++i) {
    const BranchingGeneration& now = result.generations[i];
    rows.whole(i).whole(now.alive).estimate(now.extinction);
    rows.real(now.size.value).real(now.size.standard_error).whole(now.max_size).end();
  }
  return rows.text;
}

std::string to_table(const DriftResult& result) {
  simulation::Rows rows("statistic\tvalue\tse\texpected");
  rows.word("replicates").whole(result.fixed + result.lost + result.unresolved).missing(2).end();
  rows.word("fixed").whole(result.fixed).missing(2).end();
  rows.word("lost").whole(result.lost).missing(2).end();
  rows.word("unresolved").whole(result.unresolved).missing(2).end();
  rows.word("fixation_probability").estimate(result.fixation_probability).end();
  rows.word("fixation_time").estimate(result.fixation_time).end();
  rows.word("loss_time").estimate(result.loss_time).end();
  return rows.text;
}

}  // namespace windrow
