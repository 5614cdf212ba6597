#include "coalescent.hpp"

#include <cmath>

namespace windrow::reference {

Values simulate_locus(int copies, int sites, const Sizes& sizes, std::mt19937_64& random) {
  const auto uniform = [&] { return (static_cast<double>(random() >> 12) + 0.5) * 0x1p-52; };
  struct Branch {
    int leaves = 1;
    double generations = 0;
  };
  std::vector<Branch> open(copies);
  std::vector<Branch> closed;
  double now = 0;
  double length = 0;
  for (std::size_t epoch = 0; open.size() > 1;) {
    const auto lineages = static_cast<double>(open.size());
    const double pairs = lineages * (lineages - 1) / 2;
    double wait = -std::log(uniform()) * 2 * sizes[epoch].second / pairs;
    // A wait has no memory, so one that crosses a change of size is drawn afresh from there.
    const bool size_changes = epoch + 1 < sizes.size() && now + wait > sizes[epoch + 1].first;
    if (size_changes) wait = sizes[++epoch].first - now;
    now += wait;
    length += wait * lineages;
    for (Branch& branch : open) branch.generations += wait;
    if (size_changes) continue;
    Branch parent{0, 0};
    for (int child = 0; child < 2; ++child) {
      const auto chosen = open.begin() + static_cast<long>(random() % open.size());
      parent.leaves += chosen->leaves;
      closed.push_back(*chosen);
      open.erase(chosen);
    }
    open.push_back(parent);
  }

  std::vector<CountedSite> counted(sites);
  WindowSites window{{}, true, sites};
  for (CountedSite& site : counted) {
    auto branch = closed.begin();
    for (double left = uniform() * length; left > branch->generations && branch + 1 < closed.end();)
      left -= branch++->generations;
    site = {true, 'A', {{.copies = {copies - branch->leaves, branch->leaves, 0, 0}}}};
    window.sites.push_back(&site);
  }
  Values values = population_statistics(window, 0);
  values["tmrca"] = now / (2 * sizes[0].second);
  values["tree_length"] = length / (2 * sizes[0].second);
  return values;
}

}  // namespace windrow::reference
