#include "analyses/pca/dose_matrix.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "analyses/pca/vectors.hpp"

namespace windrow::components {
namespace {

constexpr std::size_t kCodes = kSamplesPerPlaneWord;

/// Starts on a line of the cache, so that no row of a table lies in more lines than it must.
struct alignas(64) Tables {
  std::array<double, matrix::kTableNumbers> numbers;
};

}  // namespace

DoseMatrix::DoseMatrix(const SnpRows& snps, bool standardises)
    : by_row((snps.size() + kCodes - 1) / kCodes * kCodes),
      codes(snps.words * by_row.size()),
      polyploids(snps.polyploids),
      has_marks(!snps.marks.empty()) {
  for (std::size_t snp = 0; snp < snps.size(); ++snp) {
    const auto copies = snps.copies_of(snp);
    const auto marks = snps.marks_of(snp);
    const DoseSum& sum = snps.snps[snp].sum;
    // Without polyploids, the sum of squared doses is that of the doses, and 2 for each dose of 2.
    double squared_doses = sum.dose;
    for (std::size_t word = 0; word < snps.words; ++word) {
      const std::uint64_t twos = dose_two_in(copies[word]);
      codes[word * rows() + snp] = dose_codes(copies[word], marks.empty() ? 0 : marks[word]);
      if (twos != 0) squared_doses += 2 * std::popcount(twos);
    }
    for (const PolyploidCall& call : snps.polyploids_of(snp))
      squared_doses += call.dose() * (call.dose() - 1);
    const double p = sum.frequency();
    const Row row = by_row[snp] = {2 * p, standardises ? 1 / std::sqrt(2 * p * (1 - p)) : 1};
    squares += (squared_doses - sum.dose * row.mean) * row.scale * row.scale;
  }
}

std::size_t DoseMatrix::bytes() const {
  return codes.size() * sizeof(std::uint64_t) + polyploids.size() * sizeof(PolyploidCall);
}

std::vector<double> DoseMatrix::times(std::span<const double> by_sample,
                                      const matrix::Kernels& kernels) const {
  static constexpr auto kDoses = [] {
    std::array<double, 4 * kCodes> doses{};
    for (std::size_t i = 0; i < doses.size(); ++i)
      doses[i] = i % 4 == 3 ? 0 : static_cast<double>(i % 4);
    return doses;
  }();
  std::vector<double> sums(rows() * kVectors);
  std::vector<double> of_uncalled(has_marks ? sums.size() : 0);
  std::vector<std::uint64_t> uncalled(has_marks ? rows() : 0);
  std::array<double, kVectors> of_all{};
  Tables tables;
  for (std::size_t word = 0; word * rows() < codes.size(); ++word) {
    const double* const samples = &by_sample[word * kCodes * kVectors];
    for (std::size_t i = 0; i < kCodes; ++i) add_multiple(samples + i * kVectors, 1, of_all.data());
    kernels.make_tables(samples, kDoses.data(), tables.numbers.data());
    const auto column = std::span(codes).subspan(word * rows(), rows());
    kernels.add_looked_up(column, tables.numbers.data(), sums.data());
    if (!has_marks) continue;
    std::transform(column.begin(), column.end(), uncalled.begin(), dose_two_in);
    kernels.add_looked_up(uncalled, tables.numbers.data(), of_uncalled.data());
  }
  for (const PolyploidCall& call : polyploids)
    add_multiple(&by_sample[call.slot * kVectors], call.dose() - by_row[call.snp].mean,
                 &sums[call.snp * kVectors]);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Row& row = by_row[i / kVectors];
    const double of_called = of_all[i % kVectors] - (has_marks ? of_uncalled[i] : 0);
    sums[i] = (sums[i] - row.mean * of_called) * row.scale;
  }
  return sums;
}

void DoseMatrix::add_transposed_times(std::span<const double> by_snp, std::span<double> by_sample,
                                      const matrix::Kernels& kernels) const {
  // The sums of this many words of samples stay in the second-level cache.
  constexpr std::size_t kWordsAtOnce = 96;
  const std::size_t words = codes.size() / rows();
  std::array<std::uint64_t, kWordsAtOnce * kCodes> transposed{};
  Tables tables;
  for (std::size_t first_word = 0; first_word < words; first_word += kWordsAtOnce) {
    const std::size_t count = std::min(kWordsAtOnce, words - first_word);
    for (std::size_t first = 0; first < rows(); first += kCodes) {
      std::array<double, 4 * kCodes> entries{};
      for (std::size_t i = 0; i < kCodes; ++i) {
        for (unsigned dose = 0; dose < 3; ++dose)
          entries[4 * i + dose] = (dose - by_row[first + i].mean) * by_row[first + i].scale;
      }
      kernels.make_tables(&by_snp[first * kVectors], entries.data(), tables.numbers.data());
      for (std::size_t word = 0; word < count; ++word) {
        std::copy_n(&codes[(first_word + word) * rows() + first], kCodes,
                    &transposed[word * kCodes]);
        kernels.transpose_codes(&transposed[word * kCodes]);
      }
      kernels.add_looked_up(std::span(transposed).first(count * kCodes), tables.numbers.data(),
                            &by_sample[first_word * kCodes * kVectors]);
    }
  }
  for (const PolyploidCall& call : polyploids) {
    const Row& row = by_row[call.snp];
    add_multiple(&by_snp[call.snp * kVectors], (call.dose() - row.mean) * row.scale,
                 &by_sample[call.slot * kVectors]);
  }
}

}  // namespace windrow::components
