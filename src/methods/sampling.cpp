#include "methods/sampling.hpp"

#include <algorithm>
#include <numeric>

namespace windrow {
namespace {

/// Builds a distribution outwards from its mode. `rise(k)` is the chance of k + 1 over that of k.
template <class Rise>
Band band_around(std::uint32_t mode, std::uint32_t least, std::uint32_t most, Rise rise) {
  // Smaller chances bear on no result, and would soon be too small for fast arithmetic.
  constexpr double kNegligible = 1e-130;
  Band band{mode, {1}};
  std::vector<double>& chances = band.chances;
  for (; band.first > least && chances.back() > kNegligible; --band.first)
    chances.push_back(chances.back() / rise(band.first - 1));
  std::reverse(chances.begin(), chances.end());
  for (std::uint32_t k = mode; k < most && chances.back() > kNegligible; ++k)
    chances.push_back(chances.back() * rise(k));
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return band;
}

}  // namespace

Band hypergeometric(std::uint32_t x, std::uint32_t n, std::uint32_t drawn) {
  const std::uint32_t least = drawn > n - x ? drawn - (n - x) : 0;
  const std::uint32_t most = std::min(x, drawn);
  const auto mode = static_cast<std::uint32_t>((drawn + 1.0) * (x + 1.0) / (n + 2.0));
  return band_around(std::clamp(mode, least, most), least, most, [=](double j) {
    return (x - j) * (drawn - j) / ((j + 1) * (j + 1 + (n - x) - drawn));
  });
}

Band binomial(std::uint32_t n, double odds) {
  const auto mode = static_cast<std::uint32_t>((n + 1.0) * odds / (1 + odds));
  return band_around(std::min(mode, n), 0, n, [=](double k) { return odds * (n - k) / (k + 1); });
}

void remove_a_copy(std::span<double> spectrum) {
  const auto n = static_cast<int>(spectrum.size()) - 1;
  const double share = 1.0 / n;
  double* const cells = spectrum.data();
  for (int j = 0; j < n; ++j) cells[j] = cell_without_a_copy(cells, j, n, share);
}

}  // namespace windrow
