#include "cate.hpp"

#include <algorithm>
#include <map>

#include "sites.hpp"

namespace windrow::reference {
namespace {

std::vector<Site> cate_sites(const Input& input, std::int64_t first, std::int64_t last) {
  std::vector<const Record*> records;
  for (const Record& record : input.records) {
    if (record.is_site && first <= record.first && record.first <= last) records.push_back(&record);
  }
  std::vector<Site> sites;
  for (const auto& entry : sites_of(records)) sites.push_back(entry.second);
  return sites;
}

/// The called copies among `letters`, by base.
std::map<char, int> count_letters(const std::string& letters) {
  std::map<char, int> counts;
  for (const char letter : letters) ++counts[letter];
  counts.erase('.');
  return counts;
}

Real heterozygosity(const std::string& copies) {
  Real same = 0;
  for (const auto& base : count_letters(copies)) same += Real(base.second) * base.second;
  return 1 - same / (Real(copies.size()) * copies.size());
}

}  // namespace

Values cate_neutrality(const Input& input, std::int64_t first, std::int64_t last) {
  Values row{{"ne", 0}, {"Total_iEi", 0}};
  std::vector<CountedSite> counted;
  for (const Site& site : cate_sites(input, first, last)) {
    Tally tally;
    std::string copies;
    for (const Call& call : site.calls) {
      tally.add(call);
      copies += call;
    }
    const std::map<char, int> counts = count_letters(copies);
    if (counts.size() != 2) continue;
    const auto one = *counts.begin();
    const auto two = *counts.rbegin();
    char ancestor = site.ancestral == '.' ? site.ref : site.ancestral;
    if (!counts.contains(ancestor)) ancestor = one.second > two.second ? one.first : two.first;
    const int derived = ancestor == one.first ? two.second : one.second;
    row["Total_iEi"] += derived;
    if (derived == 1) row["ne"] += 1;
    counted.push_back({true, ancestor, {tally}});
  }
  WindowSites window;
  for (const CountedSite& site : counted) window.sites.push_back(&site);
  const Values values = population_statistics(window, 0);
  row["Pi"] = values.at("pi_sum");
  row["S"] = values.at("segregating");
  row["ns"] = values.at("singletons");
  row["Tajimas_D"] = values.at("tajima_d");
  row["D"] = values.at("fu_li_d");
  row["D_star"] = values.at("fu_li_d_star");
  row["F"] = values.at("fu_li_f");
  row["F_star"] = values.at("fu_li_f_star");
  row["Fay_Wu_Normalized_H"] = values.at("fay_wu_h");
  row["Fay_Wu_Normalized_E"] = values.at("zeng_e");
  return row;
}

Values cate_fst(const Input& input, const std::string& populations, std::int64_t first,
                std::int64_t last) {
  Real sites = 0;
  Real ratios = 0;
  Real between = 0;
  Real total = 0;
  for (const Site& site : cate_sites(input, first, last)) {
    std::map<char, std::string> copies;
    std::string pool;
    for (std::size_t sample = 0; sample < populations.size(); ++sample) {
      if (populations[sample] == '-') continue;
      Call call = site.calls[sample];
      std::erase(call, '.');
      copies[populations[sample]] += call;
      pool += call;
    }
    const auto uncalled = [](const auto& entry) { return entry.second.empty(); };
    if (count_letters(pool).size() != 2 || std::any_of(copies.begin(), copies.end(), uncalled))
      continue;
    const Real ht = heterozygosity(pool);
    Real hs = 0;
    for (const auto& one : copies)
      hs += heterozygosity(one.second) * one.second.size() / pool.size();
    sites += 1;
    ratios += (ht - hs) / ht;
    between += ht - hs;
    total += ht;
  }
  return {{"Total_Fst", ratios},
          {"Total_seg_sites", sites},
          {"Avg_numerator", between / sites},
          {"Avg_denominator", total / sites},
          {"Average_Fst", between / total}};
}

std::vector<std::string> cate_haplotypes(const Input& input, std::int64_t first,
                                         std::int64_t last) {
  std::vector<std::string> haplotypes;
  for (const Record& record : input.records) {
    if (record.first < first || record.first > last) continue;
    std::string copies;
    for (const Call& call : record.calls) copies += call;
    haplotypes.resize(copies.size());
    for (std::size_t i = 0; i < copies.size(); ++i) haplotypes[i] += copies[i];
  }
  return haplotypes;
}

}  // namespace windrow::reference
