#include <algorithm>

#include "scan/windows.hpp"

namespace windrow {
namespace {

class RegionList final : public WindowMaker {
 public:
  explicit RegionList(std::span<const Region> regions) : regions_(regions) {
    for (std::size_t row = 0; row < regions.size(); ++row) {
      const Region& region = regions[row];
      waiting_[region.contig].push_back(
          {row, region.pieces.back().last, region.pieces.front().first});
    }
    for (auto& contig : waiting_) {
      std::vector<Waiting>& list = contig.second;
      std::sort(list.begin(), list.end(), [](const Waiting& one, const Waiting& two) {
        return one.last != two.last ? one.last > two.last : one.row > two.row;
      });
      for (std::size_t i = 1; i < list.size(); ++i) {
        list[i].earliest = std::min(list[i].earliest, list[i - 1].earliest);
      }
    }
  }

  WindowEdges edges(const std::string& /*contig*/, std::span<const Site> /*sites*/) override {
    WindowEdges found;
    for (const Region& region : regions_) {
      std::vector<std::int64_t>& edges = found.listed[region.contig];
      for (const Interval& piece : region.pieces)
        edges.insert(edges.end(), {piece.first - 1, piece.last});
    }
    for (auto& contig : found.listed) std::sort(contig.second.begin(), contig.second.end());
    return found;
  }

  void advance(const Contig& contig, WindowOutput& output) override {
    const auto found = waiting_.find(contig.name);
    if (found == waiting_.end()) return;
    std::vector<Waiting>& list = found->second;
    for (; !list.empty() && (contig.complete || list.back().last <= contig.last_site);
         list.pop_back()) {
      const Region& region = regions_[list.back().row];
      output.emit(contig, region.pieces, region.name, list.back().row);
    }
    if (!list.empty()) output.ledger().forget_before(list.back().earliest - 1);
  }

  void finish(const std::map<std::string, std::int64_t>& indexed, WindowOutput& output) override {
    for (const auto& contig : waiting_) {
      const auto known = indexed.find(contig.first);
      for (const Waiting& waiting : contig.second) {
        const Region& region = regions_[waiting.row];
        if (known != indexed.end()) {
          output.emit({contig.first, known->second, 0, 0, true}, region.pieces, region.name,
                      waiting.row);
        } else {
          // Nothing says that a contig without records was sequenced, so none of it is callable.
          output.table().add({waiting.row,
                              region.contig,
                              {region.pieces.front().first, waiting.last},
                              region.name,
                              0,
                              {}});
        }
      }
    }
  }

 private:
  struct Waiting {
    std::size_t row;
    std::int64_t last;
    std::int64_t earliest;  ///< The first base of this region or of any that ends later.
  };

  std::span<const Region> regions_;
  /// By contig; the region that ends first is at the back.
  std::map<std::string, std::vector<Waiting>> waiting_;
};

}  // namespace

std::unique_ptr<WindowMaker> make_region_windows(std::span<const Region> regions) {
  return std::make_unique<RegionList>(regions);
}

}  // namespace windrow
