#pragma once

// ZᵀZ as a matrix of its own, which the tensor cores of a GPU sum in whole numbers.
//
// A missing call has the mean dose, and so taking the mean from each SNP's doses is the same as
// centring the rows and columns of the matrix at the end. Each SNP's weights are rounded to 24
// binary places. The rest is exact, so the order of the SNPs does not matter.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analyses/pca/dose_matrix.hpp"
#include "engine/matrix/snp_batch.hpp"
#include "methods/matrix/sample_products.hpp"

namespace windrow::components {

class GramMatrix {
 public:
  using Addition = matrix::SampleProducts::Addition;

  /// The rounding of the weights can give an eigenvalue of up to this share of the largest.
  static constexpr double kRoundingNoise = 1e-7;

  /// `words` is the length of a SNP's row.
  GramMatrix(std::size_t samples, std::size_t words, ThreadPool& pool)
      : samples_(samples), words_(words), pool_(pool), products_(words, pool) {}

  // These two do what SampleProducts::prepare does, for some SNPs of a batch whose bits are on a
  // GPU, or for a block without polyploids.
  [[nodiscard]] Addition prepare(const SnpBatch& batch, std::span<const std::uint32_t> snps) const;
  [[nodiscard]] Addition prepare(GpuContext& gpu, const DoseMatrix& block) const;

  void add(Addition addition);
  [[nodiscard]] bool empty() const { return empty_; }

  /// Fetches and centres the matrix after the last addition, and returns its trace.
  double finish();

  /// Adds the matrix times kVectors vectors to `out`. The vectors lie side by side.
  void multiply(std::span<const double> in, std::span<double> out) const;

 private:
  std::size_t samples_;
  std::size_t words_;
  ThreadPool& pool_;
  matrix::SampleProducts products_;
  bool empty_ = true;
  std::vector<double> cells_;
};

}  // namespace windrow::components
