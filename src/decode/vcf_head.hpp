#pragma once

// The grammar of the nine fixed columns of a VCF line.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"
#include "decode/record.hpp"
#include "windrow/limits.hpp"

namespace windrow {

enum class HeadFault : std::uint8_t { none, header_line, columns, contig, position, alleles, end };

struct VcfHead {
  static constexpr std::uint16_t kAbsent = 0xFFFF;

  RecordInfo info;
  AlleleMap alleles;
  std::uint32_t contig_bytes = 0;
  std::uint32_t calls = 0;  ///< Where the first sample's column starts in the line.
  /// Places in FORMAT. Those that the run does not need count as absent.
  std::uint16_t gt_field = kAbsent;
  std::uint16_t depth_field = kAbsent;
  std::uint16_t gq_field = kAbsent;
  std::uint16_t length_field = kAbsent;
  bool gt_only = false;  ///< FORMAT is just GT.
  bool simple = false;   ///< GT comes first and no other field matters.
  HeadFault fault = HeadFault::none;
};

/// A piece of a line.
struct Field {
  const char* begin;
  const char* end;

  [[nodiscard]] WINDROW_HD std::size_t size() const {
    return static_cast<std::size_t>(end - begin);
  }

  template <std::size_t kSize>
  [[nodiscard]] WINDROW_HD bool is(const char (&word)[kSize]) const {  // NOLINT(*-c-arrays)
    if (size() != kSize - 1) return false;
    for (std::size_t i = 0; i < kSize - 1; ++i) {
      if (begin[i] != word[i]) return false;
    }
    return true;
  }

  /// The text before the next `separator`, which this field then skips past.
  WINDROW_HD Field take(char separator) {
    const char* first = begin;
    while (begin < end && *begin != separator) ++begin;
    return {first, begin++};
  }

  /// Whether `take` has returned the last piece.
  [[nodiscard]] WINDROW_HD bool spent() const { return begin > end; }

  /// Digits alone, up to limits::kPosition; otherwise -1.
  [[nodiscard]] WINDROW_HD std::int64_t number() const {
    std::int64_t value = begin < end ? 0 : -1;
    for (const char* at = begin; at < end; ++at) {
      if (*at < '0' || *at > '9') return -1;
      value = value * 10 + (*at - '0');
      if (value > limits::kPosition) return -1;
    }
    return value;
  }
};

namespace detail {

// INFO is long, so searches take eight bytes a step.
inline constexpr std::uint64_t kEachByte = 0x0101010101010101U;

/// Flags the first of the eight bytes that is below `limit`, and perhaps later ones.
WINDROW_HD std::uint64_t flag_below(std::uint64_t bytes, unsigned limit) {
  return (bytes - kEachByte * limit) & ~bytes & kEachByte << 7;
}

/// The first tab or newline from `at` on.
WINDROW_HD const char* column_end(const char* at) {
  std::uint64_t controls = 0;
  while ((controls = flag_below(eight_bytes(at), '\n' + 1)) == 0) at += 8;
  at += lowest_byte(controls);
  while (*at != '\t' && *at != '\n') ++at;
  return at;
}

/// The first place in [at, end) that holds the two letters; else `end` or more.
WINDROW_HD const char* find_pair(const char* at, const char* end, char first, char second) {
  for (; at < end; at += 7) {
    const std::uint64_t bytes = eight_bytes(at);
    const std::uint64_t misses = (bytes ^ kEachByte * static_cast<unsigned>(first)) |
                                 (bytes >> 8 ^ kEachByte * static_cast<unsigned>(second));
    if (const std::uint64_t hits = flag_below(misses, 1); hits != 0) return at + lowest_byte(hits);
  }
  return at;
}

/// The value of the entry of INFO that starts with `key`, such as "AA=". Null pointers if none.
template <std::size_t kSize>
WINDROW_HD Field info_value(Field info, const char (&key)[kSize]) {  // NOLINT(*-c-arrays)
  constexpr std::size_t kLength = kSize - 1;
  for (const char* at = info.begin;; ++at) {
    at = find_pair(at, info.end, key[0], key[1]);
    if (at + kLength > info.end) return {nullptr, nullptr};
    if ((at == info.begin || at[-1] == ';') && Field{at, at + kLength}.is(key)) {
      return Field{at + kLength, info.end}.take(';');
    }
  }
}

WINDROW_HD void read_format(Field format, const SiteRules& rules, VcfHead& head) {
  head.gt_only = format.is("GT");
  bool block_depth = false;
  for (std::uint16_t place = 0; !format.spent() && place != VcfHead::kAbsent; ++place) {
    const Field key = format.take(':');
    if (key.is("GT")) {
      head.gt_field = place;
    } else if (rules.min_depth > 0 && (key.is("MIN_DP") || (key.is("DP") && !block_depth))) {
      head.depth_field = place;
      block_depth = key.size() > 2;
    } else if (rules.min_gq > 0 &&
               (key.is("GQ") || (key.is("RGQ") && head.gq_field == VcfHead::kAbsent))) {
      head.gq_field = place;
    } else if (key.is("LEN") && !head.info.snp) {
      head.length_field = place;
    }
  }
  head.info.has_depth = head.depth_field != VcfHead::kAbsent;
  head.info.has_gq = head.gq_field != VcfHead::kAbsent;
  head.info.sample_lengths = head.length_field != VcfHead::kAbsent;
  head.simple =
      head.gt_field == 0 && !head.info.has_depth && !head.info.has_gq && !head.info.sample_lengths;
}

}  // namespace detail

/// Adds an ALT allele to a record. Returns whether it is neither a base nor a placeholder.
WINDROW_HD bool add_alt_allele(Field allele, AlleleMap& alleles, RecordInfo& info) {
  const Base base = allele.size() == 1 ? base_of(*allele.begin) : kNoBase;
  alleles.push(base);
  info.snp |= base != kNoBase;
  return base == kNoBase && !allele.is(".") && !allele.is("<NON_REF>") && !allele.is("<*>");
}

/// The base in the value of INFO's AA. 1000 Genomes appends fields to it, as in "a|||".
WINDROW_HD Base ancestral_base(Field value) {
  const Field allele = value.take('|');
  return allele.size() == 1 ? base_of(*allele.begin) : kNoBase;
}

/// Parses a line up to its first sample. The line ends in a newline, followed by padding.
WINDROW_HD VcfHead parse_vcf_head(const char* line, const SiteRules& rules) {
  VcfHead head;
  const auto fail = [&head](HeadFault fault) {
    head.fault = fault;
    return head;
  };
  const char* at = line;
  while (*at == '\t' || *at == ' ' || *at == '\r') ++at;
  if (*at == '\n') {
    head.info.fate = Fate::blank;
    return head;
  }
  if (*line == '#') return fail(HeadFault::header_line);

  at = line;
  const auto next_column = [&at] {
    const Field column{at, detail::column_end(at)};
    at = column.end + (*column.end == '\t' ? 1 : 0);
    return column;
  };
  const Field contig = next_column();
  const Field position = next_column();
  next_column();  // ID
  const Field ref = next_column();
  Field alt = next_column();
  next_column();  // QUAL
  const Field filter = next_column();
  const Field info = next_column();
  const Field format = next_column();
  if (*format.end != '\t') return fail(HeadFault::columns);
  head.contig_bytes = static_cast<std::uint32_t>(contig.size());
  head.calls = static_cast<std::uint32_t>(at - line);
  if (contig.size() == 0) return fail(HeadFault::contig);
  head.info.position = head.info.last = position.number();
  if (head.info.position < 0) return fail(HeadFault::position);
  if (ref.size() == 0 || alt.size() == 0) return fail(HeadFault::alleles);

  head.info.ref = base_of(*ref.begin);
  head.alleles.push(head.info.ref);
  bool other_alleles = false;
  while (!alt.spent()) other_alleles |= add_alt_allele(alt.take(','), head.alleles, head.info);
  detail::read_format(format, rules, head);
  classify(head.info, rules, ref.size() == 1, other_alleles, filter.is("PASS") || filter.is("."),
           head.gt_field != VcfHead::kAbsent);

  if (head.info.invariant) {
    const Field end = detail::info_value(info, "END=");
    if (end.begin != nullptr && !end.is(".")) head.info.last = end.number();
    if (head.info.last < head.info.position) return fail(HeadFault::end);
  }
  if (rules.ancestral_from_info && head.info.fate == Fate::used) {
    const Field value = detail::info_value(info, "AA=");
    if (value.begin != nullptr) head.info.ancestral = ancestral_base(value);
  }
  return head;
}

}  // namespace windrow
