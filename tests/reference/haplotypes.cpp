#include "haplotypes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

namespace windrow::reference {
namespace {

double pairs_of(const Haplotypes& haplotypes) {
  const auto count = static_cast<double>(haplotypes.size());
  return count * (count - 1) / 2;
}

/// The area under `curve` on both sides, for as long as `guide` is above the cutoff.
double area_under(const std::vector<double>& curve, const std::vector<double>& guide,
                  const Panel& panel, std::size_t core, const IhhRequest& request,
                  std::set<std::string>& barriers) {
  const bool by_markers = request.score == IhhScore::nsl || request.score == IhhScore::xpnsl;
  const double cutoff = request.cutoff.value_or(by_markers ? 0 : 0.05);
  std::int64_t extension = request.max_extend;
  if (extension == 0) extension = by_markers ? 100 : 1'000'000;
  double area = 0;
  for (const bool right : {false, true}) {
    std::int64_t extended = 0;
    for (std::size_t at = core; guide[at] > cutoff && extended < extension;) {
      if (at == (right ? curve.size() - 1 : 0)) {
        barriers.insert("edge");
        break;
      }
      const std::size_t next = right ? at + 1 : at - 1;
      const std::int64_t bases = std::abs(panel.positions[next] - panel.positions[at]);
      if (bases > request.max_gap_bp) {
        barriers.insert("gap");
        break;
      }
      double width = by_markers ? 1 : static_cast<double>(bases);
      if (!panel.centimorgans.empty()) {
        width = std::abs(panel.centimorgans[next] - panel.centimorgans[at]);
      }
      if (bases > request.gap_scale_bp) {
        width *= static_cast<double>(request.gap_scale_bp) / static_cast<double>(bases);
      }
      area += width * (curve[at] + curve[next]) / 2;
      extended += by_markers ? 1 : bases;
      at = next;
    }
  }
  return area;
}

}  // namespace

Haplotypes carriers(const Haplotypes& haplotypes, std::size_t marker, char allele) {
  Haplotypes found;
  for (const std::string& haplotype : haplotypes) {
    if (haplotype[marker] == allele) found.push_back(haplotype);
  }
  return found;
}

double alt_frequency(const Haplotypes& haplotypes, std::size_t marker) {
  return static_cast<double>(carriers(haplotypes, marker, '1').size()) /
         static_cast<double>(haplotypes.size());
}

bool reaches_maf(const Haplotypes& haplotypes, std::size_t marker, double maf) {
  const double alt = alt_frequency(haplotypes, marker);
  return std::min(alt, 1 - alt) >= maf - 1e-12;
}

Panel without_rare(const Panel& panel, double maf) {
  Panel common{{}, {}, Haplotypes(panel.haplotypes.size())};
  for (std::size_t marker = 0; marker < panel.positions.size(); ++marker) {
    if (!reaches_maf(panel.haplotypes, marker, maf)) continue;
    common.positions.push_back(panel.positions[marker]);
    if (!panel.centimorgans.empty()) common.centimorgans.push_back(panel.centimorgans[marker]);
    for (std::size_t i = 0; i < panel.haplotypes.size(); ++i) {
      common.haplotypes[i] += panel.haplotypes[i][marker];
    }
  }
  return common;
}

std::vector<double> ehh(const Haplotypes& haplotypes, std::size_t core) {
  const std::size_t markers = haplotypes.empty() ? 0 : haplotypes[0].size();
  std::vector<double> shares(markers);
  for (std::size_t i = 0; i < haplotypes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const char* one = haplotypes[i].data();
      const char* two = haplotypes[j].data();
      if (one[core] != two[core]) continue;
      for (std::size_t at = core; at < markers && one[at] == two[at]; ++at) ++shares[at];
      for (std::size_t at = core; at > 0 && one[at - 1] == two[at - 1]; --at) ++shares[at - 1];
    }
  }
  for (double& share : shares) share = haplotypes.size() < 2 ? NAN : share / pairs_of(haplotypes);
  return shares;
}

double homozygosity(const Haplotypes& haplotypes, std::size_t first, std::size_t last) {
  double same = 0;
  for (std::size_t i = 0; i < haplotypes.size(); ++i) {
    const std::string_view own = std::string_view(haplotypes[i]).substr(first, last - first + 1);
    for (std::size_t j = 0; j < i; ++j) {
      if (haplotypes[j].compare(first, own.size(), own) == 0) ++same;
    }
  }
  return haplotypes.size() < 2 ? NAN : same / pairs_of(haplotypes);
}

Ihh ihh(const Panel& panel, std::size_t core, std::size_t query, const IhhRequest& request) {
  const Haplotypes& all = panel.haplotypes;
  const bool across = request.score == IhhScore::xpehh || request.score == IhhScore::xpnsl;
  const auto middle = all.begin() + static_cast<std::ptrdiff_t>(query);
  const Haplotypes ones = across ? Haplotypes(all.begin(), middle) : carriers(all, core, '1');
  const Haplotypes zeros = across ? Haplotypes(middle, all.end()) : carriers(all, core, '0');
  if (ones.size() < 2 || zeros.size() < 2) return {NAN, NAN, "few_carriers"};

  const std::vector<double> pooled = across ? ehh(all, core) : std::vector<double>();
  std::set<std::string> barriers;
  const auto integrate = [&](const Haplotypes& some) {
    const std::vector<double> curve = ehh(some, core);
    return area_under(curve, across ? pooled : curve, panel, core, request, barriers);
  };
  Ihh result{integrate(ones), integrate(zeros)};
  if (barriers.contains("edge") && !request.trunc_ok) return {NAN, NAN, "edge"};
  if (barriers.contains("gap")) return {NAN, NAN, "gap"};
  if (barriers.contains("edge")) result.note = "truncated";
  if (result.ihh1 == 0 || result.ihh0 == 0) result.note = "zero_ihh";
  return result;
}

std::vector<double> garud(const Haplotypes& haplotypes, std::size_t first, std::size_t count) {
  std::vector<double> shares(haplotypes.size() + 2);
  for (const std::string& own : haplotypes) {
    std::size_t twin = 0;
    while (haplotypes[twin].compare(first, count, own, first, count) != 0) ++twin;
    shares[twin] += 1 / static_cast<double>(haplotypes.size());
  }
  std::sort(shares.begin(), shares.end(), std::greater<>());
  const auto pooling = [&shares](std::size_t top) {
    double pooled = 0;
    double rest = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (i < top) pooled += shares[i];
      if (i >= top) rest += shares[i] * shares[i];
    }
    return pooled * pooled + rest;
  };
  return {static_cast<double>(std::find(shares.begin(), shares.end(), 0.0) - shares.begin()),
          pooling(1), pooling(2), pooling(3), 1 - shares[0] * shares[0] / pooling(1)};
}

}  // namespace windrow::reference
