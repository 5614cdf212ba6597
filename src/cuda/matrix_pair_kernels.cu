// The products of SNPs with SNPs, and what `ld` makes of them.

#include <algorithm>
#include <vector>

#include "analyses/ld/decay_bins.hpp"
#include "cuda/device_rows.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"

namespace windrow {
namespace {

using linkage::DecayBin;
using matrix::kStepWords;
using matrix::kTileRows;
using matrix::PairTiles;
using matrix::TilePair;

/// The products of so many tiles fill 64 MB.
constexpr std::size_t kMostTileProducts = 4096;

__global__ void __launch_bounds__(kBlockThreads)
    pair_codes_kernel(const __grid_constant__ PairTiles tiles, std::size_t total) {
  const std::uint32_t words = tiles.steps() * kStepWords;
  for (std::size_t i = thread_number(); i < total; i += thread_count())
    tiles.write_codes(i / words, i % words);
}

__global__ void __launch_bounds__(2 * kLanes)
    pair_products_kernel(const __grid_constant__ PairTiles tiles, const TilePair* pairs,
                         unsigned count, std::uint32_t* cells) {
  const unsigned products = tiles.products();
  for (unsigned i = warp_number(); i < count * products; i += warp_count()) {
    tiles.multiply(DeviceWarp(), pairs[i / products], i % products,
                   cells + i / products * products * PairTiles::kCells);
  }
}

/// Some pairs of tiles whose products have been queued.
struct TileProducts {
  PairTiles tiles;
  const TilePair* pairs;
  std::size_t first;  ///< The number of the first among all pairs of tiles.
  unsigned count;
  const std::uint32_t* cells;
  const std::uint32_t* ends;

  /// Calls `visit(i, right tile, cells, row)` for each SNP on the left of each pair, on a thread
  /// each. `row` counts those SNPs over all pairs of tiles.
  template <class Visit>
  __device__ void for_each_row(Visit visit) const {
    for (unsigned row = thread_number(); row < count * kTileRows; row += thread_count()) {
      const TilePair pair = pairs[row / kTileRows];
      const std::uint32_t i = pair.left * kTileRows + row % kTileRows;
      if (i >= tiles.snps.count) continue;
      visit(i, pair.right, cells + row / kTileRows * tiles.products() * PairTiles::kCells,
            first * kTileRows + row);
    }
  }
};

/// Queues the products of a list's pairs of tiles, as many at a time as fit in `cells`, and calls
/// `use` with each such part.
template <class Use>
void multiply_pairs(RowsTask& task, const matrix::PairList& list, std::uint32_t* cells, Use use) {
  GpuWorkspace& workspace = task.workspace;
  PairTiles tiles{task.snps_at(list.rows), list.first_word, list.samples, list.phased,
                  list.has_marks};
  const std::size_t words =
      matrix::CodeTiles::size((list.rows.size() + kTileRows - 1) / kTileRows, tiles.steps());
  for (unsigned kind = 0; kind < tiles.kinds(); ++kind)
    tiles.operands[kind] = {workspace.allocate<std::uint32_t>(words), tiles.steps()};
  tiles.totals = workspace.allocate_zeros<PairTiles::Totals>(list.rows.size());
  launch<pair_codes_kernel>(workspace.stream(), {words, kBlockThreads}, tiles, words);

  const std::vector<TilePair> pairs = matrix::tile_pairs_of(list);
  const TilePair* const uploaded = workspace.upload(pairs);
  const std::uint32_t* const ends = workspace.upload(list.ends);
  const std::size_t most = kMostTileProducts / tiles.products();
  for (std::size_t first = 0; first < pairs.size(); first += most) {
    const auto count = static_cast<unsigned>(std::min(most, pairs.size() - first));
    launch<pair_products_kernel>(workspace.stream(),
                                 {std::size_t{count} * tiles.products() * kLanes, 2 * kLanes},
                                 tiles, uploaded + first, count, cells);
    use(TileProducts{tiles, uploaded + first, first, count, cells, ends});
  }
}

__global__ void __launch_bounds__(kTileRows)
    links_kernel(const __grid_constant__ TileProducts products, double max_r2,
                 std::uint64_t* links) {
  products.for_each_row(
      [&](std::uint32_t i, std::uint32_t right, const std::uint32_t* cells, std::size_t row) {
        links[row] = products.tiles.links_of(i, right, products.ends[i], cells, max_r2);
      });
}

/// There are several `copies` of the bins, so that few threads add to the same one.
__global__ void __launch_bounds__(kTileRows)
    decay_kernel(const __grid_constant__ TileProducts products, const linkage::DecaySnp* snps,
                 std::uint32_t bin_bp, DecayBin* bins, std::size_t stride, unsigned copies) {
  products.for_each_row(
      [&](std::uint32_t i, std::uint32_t right, const std::uint32_t* cells, std::size_t /*row*/) {
        linkage::add_pairs_to_bins(products.tiles, cells, snps, i, right, products.ends[i], bin_bp,
                                   bins + thread_number() % copies * stride);
      });
}

/// Adds all copies to the first.
__global__ void __launch_bounds__(kBlockThreads)
    join_bins_kernel(DecayBin* bins, std::size_t stride, unsigned copies) {
  for (std::size_t bin = thread_number(); bin < stride; bin += thread_count()) {
    DecayBin sum;
    for (unsigned copy = 0; copy < copies; ++copy) {
      sum.r2 += bins[copy * stride + bin].r2;
      sum.pairs += bins[copy * stride + bin].pairs;
    }
    bins[bin] = sum;
  }
}

}  // namespace

void matrix::link_on_gpu(const DeviceRows& device, const PairList& list, double max_r2,
                         Links& links) {
  RowsTask task(device, StreamLease::Length::lengthy);
  GpuWorkspace& workspace = task.workspace;
  auto* const bits = workspace.allocate_zeros<std::uint64_t>(links.words());
  multiply_pairs(task, list,
                 workspace.allocate<std::uint32_t>(kMostTileProducts * PairTiles::kCells),
                 [&](const TileProducts& products) {
                   launch<links_kernel>(workspace.stream(), {products.count * kTileRows, kTileRows},
                                        products, max_r2, bits);
                 });
  workspace.download(links.bits, bits, links.words());
  task.stream.finish();
}

std::vector<DecayBin> linkage::sum_decay_on_gpu(const DeviceRows& device,
                                                std::span<const DecayList> lists,
                                                std::uint32_t bin_bp, std::uint32_t bins) {
  RowsTask task(device, StreamLease::Length::lengthy);
  GpuWorkspace& workspace = task.workspace;
  const std::size_t stride = lists.size() * bins;
  const unsigned copies = std::clamp(16'384U / bins, 1U, 128U);
  auto* const sums = workspace.allocate_zeros<DecayBin>(stride * copies);
  auto* const cells = workspace.allocate<std::uint32_t>(kMostTileProducts * PairTiles::kCells);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const DecaySnp* const snps = workspace.upload(lists[i].snps);
    multiply_pairs(task, lists[i].pairs, cells, [&](const TileProducts& products) {
      launch<decay_kernel>(workspace.stream(), {products.count * kTileRows, kTileRows}, products,
                           snps, bin_bp, sums + i * bins, stride, copies);
    });
  }
  launch<join_bins_kernel>(workspace.stream(), {stride, kBlockThreads}, sums, stride, copies);
  std::vector<DecayBin> found;
  workspace.download(found, sums, stride);
  task.stream.finish();
  return found;
}

}  // namespace windrow
