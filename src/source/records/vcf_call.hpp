#pragma once

// Parses a sample's column in a VCF line, on the CPU or the GPU. The line must end in a newline
// that is followed by readable padding.

#include <cstdint>

#include "core/host_device.hpp"
#include "core/text.hpp"
#include "source/records/call_rules.hpp"
#include "source/records/planes.hpp"
#include "source/records/site.hpp"
#include "source/records/vcf_head.hpp"
#include "windrow/limits.hpp"

namespace windrow {

WINDROW_HD bool ends_column(const char* at) {
  return *at == '\t' || *at == '\n' || (*at == '\r' && at[1] == '\n');
}

WINDROW_HD bool ends_field(const char* at) {
  return *at == ':' || ends_column(at);
}

namespace detail {

WINDROW_HD bool is_phase(char letter) {
  return letter == '/' || letter == '|';
}

/// Reads GT into `parsed`, and leaves `at` just after it.
WINDROW_HD CallFault read_genotype(const char*& at, const AlleleMap& alleles, ParsedCall& parsed) {
  if (is_phase(*at)) ++at;
  for (std::uint32_t ploidy = 1;; ++ploidy, ++at) {
    if (ploidy > limits::kPloidy) return CallFault::ploidy;
    if (*at == '.') {
      ++at;
      parsed.call.add(kNoBase);
    } else {
      if (!text::is_digit(*at)) return CallFault::genotype;
      std::uint64_t allele = 0;
      for (; text::is_digit(*at); ++at) {
        allele = allele * 10 + static_cast<unsigned>(*at - '0');
        if (allele >= alleles.size()) return CallFault::allele;
      }
      parsed.add_copy(alleles, static_cast<std::uint32_t>(allele));
    }
    if (!is_phase(*at)) return ends_field(at) ? CallFault::none : CallFault::genotype;
  }
}

inline constexpr std::int64_t kNoValue = -1;
inline constexpr std::int64_t kNotANumber = -2;

/// Returns the whole part of a depth, quality or length, or kNoValue or kNotANumber. Some variant
/// callers write GQ as a real number, and some write -1 or "nan" for no value.
WINDROW_HD std::int64_t read_amount(Field text) {
  if (text.size() > 0 && *text.begin == '+') ++text.begin;
  if (text.size() == 0 || text.is(".") || *text.begin == '-') return kNoValue;
  if (text.is("nan") || text.is("NaN") || text.is("NAN")) return kNoValue;
  if (text.is("inf") || text.is("Inf") || text.is("INF")) return limits::kPosition;
  Field mantissa{text.begin, text.begin};
  while (mantissa.end < text.end && (*mantissa.end | 0x20) != 'e') ++mantissa.end;
  text.begin = mantissa.end + 1;
  std::int64_t exponent = 0;
  if (!text.spent()) {
    const bool negative = *text.begin == '-';
    if (negative || *text.begin == '+') ++text.begin;
    exponent = text.number();
    if (exponent < 0 || exponent > 400) return kNotANumber;
    if (negative) exponent = -exponent;
  }
  const Field whole = mantissa.take('.');
  std::int64_t value = whole.size() == 0 && mantissa.begin < mantissa.end ? 0 : whole.number();
  if (value < 0) return kNotANumber;
  for (const char* digit = mantissa.begin; digit < mantissa.end || exponent > 0; ++digit) {
    if (digit < mantissa.end && !text::is_digit(*digit)) return kNotANumber;
    if (exponent <= 0) continue;
    if (value < limits::kPosition) value = value * 10 + (digit < mantissa.end ? *digit - '0' : 0);
    --exponent;
  }
  for (; exponent < 0; ++exponent) value /= 10;
  return value;
}

/// Whether the value of FT names a filter that the call failed.
WINDROW_HD bool names_a_filter(Field value) {
  return value.size() > 0 && !value.is("PASS") && !value.is(".");
}

}  // namespace detail

/// Parses the column at `at` and applies the run's rules. Fields that the column omits at its end
/// are unknown, and do not mask the call.
WINDROW_HD ParsedCall parse_call(const char* at, const VcfHead& head, const SiteRules& rules) {
  ParsedCall parsed;
  CallFields fields;
  int wanted = head.fields;
  for (std::uint16_t place = 0; place != VcfHead::kAbsent; ++place, ++at) {
    const char* begin = at;
    if (place == head.gt_field) {
      parsed.fault = detail::read_genotype(at, head.alleles, parsed);
      if (parsed.fault != CallFault::none) return parsed;
      if (--wanted == 0 || *at != ':') break;
      continue;
    }
    while (!ends_field(at)) ++at;
    if (place == head.ft_field) {
      fields.failed = detail::names_a_filter({begin, at});
      --wanted;
    } else if (place == head.dp_field || place == head.min_dp_field || place == head.gq_field ||
               place == head.length_field) {
      const std::int64_t amount = detail::read_amount({begin, at});
      if (amount == detail::kNotANumber) {
        parsed.fault = CallFault::number;
        return parsed;
      }
      if (place == head.dp_field) fields.dp = amount;
      if (place == head.min_dp_field) fields.min_dp = amount;
      if (place == head.gq_field) fields.gq = amount;
      if (place == head.length_field) fields.length = amount;
      --wanted;
    }
    if (wanted == 0 || *at != ':') break;
  }
  settle_call(parsed, fields, head.min_dp_field != VcfHead::kAbsent, head.info, rules);
  return parsed;
}

/// Adds the order and phase of the copies to what `parse_call` made of the sound column at `at`.
WINDROW_HD OrderedCall order_call(const char* at, const ParsedCall& parsed, const VcfHead& head) {
  OrderedCall ordered{parsed.call};
  if (parsed.masking != Masking::none) return ordered;
  for (unsigned place = 0; place < head.gt_field; ++place, ++at) {
    while (!ends_field(at)) ++at;
    if (*at != ':') return ordered;
  }
  if (detail::is_phase(*at)) ++at;
  for (Base& copy : ordered.copies) {
    if (*at == '.') {
      ++at;
    } else {
      std::uint32_t allele = 0;
      for (; text::is_digit(*at); ++at) allele = allele * 10 + static_cast<unsigned>(*at - '0');
      copy = head.alleles[allele];
      ordered.other_allele |= copy == kNoBase;
    }
    if (!detail::is_phase(*at)) break;
    ordered.phased &= *at++ == '|';
  }
  return ordered;
}

/// Returns the place of DP among the keys of a line's FORMAT, whether or not the filters need it,
/// or VcfHead::kAbsent.
WINDROW_HD std::uint16_t depth_field_of(const char* line) {
  VcfHead all_fields;
  detail::read_format(split_fixed_columns(line).format, all_fields);
  return all_fields.dp_field;
}

/// Returns what `read_amount` makes of field number `field` of the column at `at`.
WINDROW_HD std::int64_t amount_in_column(const char* at, std::uint16_t field) {
  for (; field > 0; --field, ++at) {
    while (!ends_field(at)) ++at;
    if (*at != ':') return detail::kNoValue;
  }
  Field value{at, at};
  while (!ends_field(value.end)) ++value.end;
  return detail::read_amount(value);
}

/// A fast path for a diploid call of one-digit alleles, or of two dots, in a record whose head is
/// `simple`. Counts the column at `at` in `tally`, or returns false if it is not of that kind.
WINDROW_HD bool tally_short_diploid(const char* at, const VcfHead& head, const SiteRules& rules,
                                    CallTally& tally) {
  if (!detail::is_phase(at[1]) || !ends_field(at + 3)) return false;
  const std::uint32_t known = head.alleles.size() < 10 ? head.alleles.size() : 10;
  const auto first = static_cast<std::uint32_t>(at[0] - '0');
  const auto second = static_cast<std::uint32_t>(at[2] - '0');
  if ((first | second) == 0 && head.info.ref != kNoBase) return true;
  if (first < known && second < known && !rules.haploid) {
    tally.add_diploid(head.alleles[first], head.alleles[second]);
    return true;
  }
  if (at[0] != '.' || at[2] != '.') return false;
  if (!rules.missing_as_ref || head.info.ref == kNoBase) bump(tally.incomplete);
  return true;
}

/// Counts the column at `at` in `tally`, and sets `masking` to why it was masked, if it was.
/// Returns false if the call is faulty, or needs the sample's ploidy from another record.
WINDROW_HD bool tally_call(const char* at, const VcfHead& head, const SiteRules& rules,
                           CallTally& tally, Masking& masking) {
  masking = Masking::none;
  if (head.simple && tally_short_diploid(at, head, rules, tally)) return true;
  const ParsedCall parsed = parse_call(at, head, rules);
  if (parsed.fault != CallFault::none || parsed.lacks_ploidy) return false;
  tally.add(as_counted(parsed.call, rules));
  masking = parsed.masking;
  return true;
}

/// In a line of four bytes a sample, the bits in which "1|1\t" differs from "0|0\t".
inline constexpr std::uint32_t kAltCopyBits = 0x00010001;

/// Returns "0|0\t" or "0/0\t" as a little-endian word, with the separator that `first_call` has.
WINDROW_HD std::uint32_t homozygous_ref_word(const char* first_call) {
  return first_call[1] == '/' ? 0x09302F30U : 0x09307C30U;
}

}  // namespace windrow
