// The products of samples with samples: see methods/matrix/sample_products.hpp.

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "cuda/device_rows.cuh"
#include "cuda/launch.cuh"
#include "cuda/stages.cuh"
#include "methods/matrix/sample_products.hpp"

namespace windrow::matrix {
namespace {

/// The SNPs of one launch. More would keep other chunks' kernels waiting, and with fewer the
/// additions to the matrix would take as long as the products.
constexpr std::uint32_t kLaunchSnps = 1 << 15;

__global__ void __launch_bounds__(kBlockThreads) codes_kernel(SnpBits snps, std::uint64_t* codes) {
  for (unsigned snp = warp_number(); snp < snps.count; snp += warp_count()) {
    for (unsigned word = DeviceWarp().lane(); word < snps.words; word += kLanes) {
      codes[std::size_t{snp} * snps.words + word] =
          dose_codes(snps.copies_of(snp)[word], snps.marks_of(snp)[word]);
    }
  }
}

/// Neighbouring threads write the words of one step, and then go on to the next samples.
__global__ void __launch_bounds__(kBlockThreads)
    turn_kernel(const std::uint64_t* codes, CodeLayout layout, std::uint32_t first_snp,
                std::uint32_t steps, std::uint32_t parts,
                std::array<CodeTiles, kOperands> operands) {
  for (unsigned i = thread_number(); i < steps * parts * kStepWords; i += thread_count()) {
    const unsigned word = i / kStepWords / parts * kStepWords + i % kStepWords;
    turn_codes(codes, layout, first_snp, word, i / kStepWords % parts, operands);
  }
}

/// One term, or one digit of a term with weights.
struct Product {
  Operand left;
  Operand right;
  unsigned shift;              ///< The digit's place in its weight, in bits.
  const std::uint8_t* digits;  ///< Of all the SNPs.
  std::uint64_t* matrix;
};

/// The four warps of a block take a square of tiles, and so share their loads in the cache.
template <bool kWeighted>
__global__ void __launch_bounds__(4 * kLanes, 2)
    product_kernel(const Product* products, unsigned count, std::uint32_t side,
                   std::uint32_t first_snp,
                   const __grid_constant__ std::array<CodeTiles, kOperands> operands) {
  const unsigned squares = side / (2 * kTileRows);
  for (unsigned block = blockIdx.x; block < count * squares * squares; block += gridDim.x) {
    const unsigned row = block / count / squares * 2 + threadIdx.x / kLanes / 2;
    const unsigned column = block / count % squares * 2 + threadIdx.x / kLanes % 2;
    if (column < row) continue;
    const Product& product = products[block % count];
    const CodeTiles& left = operands[static_cast<unsigned>(product.left)];
    const CodeTiles& right = operands[static_cast<unsigned>(product.right)];
    std::uint64_t* const corner = product.matrix + (std::size_t{row} * side + column) * kTileRows;
    const unsigned shift = product.shift;
    multiply_tiles<kWeighted>(DeviceWarp(), left.tile(row), right.tile(column), left.steps,
                              kWeighted ? product.digits + first_snp : nullptr,
                              [=](unsigned i, unsigned j, std::uint32_t sum) {
                                add_shared(corner[i * side + j], std::uint64_t{sum} << shift);
                              });
  }
}

std::uint32_t steps_for(std::size_t snps) {
  return static_cast<std::uint32_t>((snps + kStepCodes - 1) / kStepCodes);
}

/// Adds a product for each digit that some weight of the term has.
void add_digits(GpuWorkspace& workspace, const SampleTerm& term, std::uint64_t* matrix,
                std::vector<Product>& products) {
  const std::uint64_t any =
      std::accumulate(term.weights.begin(), term.weights.end(), 0U, std::bit_or<>());
  std::vector<std::uint8_t> digits(std::size_t{steps_for(term.weights.size())} * kStepCodes);
  for (unsigned shift = 0; any >> shift != 0; shift += kDigitBits) {
    for (std::size_t snp = 0; snp < term.weights.size(); ++snp)
      digits[place_of_weight(snp)] = (term.weights[snp] >> shift) % (1U << kDigitBits);
    products.push_back({term.left, term.right, shift, workspace.upload(digits), matrix});
  }
}

}  // namespace

DeviceCodes keep_codes_on_gpu(const DeviceRows& device, const std::vector<std::uint32_t>& rows) {
  RowsTask task(device);
  const SnpBits snps = task.snps_at(rows);
  const DeviceCodes codes{
      &device.gpu(),
      std::make_shared<KeptMemory>(device.gpu(), rows.size() * snps.words * sizeof(std::uint64_t)),
      {snps.count, snps.words, snps.words, 1}};
  launch<codes_kernel>(task.workspace.stream(), {rows.size() * kLanes, kBlockThreads}, snps,
                       reinterpret_cast<std::uint64_t*>(codes.memory->get()));
  task.stream.finish();
  return codes;
}

DeviceCodes send_codes_to_gpu(GpuContext& gpu, const std::vector<std::uint64_t>& codes,
                              CodeLayout layout) {
  const std::size_t bytes = codes.size() * sizeof(std::uint64_t);
  const auto memory = std::make_shared<KeptMemory>(gpu, bytes);
  GpuTask task(gpu);
  task.workspace.copy(memory->get(), task.workspace.upload(codes), bytes);
  task.stream.finish();
  return {&gpu, memory, layout};
}

std::shared_ptr<KeptMemory> make_matrix_on_gpu(GpuContext& gpu, std::size_t side) {
  const std::size_t bytes = side * side * sizeof(std::uint64_t);
  auto matrix = std::make_shared<KeptMemory>(gpu, bytes);
  // The caller may hold a workspace, and so must not wait for another.
  gpu.bind_thread();
  check(cudaMemsetAsync(matrix->get(), 0, bytes, cudaStreamLegacy));
  check(cudaStreamSynchronize(cudaStreamLegacy));
  return matrix;
}

void add_terms_on_gpu(const DeviceCodes& codes, std::span<const SampleTerm> terms,
                      std::span<const KeptMemory* const> matrices) {
  GpuTask task(*codes.gpu);
  GpuWorkspace& workspace = task.workspace;
  const CodeLayout layout = codes.layout;
  const auto side = static_cast<std::uint32_t>(matrix_side(layout.words));
  const std::size_t operand_words =
      CodeTiles::size(side / kTileRows, steps_for(std::min(layout.snps, kLaunchSnps)));
  std::array<CodeTiles, kOperands> operands{};
  std::vector<Product> plain;
  std::vector<Product> weighted;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const Operand operand : {terms[i].left, terms[i].right}) {
      std::uint32_t*& words = operands[static_cast<std::size_t>(operand)].words;
      if (words == nullptr) words = workspace.allocate<std::uint32_t>(operand_words);
    }
    auto* const matrix = reinterpret_cast<std::uint64_t*>(matrices[i]->get());
    if (terms[i].weights.empty())
      plain.push_back({terms[i].left, terms[i].right, 0, nullptr, matrix});
    add_digits(workspace, terms[i], matrix, weighted);
  }
  const Product* const plain_products = workspace.upload(plain);
  const Product* const weighted_products = workspace.upload(weighted);

  const std::size_t tiles = std::size_t{side} * side / kTileRows / kTileRows;
  for (std::uint32_t first = 0; first < layout.snps; first += kLaunchSnps) {
    const std::uint32_t steps = steps_for(std::min(layout.snps - first, kLaunchSnps));
    for (CodeTiles& operand : operands) operand.steps = steps;
    const std::uint32_t parts = side / kCodesInHalfWord;
    launch<turn_kernel>(workspace.stream(),
                        {std::size_t{steps} * parts * kStepWords, kBlockThreads},
                        reinterpret_cast<const std::uint64_t*>(codes.memory->get()), layout, first,
                        steps, parts, operands);
    launch<product_kernel<false>>(workspace.stream(), {plain.size() * tiles * kLanes, 4 * kLanes},
                                  plain_products, static_cast<unsigned>(plain.size()), side, first,
                                  operands);
    launch<product_kernel<true>>(workspace.stream(), {weighted.size() * tiles * kLanes, 4 * kLanes},
                                 weighted_products, static_cast<unsigned>(weighted.size()), side,
                                 first, operands);
  }
  task.stream.finish();
}

std::vector<std::uint64_t> read_cells_from_gpu(GpuContext& gpu, const KeptMemory& matrix,
                                               std::size_t first, std::size_t count) {
  GpuTask task(gpu);
  std::vector<std::uint64_t> cells;
  task.workspace.download(cells, reinterpret_cast<const std::uint64_t*>(matrix.get()) + first,
                          count);
  task.stream.finish();
  return cells;
}

}  // namespace windrow::matrix
