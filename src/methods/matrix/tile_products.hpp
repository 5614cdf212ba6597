#pragma once

// Products of matrices of small whole numbers, on the int8 tensor cores of a GPU. The numbers are
// stored as codes of two bits, and become bytes only in registers. So a warp reads so little that
// it needs no shared memory.

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/host_device.hpp"
#include "core/warp.hpp"

namespace windrow::matrix {

/// A warp multiplies this many rows of one matrix by as many of another.
inline constexpr std::uint32_t kTileRows = 64;
inline constexpr std::uint32_t kCodesInHalfWord = 16;
/// A step of a product takes this many 32-bit words of each row.
inline constexpr std::uint32_t kStepWords = 8;
inline constexpr std::uint32_t kStepCodes = kStepWords * kCodesInHalfWord;
/// A weight is multiplied in digits of this many bits, so that twice a digit still fits a byte.
inline constexpr unsigned kDigitBits = 7;

/// A view of rows of codes from 0 to 2. The words that a tile needs for one step lie together.
struct CodeTiles {
  std::uint32_t* words = nullptr;
  std::uint32_t steps = 0;  ///< In a row.

  /// Returns the number of words in a matrix of whole tiles.
  static std::size_t size(std::size_t tiles, std::size_t row_steps) {
    return tiles * row_steps * kTileRows * kStepWords;
  }
  [[nodiscard]] WINDROW_HD std::uint32_t* tile(std::uint32_t number) const {
    return words + std::size_t{number} * steps * kTileRows * kStepWords;
  }
  [[nodiscard]] WINDROW_HD std::uint32_t& at(std::uint32_t row, std::uint32_t word) const {
    return tile(row / kTileRows)[(word / kStepWords * kTileRows + row % kTileRows) * kStepWords +
                                 word % kStepWords];
  }
};

/// Returns where the weight of a column lies among the bytes that `multiply_tiles` takes.
inline std::size_t place_of_weight(std::size_t column) {
  return column / kCodesInHalfWord * kCodesInHalfWord + column % 4 * 4 + column / 4 % 4;
}

/// Does what the instruction `mma.m16n8k32` does for unsigned bytes: it adds the product of 16 rows
/// by 8 to `sums`. Each lane holds the parts that NVIDIA's manual of PTX gives it. Without tensor
/// cores, the lanes pass the bytes to each other.
template <class Warp>
WINDROW_HD void multiply_fragments([[maybe_unused]] Warp warp,
                                   const std::array<std::uint32_t, 4>& left,
                                   const std::array<std::uint32_t, 2>& right,
                                   std::array<std::uint32_t, 4>& sums) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  WINDROW_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
        : "r"(left[i]), "r"(right[i / 2]));
  }
#else
  for (unsigned part = 0; part < 8; ++part) {
    const unsigned half = part / 4;
    const unsigned of_row = warp.lane() / 4 * 4 + part % 4;
    const unsigned of_column = warp.lane() % 4 * 8 + part % 4;
    const std::array rows{warp.shuffle(left[2 * half], of_row),
                          warp.shuffle(left[2 * half + 1], of_row)};
    const std::array columns{warp.shuffle(right[half], of_column),
                             warp.shuffle(right[half], of_column + 4)};
    for (unsigned cell = 0; cell < 4; ++cell) {
      for (unsigned shift = 0; shift < 32; shift += 8)
        sums[cell] += (rows[cell / 2] >> shift & 255) * (columns[cell % 2] >> shift & 255);
    }
  }
#endif
}

namespace detail {

/// A lane has codes of every eighth row of a tile.
inline constexpr unsigned kRowsOfLane = kTileRows / 8;
using StepCodes = std::array<std::uint64_t, kRowsOfLane>;

WINDROW_HD StepCodes load_step(const std::uint32_t* tile, std::uint32_t step, unsigned lane) {
  const auto* const first =
      reinterpret_cast<const char*>(tile + std::size_t{step} * kTileRows * kStepWords + 2 * lane);
  StepCodes codes;
  WINDROW_UNROLL
  for (unsigned i = 0; i < kRowsOfLane; ++i)
    codes[i] = load<std::uint64_t>(first + i * kLanes * sizeof(std::uint64_t));
  return codes;
}

/// Returns, as bytes, every fourth code of one half of a lane's codes. `part` is from 0 to 7. The
/// columns thus come in another order, which is the same on both sides of a product.
WINDROW_HD std::uint32_t four_codes(std::uint64_t codes, unsigned part) {
  return static_cast<std::uint32_t>(codes >> part / 4 * 32) >> part % 4 * 2 & 0x03030303U;
}

/// Multiplies each of four codes by its digit.
WINDROW_HD std::uint32_t weighted(std::uint32_t codes, std::uint32_t digits) {
  const std::uint32_t ones = (codes & 0x01010101U) * 255;
  const std::uint32_t twos = (codes >> 1 & 0x01010101U) * 255;
  return (ones & digits) | (twos & digits << 1);
}

}  // namespace detail

/// Has a warp multiply two tiles of `steps` steps, of which there must be from 1 to 2^16. It calls
/// `take(left row, right row, sum)` for each pair of rows, in some lane. If `kWeighted` is set,
/// each column is multiplied by its digit, which lies in `digits` at its `place_of_weight`.
template <bool kWeighted, class Warp, class Take>
WINDROW_HD void multiply_tiles(Warp warp, const std::uint32_t* left, const std::uint32_t* right,
                               std::uint32_t steps, const std::uint8_t* digits, Take take) {
  using detail::four_codes;
  constexpr unsigned kRows = detail::kRowsOfLane;
  const unsigned lane = warp.lane();
  std::array<std::array<std::array<std::uint32_t, 4>, kRows>, kRows / 2> sums{};
  detail::StepCodes next_left = detail::load_step(left, 0, lane);
  detail::StepCodes next_right = detail::load_step(right, 0, lane);
  WINDROW_NO_UNROLL
  for (std::uint32_t step = 0; step < steps; ++step) {
    const detail::StepCodes lefts = next_left;
    const detail::StepCodes rights = next_right;
    const std::uint32_t next = step + 1 < steps ? step + 1 : step;
    next_left = detail::load_step(left, next, lane);
    next_right = detail::load_step(right, next, lane);
    WINDROW_UNROLL
    for (unsigned part = 0; part < 8; part += 2) {
      std::uint64_t weights = 0;
      if constexpr (kWeighted) {
        weights = load<std::uint64_t>(reinterpret_cast<const char*>(digits) +
                                      std::size_t{step} * kStepCodes + lane % 4 * 32 + part * 4);
      }
      WINDROW_UNROLL
      for (unsigned i = 0; i < kRows / 2; ++i) {
        std::array<std::uint32_t, 4> rows;
        WINDROW_UNROLL
        for (unsigned k = 0; k < 4; ++k) {
          rows[k] = four_codes(lefts[2 * i + k % 2], part + k / 2);
          if constexpr (kWeighted)
            rows[k] = detail::weighted(rows[k], static_cast<std::uint32_t>(weights >> k / 2 * 32));
        }
        WINDROW_UNROLL
        for (unsigned j = 0; j < kRows; ++j) {
          multiply_fragments(warp, rows,
                             {four_codes(rights[j], part), four_codes(rights[j], part + 1)},
                             sums[i][j]);
        }
      }
    }
  }
  WINDROW_UNROLL
  for (unsigned cell = 0; cell < 2 * kRows * kRows; ++cell) {
    const unsigned i = cell / 4 / kRows;
    const unsigned j = cell / 4 % kRows;
    take(16 * i + cell % 4 / 2 * 8 + lane / 4, 8 * j + lane % 4 * 2 + cell % 2,
         sums[i][j][cell % 4]);
  }
}

}  // namespace windrow::matrix
