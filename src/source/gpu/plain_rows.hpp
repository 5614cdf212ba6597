#pragma once

// Most lines have only diploid calls of alleles 0 and 1. Their bits are written while they are
// counted, which saves reading the text again. That serves both the genotype planes and the rows of
// SNPs.

#include <cstdint>

#include "core/host_device.hpp"
#include "source/records/plane_layout.hpp"

namespace windrow {

/// A chunk's rows of bits, which start clear. The GPU sees each 64-bit word as two of 32 bits.
struct PlaneTable {
  static constexpr std::uint32_t kSlotsPerWord = kSamplesPerPlaneWord / 2;

  const std::uint32_t* slot_of = nullptr;  ///< As in PlaneLayout.
  std::uint32_t half_words = 0;            ///< The number of 32-bit words in a row of one plane.
  std::uint32_t row_planes = 0;            ///< The planes of a row, which lie one after another.
  std::uint32_t* bits = nullptr;

  [[nodiscard]] WINDROW_HD std::uint32_t* planes_of(std::uint32_t row) const {
    return bits + std::uint64_t{row} * row_planes * half_words;
  }

  /// Sets bits of a slot that were clear. No two samples share a bit, so adding sets it.
  WINDROW_HD static void set_bits(std::uint32_t* plane, std::uint32_t slot,
                                  std::uint32_t two_bits) {
    bump(plane[slot / kSlotsPerWord], two_bits << slot % kSlotsPerWord * 2);
  }
};

/// Writes the first plane of a line for `count_line_calls`, if its calls have four bytes each.
class PlainRow {
 public:
  WINDROW_HD PlainRow(const PlaneTable& table, std::uint32_t line) : table_(table), line_(line) {}

  /// Takes a call of alleles 0 and 1, as the bits in which its text differs from a REF homozygote.
  WINDROW_HD void add(std::uint32_t sample, std::uint32_t change) const {
    const std::uint32_t slot = table_.slot_of[sample];
    if (slot != PlaneLayout::kNone)
      PlaneTable::set_bits(table_.planes_of(line_), slot, (change | change >> 15) & 3);
  }

  /// Takes any other call. It leaves a mark in the second plane, so the row must be cleared again.
  WINDROW_HD void add_other(std::uint32_t sample) const {
    if (table_.slot_of[sample] != PlaneLayout::kNone)
      table_.planes_of(line_)[table_.half_words] = 1;
  }

  /// Whether no sample with a slot has had such a call.
  [[nodiscard]] WINDROW_HD bool is_complete() const {
    return table_.planes_of(line_)[table_.half_words] == 0;
  }

 private:
  const PlaneTable& table_;
  std::uint32_t line_;
};

}  // namespace windrow
