#include "analyses/pca/gram_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "analyses/pca/vectors.hpp"
#include "core/fixed_point.hpp"

namespace windrow::components {
namespace {

constexpr double kWeightUnit = 0x1p-24;
/// A weight's low bits go to matrix 0 and the others to matrix 1, so that neither can overflow.
constexpr unsigned kLowWeightBits = 3 * matrix::kDigitBits;
constexpr std::size_t kTaskRows = 64;

/// Returns the terms of SNPs that have these mean doses. A mean of 0 stands for no SNP.
std::vector<matrix::SampleTerm> gram_terms(std::span<const double> means, bool has_missing) {
  using enum matrix::Operand;
  std::vector<matrix::SampleTerm> terms;
  const auto add = [&](matrix::Operand left, matrix::Operand right) {
    matrix::SampleTerm low{left, right, 0};
    matrix::SampleTerm high{left, right, 1};
    for (const double mean : means) {
      const double factor = (left == missing ? mean : 1) * (right == missing ? mean : 1);
      const auto weight = static_cast<std::uint64_t>(
          mean == 0 ? 0 : std::llround(factor / (mean * (1 - mean / 2)) / kWeightUnit));
      low.weights.push_back(weight % (1U << kLowWeightBits));
      high.weights.push_back(static_cast<std::uint32_t>(weight >> kLowWeightBits));
    }
    terms.push_back(std::move(low));
    terms.push_back(std::move(high));
  };
  add(dose, dose);
  if (!has_missing) return terms;
  add(dose, missing);
  add(missing, dose);
  add(missing, missing);
  return terms;
}

}  // namespace

GramMatrix::Addition GramMatrix::prepare(const SnpBatch& batch,
                                         std::span<const std::uint32_t> snps) const {
  std::vector<double> means;
  bool has_missing = false;
  for (const std::uint32_t snp : snps) {
    const DoseSum& sum = batch.rows.snps[snp].sum;
    means.push_back(2 * sum.frequency());
    has_missing |= sum.called < samples_;
  }
  return products_.prepare(
      matrix::keep_codes_on_gpu(*batch.device(), batch.sites.rows_of_snps(snps)),
      gram_terms(means, has_missing));
}

GramMatrix::Addition GramMatrix::prepare(GpuContext& gpu, const DoseMatrix& block) const {
  std::vector<double> means;
  means.reserve(block.rows());
  for (const DoseMatrix::Row& row : block.by_row) means.push_back(row.mean);
  const matrix::CodeLayout layout{static_cast<std::uint32_t>(block.rows()),
                                  static_cast<std::uint32_t>(words_), 1, block.rows()};
  return products_.prepare(matrix::send_codes_to_gpu(gpu, block.codes, layout),
                           gram_terms(means, block.has_marks));
}

void GramMatrix::add(Addition addition) {
  empty_ = false;
  products_.add(std::move(addition));
}

double GramMatrix::finish() {
  products_.finish();
  const std::size_t tasks = (samples_ + kTaskRows - 1) / kTaskRows;
  // Calls `visit(row, column, sum)` for the cells of a task's rows, from the diagonal on.
  const auto for_each_cell = [this](std::size_t task, auto visit) {
    const std::size_t first = task * kTaskRows;
    const std::vector<std::uint64_t> low = products_.read(0, first, kTaskRows);
    const std::vector<std::uint64_t> high = products_.read(1, first, kTaskRows);
    for (std::size_t row = first; row < std::min(first + kTaskRows, samples_); ++row) {
      for (std::size_t column = row; column < samples_; ++column) {
        const std::size_t cell = (row - first) * products_.side() + column;
        visit(row, column, (Sum{high[cell]} << kLowWeightBits) + low[cell]);
      }
    }
  };

  // The matrix is read twice, since its exact sums would take twice the memory of the reals.
  std::vector<Sum> of_row(samples_);
  const auto sum_rows = [&](std::size_t task) {
    std::vector<Sum> part(samples_);
    for_each_cell(task, [&](std::size_t row, std::size_t column, Sum sum) {
      part[row] += sum;
      if (column != row) part[column] += sum;
    });
    return part;
  };
  map_in_order(pool_, tasks, sum_rows, [&](const std::vector<Sum>& part) {
    for (std::size_t row = 0; row < samples_; ++row) of_row[row] += part[row];
  });
  const Sum of_all = std::accumulate(of_row.begin(), of_row.end(), Sum{0});

  cells_.resize(samples_ * samples_);
  const double unit = kWeightUnit / static_cast<double>(cells_.size());
  for_each_on(pool_, tasks, [&](std::size_t task) {
    for_each_cell(task, [&](std::size_t row, std::size_t column, Sum sum) {
      const Sum centred = (sum * samples_ - of_row[row] - of_row[column]) * samples_ + of_all;
      cells_[row * samples_ + column] = cells_[column * samples_ + row] =
          integer_value(centred) * unit;
    });
  });
  double trace = 0;
  for (std::size_t row = 0; row < samples_; ++row) trace += cells_[row * samples_ + row];
  return trace;
}

void GramMatrix::multiply(std::span<const double> in, std::span<double> out) const {
  for_each_on(pool_, (samples_ + kTaskRows - 1) / kTaskRows, [&](std::size_t task) {
    for (std::size_t row = task * kTaskRows; row < std::min((task + 1) * kTaskRows, samples_);
         ++row) {
      std::array<double, kVectors> sums{};
      for (std::size_t column = 0; column < samples_; ++column)
        add_multiple(&in[column * kVectors], cells_[row * samples_ + column], sums.data());
      add_multiple(sums.data(), 1, &out[row * kVectors]);
    }
  });
}

}  // namespace windrow::components
