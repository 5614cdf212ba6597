#pragma once

// Distribution functions straight from their definitions, which share no code with the samplers.

#include <algorithm>
#include <cmath>
#include <variant>

#include "windrow/simulate.hpp"

namespace windrow::test {

inline double gamma_below(GammaDistribution gamma, double value) {
  const long double x = value / gamma.scale;
  if (x <= 0) return 0;
  const long double shape = gamma.shape;
  long double sum = 0;
  long double term = 1;
  for (int i = 1; term > sum * 1e-17L; ++i) {
    sum += term;
    term *= x / (shape + i);
  }
  return static_cast<double>(sum * std::exp(shape * std::log(x) - x - std::lgamma(shape + 1)));
}

class ExactDistribution {
 public:
  explicit ExactDistribution(const Distribution& distribution) : distribution_(distribution) {
    if (const auto* gamma = std::get_if<GammaDistribution>(&distribution)) {
      mean = gamma->shape * gamma->scale;
      variance = mean * gamma->scale;
    } else if (const auto* counts = std::get_if<NegativeBinomialDistribution>(&distribution)) {
      mean = counts->mean;
      variance = mean + mean * mean / counts->size;
    } else if (const auto* binomial = std::get_if<BinomialDistribution>(&distribution)) {
      mean = static_cast<double>(binomial->trials) * binomial->prob;
      variance = mean * (1 - binomial->prob);
    } else {
      mean = variance = std::get<PoissonDistribution>(distribution).mean;
    }
    next_count_ = std::max(0.0, std::floor(mean - 9 * std::sqrt(variance) - 20));
  }

  /// The chance of a draw below `value`, which must not fall from one call to the next.
  double below(double value) {
    if (const auto* gamma = std::get_if<GammaDistribution>(&distribution_)) {
      return gamma_below(*gamma, value);
    }
    // Here the normal distribution is right to a part in a million.
    if (variance > 1e11) return std::erfc((mean + 0.5 - value) / std::sqrt(2 * variance)) / 2;
    for (; next_count_ < value; ++next_count_) total_ += std::exp(log_chance(next_count_));
    return static_cast<double>(total_);
  }

  double mean = 0;
  double variance = 0;

 private:
  [[nodiscard]] long double log_chance(long double k) const {
    const long double m = mean;
    if (const auto* counts = std::get_if<NegativeBinomialDistribution>(&distribution_)) {
      const long double r = counts->size;
      return std::lgamma(k + r) - std::lgamma(r) - std::lgamma(k + 1) + r * std::log(r / (r + m)) +
             k * std::log(m / (r + m));
    }
    if (const auto* binomial = std::get_if<BinomialDistribution>(&distribution_)) {
      const auto n = static_cast<long double>(binomial->trials);
      if (k > n) return -HUGE_VALL;
      return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
             k * std::log(m / n) + (n - k) * std::log1p(-m / n);
    }
    return k * std::log(m) - m - std::lgamma(k + 1);
  }

  Distribution distribution_;
  double next_count_ = 0;
  long double total_ = 0;
};

}  // namespace windrow::test
