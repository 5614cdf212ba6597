#include "analyses/mk/mk_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/not_available.hpp"

namespace windrow {
namespace {

double quotient(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : kNotAvailable;
}

/// A table as reals, with its margins.
struct Cells {
  explicit Cells(const MkCounts& counts)
      : dn(static_cast<double>(counts.dn)),
        ds(static_cast<double>(counts.ds)),
        pn(static_cast<double>(counts.pn)),
        ps(static_cast<double>(counts.ps)) {}

  double dn, ds, pn, ps;
  double fixed = dn + ds;
  double polymorphic = pn + ps;
  double nonsynonymous = dn + pn;
  double synonymous = ds + ps;
  double total = fixed + polymorphic;
};

/// The probabilities of the tables with these margins, by ascending Dn from its least value and in
/// proportion to the likeliest. Ratios need no gamma function, whose last bits vary by platform.
/// `hypergeometric` would not do, because it cuts off the far tails and so turns a tiny p into 0.
std::vector<double> table_weights(const Cells& cells, double least) {
  const double most = std::min(cells.fixed, cells.nonsynonymous);
  const double mode = std::floor((cells.fixed + 1) * (cells.nonsynonymous + 1) / (cells.total + 2));
  const auto growth = [&](std::size_t index) {
    const double dn = least + static_cast<double>(index);
    return (cells.fixed - dn) * (cells.nonsynonymous - dn) /
           ((dn + 1) * (cells.synonymous - cells.fixed + dn + 1));
  };
  std::vector<double> weights(static_cast<std::size_t>(most - least) + 1, 1);
  const auto peak = static_cast<std::size_t>(std::clamp(mode, least, most) - least);
  for (std::size_t i = peak + 1; i < weights.size(); ++i)
    weights[i] = weights[i - 1] * growth(i - 1);
  for (std::size_t i = peak; i > 0; --i) weights[i - 1] = weights[i] / growth(i - 1);
  return weights;
}

/// With a continuity correction, since counts are often small.
double mantel_haenszel_p(std::span<const MkCounts> genes) {
  double excess = 0;
  double variance = 0;
  for (const MkCounts& gene : genes) {
    const Cells cells(gene);
    if (cells.total < 2) continue;
    excess += cells.dn - cells.fixed * cells.nonsynonymous / cells.total;
    variance += cells.fixed * cells.polymorphic * cells.nonsynonymous * cells.synonymous /
                (cells.total * cells.total * (cells.total - 1));
  }
  return std::erfc(quotient(std::max(0.0, std::abs(excess) - 0.5), std::sqrt(2 * variance)));
}

/// What one gene adds to the numerator and the denominator of NI_TG.
struct IndexTerms {
  double above = 0;
  double below = 0;
};

/// The standard error of log NI_TG, from leaving out each gene in turn.
double jackknife_error(std::span<const IndexTerms> genes, IndexTerms sum) {
  // With few genes the normal interval would be far too narrow.
  constexpr std::size_t kFewestGenes = 10;
  if (genes.size() < kFewestGenes) return kNotAvailable;
  std::vector<double> logs;
  logs.reserve(genes.size());
  for (const IndexTerms& gene : genes) {
    logs.push_back(std::log(quotient(sum.above - gene.above, sum.below - gene.below)));
  }
  const auto count = static_cast<double>(logs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  return std::sqrt(squares * (count - 1) / count);
}

}  // namespace

double MkCounts::neutrality_index() const {
  const Cells cells(*this);
  return quotient(cells.pn * cells.ds, cells.ps * cells.dn);
}

double MkCounts::direction_of_selection() const {
  const Cells cells(*this);
  return quotient(cells.dn, cells.fixed) - quotient(cells.pn, cells.polymorphic);
}

double MkCounts::p_value() const {
  const Cells cells(*this);
  const double least = std::max(0.0, cells.fixed - cells.synonymous);
  const std::vector<double> weights = table_weights(cells, least);
  // Tables that are as probable as this one may differ from it by rounding.
  const double limit = weights[static_cast<std::size_t>(cells.dn - least)] * (1 + 1e-10);
  double extreme = 0;
  double all = 0;
  for (const double weight : weights) {
    all += weight;
    if (weight <= limit) extreme += weight;
  }
  return extreme / all;
}

MkCounts& MkCounts::operator+=(const MkCounts& other) {
  dn += other.dn;
  ds += other.ds;
  pn += other.pn;
  ps += other.ps;
  return *this;
}

namespace coding {

MkPooled pool_genes(std::span<const MkCounts> genes) {
  MkPooled pooled;
  pooled.genes = genes.size();
  std::vector<IndexTerms> informative;
  IndexTerms sum;
  for (const MkCounts& gene : genes) {
    pooled.counts += gene;
    const Cells cells(gene);
    if (cells.ds * cells.pn + cells.ps * cells.dn == 0) continue;
    informative.push_back(
        {cells.ds * cells.pn / cells.synonymous, cells.ps * cells.dn / cells.synonymous});
    sum.above += informative.back().above;
    sum.below += informative.back().below;
  }
  constexpr double kNormalQuantile = 1.959963984540054;
  const double factor = std::exp(kNormalQuantile * jackknife_error(informative, sum));
  pooled.neutrality_index = quotient(sum.above, sum.below);
  pooled.alpha_low = 1 - pooled.neutrality_index * factor;
  pooled.alpha_high = 1 - pooled.neutrality_index / factor;
  pooled.p_value = mantel_haenszel_p(genes);
  return pooled;
}

}  // namespace coding
}  // namespace windrow
