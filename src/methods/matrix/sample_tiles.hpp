#pragma once

// Turns the codes of SNPs into the rows of samples that tile_products.hpp multiplies.

#include <array>
#include <cstddef>
#include <cstdint>

#include "methods/matrix/tile_products.hpp"

namespace windrow::matrix {

/// What a sample's call stands for in a product.
enum class Operand : std::uint8_t {
  dose,             ///< It is 0 if the call is missing.
  dose_or_missing,  ///< It is 1 if the call is missing.
  heterozygous,
  missing,
};
inline constexpr std::size_t kOperands = 4;

/// Says where the words of `dose_codes` of some SNPs lie. Strides are in those 64-bit words.
struct CodeLayout {
  std::uint32_t snps;
  std::uint32_t words;  ///< Of one SNP.
  std::size_t snp_stride;
  std::size_t word_stride;
};

/// Returns 16 dose codes as one of the operands.
WINDROW_HD std::uint32_t as_operand(std::uint32_t codes, Operand operand) {
  const std::uint32_t missing = codes & codes >> 1 & 0x55555555U;
  switch (operand) {
    case Operand::dose:
      return codes ^ 3 * missing;
    case Operand::dose_or_missing:
      return codes ^ 2 * missing;
    case Operand::heterozygous:
      return (codes & 0x55555555U) ^ missing;
    default:
      return missing;
  }
}

/// Has one thread write 32-bit word number `word` of 16 samples' rows, from sample 16 × `part` on,
/// in each of the `operands` that has memory. The rows start at SNP `first_snp`. Beyond the last
/// sample or SNP they get zeros.
WINDROW_HD void turn_codes(const std::uint64_t* codes, const CodeLayout& layout,
                           std::uint32_t first_snp, std::uint32_t word, std::uint32_t part,
                           const std::array<CodeTiles, kOperands>& operands) {
  constexpr unsigned kSide = kCodesInHalfWord;
  std::array<std::uint32_t, kSide> square{};
  WINDROW_UNROLL
  for (unsigned i = 0; i < kSide; ++i) {
    const std::size_t snp = first_snp + word * kSide + i;
    if (snp >= layout.snps || part / 2 >= layout.words) continue;
    square[i] = static_cast<std::uint32_t>(
        codes[snp * layout.snp_stride + part / 2 * layout.word_stride] >> part % 2 * 32);
  }
  std::uint32_t mask = 0x0000FFFFU;
  WINDROW_UNROLL
  for (unsigned level = 0; level < 4; ++level) {
    const unsigned half = kSide / 2 >> level;
    WINDROW_UNROLL
    for (unsigned i = 0; i < kSide; ++i) {
      if ((i & half) != 0) continue;
      const std::uint32_t swapped = (square[i] >> 2 * half ^ square[i | half]) & mask;
      square[i] ^= swapped << 2 * half;
      square[i | half] ^= swapped;
    }
    mask ^= mask << half;
  }
  WINDROW_UNROLL
  for (unsigned operand = 0; operand < kOperands; ++operand) {
    if (operands[operand].words == nullptr) continue;
    WINDROW_UNROLL
    for (unsigned i = 0; i < kSide; ++i)
      operands[operand].at(part * kSide + i, word) = as_operand(square[i], Operand(operand));
  }
}

}  // namespace windrow::matrix
