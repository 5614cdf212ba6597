#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analyses/pca/dose_blocks.hpp"
#include "analyses/pca/gram_matrix.hpp"
#include "core/notices.hpp"
#include "exec/executor.hpp"
#include "exec/thread_pool.hpp"
#include "io/table_sink.hpp"
#include "methods/matrix/linear_algebra.hpp"
#include "windrow/matrix.hpp"

namespace windrow::components {

/// The rows of the table of components. A sample's number is also its slot in the rows of SNPs.
struct SampleLabels {
  std::vector<std::string> names;
  std::vector<std::string> populations;
  std::vector<std::uint8_t> has_calls;
};

/// The tables of a PCA. The last two may be null.
struct PcaTables {
  TableSink* components;
  TableSink* variance;
  TableSink* loadings;
};

/// Collects SNPs, from a pass or from the parts of shards, and finds their principal components.
class Components {
 public:
  /// `words` is the length of a SNP's row.
  Components(std::size_t words, std::size_t memory_bytes, PcaTables tables, ThreadPool& pool);

  /// Adds a SNP, which lies on the contig of that number.
  void add(std::size_t contig, const SnpRows& rows, std::size_t snp);

  /// Lets the GPUs of `executor` sum ZᵀZ, if it fits. The components then differ from the CPU's in
  /// their last digits. It must be called before any SNP is added.
  void allow_gpus(Executor& executor, std::size_t samples);

  /// Does what CommonSnpAnalysis::process_on_gpu does.
  [[nodiscard]] std::function<void()> prepare(const SnpBatch& batch,
                                              std::span<const std::uint32_t> snps);

  /// Finds up to `wanted` components, of at least one SNP, and enters their shares of the variance
  /// in `summary`. Throws Error if the samples do not differ.
  void find(std::size_t samples, std::size_t wanted, const RunOptions& run, MatrixSummary& summary);

  /// Writes the tables, after `find`.
  void write(const SampleLabels& samples, std::span<const std::string> contigs) const;

 private:
  struct Label {
    std::int64_t position;
    std::uint32_t contig;
    Base counted;
  };

  [[nodiscard]] std::size_t slots() const { return open_.words * kSamplesPerPlaneWord; }
  [[nodiscard]] double explained(std::size_t number) const;
  void close_block();
  /// Has the GPUs take the blocks that they can, and lists the others in `cpu_blocks_`.
  void divide_blocks();
  [[nodiscard]] bool has_gram() const { return gram_ && !gram_->empty(); }
  void multiply(std::span<const double> in, std::span<double> out, const RunOptions& run);
  void explain_components(const Notices& notices) const;
  [[nodiscard]] SchemaPtr with_components(std::vector<TableField> fields) const;
  void write_components(const SampleLabels& samples) const;
  void write_variance() const;
  void write_loadings(std::span<const std::string> contigs) const;

  PcaTables tables_;
  ThreadPool& pool_;
  const matrix::Kernels kernels_ = matrix::chosen_kernels();
  std::size_t block_snps_;
  SnpRows open_;  ///< The SNPs of the next block.
  std::uint64_t snps_ = 0;
  std::vector<Label> labels_;
  std::size_t memory_bytes_;
  DoseBlocks blocks_;
  Executor* executor_ = nullptr;
  std::unique_ptr<GramMatrix> gram_;
  std::vector<std::uint32_t> cpu_blocks_;  ///< The numbers of the blocks that are not in `gram_`.
  double squares_ = 0;                     ///< The sum of the squared entries of Z.
  std::size_t components_ = 0;
  matrix::Eigenpairs found_;
  OrderedTasks<DoseMatrix> making_;
};

}  // namespace windrow::components
