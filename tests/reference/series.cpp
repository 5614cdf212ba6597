#include "reference/series.hpp"

#include <algorithm>
#include <cmath>

namespace windrow::reference {
namespace {

/// Neumaier's summation: over millions of values, long double alone is no better than double.
class CarefulSum {
 public:
  void add(long double value) {
    const long double next = sum_ + value;
    lost_ += fabsl(sum_) >= fabsl(value) ? (sum_ - next) + value : (value - next) + sum_;
    sum_ = next;
  }
  [[nodiscard]] long double total() const { return std::isfinite(sum_) ? sum_ + lost_ : sum_; }

 private:
  long double sum_ = 0;
  long double lost_ = 0;
};

}  // namespace

long double window_sum(const Series& values, std::size_t position, std::size_t width, bool center) {
  const std::size_t before = center ? width / 2 : width - 1;
  if (before > position || width > values.size() - (position - before)) return NAN;
  return block_result(values, position - before, position - before + width, series::Reduction::sum);
}

Series exponential_average(const Series& values, std::size_t period) {
  const long double k = 2 / (period + 1.0L);
  Series averages = values;
  for (std::size_t i = 1; i < values.size() && period > 1; ++i) {
    averages[i] = k * values[i] + (1 - k) * averages[i - 1];
  }
  return averages;
}

Series cumulative_sum(const Series& values, bool exclusive) {
  Series sums;
  CarefulSum sum;
  for (const long double value : values) {
    if (exclusive) sums.push_back(sum.total());
    sum.add(value);
    if (!exclusive) sums.push_back(sum.total());
  }
  return sums;
}

long double block_result(const Series& values, std::size_t begin, std::size_t end,
                         series::Reduction reduction) {
  if (begin == end) return reduction == series::Reduction::sum ? 0 : NAN;
  CarefulSum sum;
  long double least = INFINITY;
  long double most = -INFINITY;
  for (std::size_t i = begin; i < end; ++i) {
    const long double value = values[i];
    if (std::isnan(value)) return NAN;
    sum.add(value);
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (reduction == series::Reduction::min) return least;
  if (reduction == series::Reduction::max) return most;
  return sum.total() / (reduction == series::Reduction::mean ? end - begin : 1);
}

Ranks ranks_of(const Series& values, series::Ranking ranking) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return ranking.lowest_first ? values[a] < values[b] : values[a] > values[b];
  });
  const std::size_t best = ranking.best == 0 ? order.size() : std::min(ranking.best, order.size());
  long double total = 0;
  for (std::size_t n = 1; n <= best; ++n) total += n;

  Ranks ranks{std::vector<std::uint64_t>(values.size()), Series(values.size(), NAN),
              Series(values.size(), NAN)};
  long double so_far = 0;
  for (std::size_t n = 1; n <= order.size(); ++n) {
    const long double share = n <= best ? best - n + 1 : 0;
    so_far += share;
    ranks.rank[order[n - 1]] = n;
    ranks.weight[order[n - 1]] = share / total;
    ranks.cumulative[order[n - 1]] = so_far / total;
  }
  return ranks;
}

}  // namespace windrow::reference
