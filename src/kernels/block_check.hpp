#pragma once

// One pass of a warp over a block of text, which checks its CRC and finds its newlines.
//
// A CRC is the remainder of a polynomial over GF(2), so it is linear: each lane folds every 128th
// word into a remainder of its own, and the remainders are shifted into place and added at the end.

#include <array>
#include <cstdint>

#include "kernels/deflate_tokens.hpp"
#include "kernels/warp.hpp"

namespace windrow {

/// The product of two polynomials modulo CRC-32's. The top bit is the coefficient of x^0.
WINDROW_HD constexpr std::uint32_t crc_multiply(std::uint32_t one, std::uint32_t two) {
  std::uint32_t product = 0;
  for (int bit = 31; bit >= 0; --bit) {
    product ^= two & (0U - (one >> bit & 1));
    two = two >> 1 ^ (0xEDB88320U & (0U - (two & 1)));
  }
  return product;
}

/// Multiplies by x^(8 * kRowBytes), five bits at a time. A table of 32 words lies in 32 different
/// banks of shared memory, so lanes never wait for each other.
using CrcRowStep = std::array<std::array<std::uint32_t, 32>, 7>;

struct CrcTables {
  CrcRowStep row_step{};
  std::array<std::uint32_t, kRowBytes + 1> by_bytes{};          ///< x^(8 * i)
  std::array<std::uint32_t, 65'536 / kRowBytes + 1> by_rows{};  ///< x^(8 * kRowBytes * i)

  static CrcTables compute() {
    constexpr std::uint32_t kOne = 1U << 31;
    CrcTables tables;
    tables.by_bytes[0] = tables.by_rows[0] = kOne;
    for (unsigned i = 1; i < tables.by_bytes.size(); ++i) {
      tables.by_bytes[i] = crc_multiply(tables.by_bytes[i - 1], kOne >> 8);
    }
    const std::uint32_t row = tables.by_bytes.back();
    for (unsigned i = 1; i < tables.by_rows.size(); ++i) {
      tables.by_rows[i] = crc_multiply(tables.by_rows[i - 1], row);
    }
    for (unsigned i = 0; i < 7 * 32; ++i) {
      tables.row_step[i / 32][i % 32] = crc_multiply(i % 32 << i / 32 * 5, row);
    }
    return tables;
  }
};

struct BlockCheck {
  bool crc_matches;
  std::uint32_t newlines;
};

namespace detail {

WINDROW_HD std::uint32_t advance_row(const CrcRowStep& step, std::uint32_t remainder) {
  std::uint32_t product = 0;
  WINDROW_UNROLL
  for (unsigned i = 0; i < 7; ++i) product ^= step[i][remainder >> 5 * i & 31];
  return product;
}

/// The sixteen bytes from `at`, with zeros for those outside [begin, end).
WINDROW_HD Quad load_within(const char* text, std::uint32_t at, std::uint32_t begin,
                            std::uint32_t end) {
  if (at >= end) return {};
  Quad quad = load<Quad>(text + at);
  if (at >= begin && at + sizeof(Quad) <= end) return quad;
  const std::uint32_t inside = bytes_within(at, begin, end);
  WINDROW_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    quad.words[i] &= ((inside >> 4 * i & 15) * 0x00204081U & 0x01010101U) * 0xFF;
  }
  return quad;
}

}  // namespace detail

/// Writes the offsets in the block of its first `room` newlines, and counts them all.
/// `text` is aligned for Quads, and padded to a whole one.
template <class Warp>
WINDROW_HD BlockCheck check_block(Warp warp, const TextBlock& block, const char* text,
                                  const CrcTables& tables, const CrcRowStep& step,
                                  std::uint16_t* newlines, std::uint32_t room) {
  const auto begin = static_cast<std::uint32_t>(block.text % sizeof(Quad));
  const std::uint32_t end = begin + block.text_bytes;
  text += block.text - begin;
  Quad remainders{};
  std::uint32_t found = 0;
  std::uint32_t row = 0;
  Quad next = detail::load_within(text, warp.lane() * sizeof(Quad), begin, end);
  for (; row < end; row += kRowBytes) {
    const std::uint32_t at = row + warp.lane() * sizeof(Quad);
    const Quad quad = next;
    next = detail::load_within(text, at + kRowBytes, begin, end);
    std::uint32_t flags = 0;
    WINDROW_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
      remainders.words[i] = detail::advance_row(step, remainders.words[i]) ^ quad.words[i];
      flags |= flag_bytes(quad.words[i], '\n');
    }
    if (warp.ballot(flags != 0) == 0) continue;
    std::uint32_t bits = find_bytes(quad, '\n');
    const std::uint32_t through = found + inclusive_sum(warp, count_bits(bits));
    for (std::uint32_t i = through - count_bits(bits); bits != 0 && i < room; bits &= bits - 1) {
      newlines[i++] = static_cast<std::uint16_t>(at + lowest_bit(bits) - begin);
    }
    found = warp.shuffle(through, kLanes - 1);
  }

  std::uint32_t total = 0;
  WINDROW_UNROLL
  for (unsigned i = 0; i < 4; ++i) {
    total ^= crc_multiply(remainders.words[i],
                          tables.by_bytes[kRowBytes - warp.lane() * sizeof(Quad) - 4 * i]);
  }
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    total ^= warp.shuffle(total, warp.lane() ^ distance);
  }
  // `total` lacks the ones that a CRC starts and ends with, and has the last row's zeros too.
  const std::uint32_t length = crc_multiply(tables.by_rows[block.text_bytes / kRowBytes],
                                            tables.by_bytes[block.text_bytes % kRowBytes]);
  const std::uint32_t expected = ~block.crc ^ crc_multiply(~0U, length);
  return {total == crc_multiply(expected, tables.by_bytes[row - end]), found};
}

}  // namespace windrow
