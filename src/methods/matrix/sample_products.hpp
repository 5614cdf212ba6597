#pragma once

// Sums over SNPs for every pair of samples, which stay on the GPUs until the last SNP is in.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "exec/gpu.hpp"
#include "exec/thread_pool.hpp"
#include "methods/matrix/sample_tiles.hpp"
#include "source/records/device_rows.hpp"

namespace windrow::matrix {

/// The dose codes of some SNPs, in a GPU's memory.
struct DeviceCodes {
  GpuContext* gpu;
  std::shared_ptr<KeptMemory> memory;
  CodeLayout layout;
};

/// What each SNP adds to one of the matrices: an operand of the earlier sample, times an operand of
/// the later one, times the SNP's weight.
struct SampleTerm {
  Operand left;
  Operand right;
  std::size_t matrix;
  std::vector<std::uint32_t> weights{};  ///< One for each SNP, or none if all are 1.
};

/// Returns the number of rows and of columns in a matrix of samples whose SNPs have `words`.
inline std::size_t matrix_side(std::size_t words) {
  constexpr std::size_t kBlockRows = 2 * kTileRows;
  return (words * kSamplesPerPlaneWord + kBlockRows - 1) / kBlockRows * kBlockRows;
}

// cuda/ defines these five, and each may throw GpuError.

/// Keeps the codes of the SNPs in these rows of a batch.
DeviceCodes keep_codes_on_gpu(const DeviceRows& device, const std::vector<std::uint32_t>& rows);
DeviceCodes send_codes_to_gpu(GpuContext& gpu, const std::vector<std::uint64_t>& codes,
                              CodeLayout layout);
std::shared_ptr<KeptMemory> make_matrix_on_gpu(GpuContext& gpu, std::size_t side);
/// Adds each term to the matrix at the same place in `matrices`. Several threads may add at once.
void add_terms_on_gpu(const DeviceCodes& codes, std::span<const SampleTerm> terms,
                      std::span<const KeptMemory* const> matrices);
std::vector<std::uint64_t> read_cells_from_gpu(GpuContext& gpu, const KeptMemory& matrix,
                                               std::size_t first, std::size_t count);

/// Numbered matrices of whole numbers, each with a row and a column for every slot. Only the cells
/// on and above the diagonal mean anything.
class SampleProducts {
 public:
  /// Some SNPs that are ready to be added.
  struct Addition {
    DeviceCodes codes;
    std::vector<SampleTerm> terms;
    std::vector<const KeptMemory*> matrices;  ///< One for each term.
  };

  /// A matrix of more samples would take over a gigabyte of the GPU's memory.
  static bool can_hold(std::size_t samples) { return samples <= 11'520; }

  /// `words` is the length of a SNP's row.
  SampleProducts(std::size_t words, ThreadPool& pool)
      : side_(matrix_side(words)), pool_(pool), adding_(pool, ThreadPool::Priority::urgent) {}

  /// The number of cells in a row.
  [[nodiscard]] std::size_t side() const { return side_; }

  /// Gets the memory that the terms need, and changes no sum. So if it throws GpuError, the CPU can
  /// still take the SNPs. Any worker may call it.
  [[nodiscard]] Addition prepare(DeviceCodes codes, std::vector<SampleTerm> terms) const;

  // The rest are for the calling thread, except for `read`. The sums are lost with a GPU that fails
  // in them, which is an Error.

  void add(Addition addition);
  /// Waits until all additions are done.
  void finish();
  /// Whether any addition has been prepared for that matrix.
  [[nodiscard]] bool has(std::size_t matrix) const;
  /// Returns some rows of a matrix, after `finish`. It is for a worker, which it binds to a GPU.
  [[nodiscard]] std::vector<std::uint64_t> read(std::size_t matrix, std::size_t first_row,
                                                std::size_t rows) const;

 private:
  std::size_t side_;
  ThreadPool& pool_;
  mutable std::mutex mutex_;
  /// Each GPU has its own part of each sum.
  mutable std::map<std::pair<std::size_t, GpuContext*>, std::shared_ptr<KeptMemory>> matrices_;
  OrderedTasks<void> adding_;
};

}  // namespace windrow::matrix
