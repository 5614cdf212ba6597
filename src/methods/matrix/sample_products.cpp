#include "methods/matrix/sample_products.hpp"

#include <algorithm>

#include "exec/executor.hpp"

namespace windrow::matrix {

SampleProducts::Addition SampleProducts::prepare(DeviceCodes codes,
                                                 std::vector<SampleTerm> terms) const {
  Addition addition{std::move(codes), std::move(terms), {}};
  const std::lock_guard lock(mutex_);
  for (const SampleTerm& term : addition.terms) {
    const std::pair key{term.matrix, addition.codes.gpu};
    if (!matrices_.contains(key)) matrices_.emplace(key, make_matrix_on_gpu(*key.second, side_));
    addition.matrices.push_back(matrices_.at(key).get());
  }
  return addition;
}

void SampleProducts::add(Addition addition) {
  while (adding_.ready() || adding_.size() >= pool_.size()) adding_.pop();
  adding_.push([own = std::move(addition)] {
    try {
      add_terms_on_gpu(own.codes, own.terms, own.matrices);
    } catch (const GpuError& error) {
      refuse_lost_work(error);
    }
  });
}

void SampleProducts::finish() {
  while (!adding_.empty()) adding_.pop();
}

bool SampleProducts::has(std::size_t matrix) const {
  const std::lock_guard lock(mutex_);
  return std::any_of(matrices_.begin(), matrices_.end(),
                     [matrix](const auto& one) { return one.first.first == matrix; });
}

std::vector<std::uint64_t> SampleProducts::read(std::size_t matrix, std::size_t first_row,
                                                std::size_t rows) const try {
  std::vector<std::uint64_t> cells(rows * side_);
  for (const auto& [key, memory] : matrices_) {
    if (key.first != matrix) continue;
    const std::vector<std::uint64_t> part =
        read_cells_from_gpu(*key.second, *memory, first_row * side_, cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += part[i];
  }
  return cells;
} catch (const GpuError& error) {
  refuse_lost_work(error);
}

}  // namespace windrow::matrix
