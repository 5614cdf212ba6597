#include "analyses/sweep/search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/not_available.hpp"
#include "core/portable_math.hpp"

namespace windrow::sweeps {

namespace {

/// Returns the logarithm of a distance, in steps of the table.
float place_of(std::int64_t distance) {
  const double per_step = 1 / LogRatios::step();
  return static_cast<float>(
      portable::log(static_cast<double>(std::max<std::int64_t>(distance, 1))) * per_step);
}

/// Those of the distances that most SNPs in reach have.
const std::vector<float>& near_places() {
  static const std::vector<float> places = [] {
    std::vector<float> all(std::size_t{1} << 18);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = place_of(static_cast<std::int64_t>(i));
    return all;
  }();
  return places;
}

}  // namespace

std::size_t AlphaSearch::extend(std::size_t side, double reach) {
  const std::int64_t* const positions = snps_.positions.data();
  const std::int64_t* const middle = positions + right_;
  const auto farthest = static_cast<std::int64_t>(std::ceil(reach)) - 1;
  if (farthest < 1) return 0;
  const auto count = static_cast<std::size_t>(
      side == 0
          ? middle - std::lower_bound(positions, middle, position_ - farthest)
          : std::upper_bound(middle, positions + snps_.positions.size(), position_ + farthest) -
                middle);
  Side& known = sides_.at(side);
  const std::size_t had = known.places.size();
  if (count <= had) return count;
  known.places.resize(count);
  known.firsts.resize(count);
  const std::span<const float> near = near_places();
  for (std::size_t i = had; i < count; ++i) {
    const std::size_t snp = side == 0 ? right_ - 1 - i : right_ + i;
    const std::int64_t distance = std::abs(positions[snp] - position_);
    known.places[i] = distance < std::ssize(near) ? near[distance] : place_of(distance);
    known.firsts[i] = snps_.kinds[snp] * static_cast<std::uint32_t>(LogRatios::kStride);
  }
  return count;
}

double AlphaSearch::sum_at(double log_alpha) {
  const double reach = portable::exp(portable::log(LogRatios::kMost) - log_alpha);
  const auto shift = static_cast<float>(
      std::max(0.0, log_alpha - portable::log(LogRatios::kLeast)) / LogRatios::step());
  const float* const values = ratios_.values();
  // Two sums let the additions overlap.
  std::array<double, 2> sums{};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::size_t count = extend(side, reach);
    const float* const places = sides_[side].places.data();
    const std::uint32_t* const firsts = sides_[side].firsts.data();
    const auto value_of = [&](std::size_t i) {
      const float place = places[i] + shift;
      const auto point = static_cast<std::uint32_t>(static_cast<std::int32_t>(place));
      const float* const around = values + firsts[i] + point;
      return around[0] + (place - static_cast<float>(point)) * (around[1] - around[0]);
    };
    for (std::size_t i = 0; i + 1 < count; i += 2) {
      sums[0] += value_of(i);
      sums[1] += value_of(i + 1);
    }
    if (count % 2 == 1) sums[0] += value_of(count - 1);
  }
  return sums[0] + sums[1];
}

void AlphaSearch::refine(double low, double high, Fit& best) {
  constexpr int kSteps = 10;  // They leave a range of 0.4% of alpha.
  constexpr double kGolden = std::numbers::phi - 1;
  const auto try_at = [&](double log_alpha) {
    const double sum = sum_at(log_alpha);
    if (sum > best.clr) best = {sum, log_alpha};
    return Fit{sum, log_alpha};
  };
  Fit left = try_at(high - kGolden * (high - low));
  Fit right = try_at(low + kGolden * (high - low));
  for (int step = 0; step < kSteps; ++step) {
    if (left.clr > right.clr) {
      high = right.alpha;
      right = std::exchange(left, try_at(high - kGolden * (high - low)));
    } else {
      low = left.alpha;
      left = std::exchange(right, try_at(low + kGolden * (high - low)));
    }
  }
}

Fit AlphaSearch::fit(std::int64_t position) {
  position_ = position;
  right_ = static_cast<std::size_t>(
      std::lower_bound(snps_.positions.begin(), snps_.positions.end(), position) -
      snps_.positions.begin());
  for (Side& side : sides_) {
    side.places.clear();
    side.firsts.clear();
  }
  // A smaller alpha reaches further. Once the sum has fallen this far, it does not come back.
  constexpr double kHopeless = 200;
  constexpr double kTenthOfDecade = std::numbers::ln10 / 10;
  const double least = portable::log(LogRatios::kLeast);
  // Until the end, `alpha` holds a logarithm. At the largest no SNP is in reach.
  std::vector<Fit> tried{{0, portable::log(LogRatios::kMost)}};
  Fit best = tried.front();
  while (tried.back().alpha > least && tried.back().clr > best.clr - kHopeless) {
    const double log_alpha = std::max(tried.back().alpha - kTenthOfDecade, least);
    tried.push_back({sum_at(log_alpha), log_alpha});
    if (tried.back().clr > best.clr) best = tried.back();
  }
  for (std::size_t i = 1; i < tried.size(); ++i) {
    const Fit& next = tried[std::min(i + 1, tried.size() - 1)];
    const bool is_peak = tried[i].clr >= std::max(tried[i - 1].clr, next.clr) &&
                         (tried[i].clr != 0 || next.clr != 0);
    if (is_peak) refine(next.alpha, tried[i - 1].alpha, best);
  }
  return {best.clr, best.clr > 0 ? portable::exp(best.alpha) : kNotAvailable};
}

}  // namespace windrow::sweeps
