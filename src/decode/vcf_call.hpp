#pragma once

// The grammar of a sample's column in a VCF line. The line ends in a newline, then padding.

#include <cstdint>

#include "core/host_device.hpp"
#include "core/text.hpp"
#include "decode/site.hpp"
#include "decode/vcf_head.hpp"
#include "windrow/limits.hpp"

namespace windrow {

enum class CallFault : std::uint8_t { none, genotype, allele, ploidy, number };

struct ParsedCall {
  Call call;
  std::int64_t length = 0;  ///< FORMAT's LEN, or 0.
  bool masked = false;      ///< It had a base, and its depth or quality was too low.
  CallFault fault = CallFault::none;
};

/// Makes a call missing if it is absent, or its depth or quality is `low`.
WINDROW_HD void settle_call(ParsedCall& parsed, bool low) {
  if (parsed.call.ploidy() == 0) parsed.call = Call::missing(1);
  parsed.masked = low && parsed.call.called() > 0;
  if (parsed.masked) parsed.call = Call::missing(parsed.call.ploidy());
}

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

/// Reads GT and leaves `at` at its end.
WINDROW_HD CallFault read_genotype(const char*& at, const AlleleMap& alleles, Call& call) {
  if (is_phase(*at)) ++at;
  for (std::uint32_t ploidy = 1;; ++ploidy, ++at) {
    if (ploidy > limits::kPloidy) return CallFault::ploidy;
    if (*at == '.') {
      ++at;
      call.add(kNoBase);
    } else {
      if (!text::is_digit(*at)) return CallFault::genotype;
      std::uint64_t allele = 0;
      for (; text::is_digit(*at); ++at) {
        allele = allele * 10 + static_cast<unsigned>(*at - '0');
        if (allele >= alleles.size()) return CallFault::allele;
      }
      call.add(alleles[static_cast<std::uint32_t>(allele)]);
    }
    if (!is_phase(*at)) return ends_field(at) ? CallFault::none : CallFault::genotype;
  }
}

inline constexpr std::int64_t kNoValue = -1;
inline constexpr std::int64_t kNotANumber = -2;

/// The whole part of a depth, quality or length. Some callers write GQ as a real, and some write
/// -1 or "nan" for none.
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

}  // namespace detail

/// Parses the column at `at`. Fields that it omits at the end are unknown, and mask nothing.
WINDROW_HD ParsedCall parse_call(const char* at, const VcfHead& head, const SiteRules& rules) {
  ParsedCall parsed;
  bool low = false;
  int wanted = 1 + static_cast<int>(head.info.has_depth) + static_cast<int>(head.info.has_gq) +
               static_cast<int>(head.info.sample_lengths);
  for (std::uint16_t place = 0; place != VcfHead::kAbsent; ++place, ++at) {
    const char* begin = at;
    if (place == head.gt_field) {
      parsed.fault = detail::read_genotype(at, head.alleles, parsed.call);
      if (parsed.fault != CallFault::none) return parsed;
      --wanted;
    }
    while (!ends_field(at)) ++at;
    if (place == head.depth_field || place == head.gq_field || place == head.length_field) {
      const std::int64_t amount = detail::read_amount({begin, at});
      if (amount == detail::kNotANumber) {
        parsed.fault = CallFault::number;
        return parsed;
      }
      if (amount != detail::kNoValue && place == head.length_field) {
        parsed.length = amount;
      } else if (amount != detail::kNoValue) {
        low |= amount < (place == head.depth_field ? rules.min_depth : rules.min_gq);
      }
      --wanted;
    }
    if (wanted == 0 || *at != ':') break;
  }
  settle_call(parsed, low);
  return parsed;
}

enum class Tallied : std::uint8_t { plainly, masked, faulty };

/// Adds the column at `at` to `tally`, with a short cut for one-digit diploids.
WINDROW_HD Tallied tally_call(const char* at, const VcfHead& head, const SiteRules& rules,
                              CallTally& tally) {
  if (head.simple && detail::is_phase(at[1]) && ends_field(at + 3)) {
    const std::uint32_t known = head.alleles.size() < 10 ? head.alleles.size() : 10;
    const auto first = static_cast<std::uint32_t>(at[0] - '0');
    const auto second = static_cast<std::uint32_t>(at[2] - '0');
    if (first < known && second < known) {
      if ((first | second) != 0 || head.info.ref == kNoBase) {
        tally.add_diploid(head.alleles[first], head.alleles[second]);
      }
      return Tallied::plainly;
    }
    if (at[0] == '.' && at[2] == '.') {
      bump(tally.incomplete);
      return Tallied::plainly;
    }
  }
  const ParsedCall parsed = parse_call(at, head, rules);
  if (parsed.fault != CallFault::none) return Tallied::faulty;
  tally.add(parsed.call);
  return parsed.masked ? Tallied::masked : Tallied::plainly;
}

/// In a line of four bytes a sample, the bits in which "1|1\t" differs from "0|0\t".
inline constexpr std::uint32_t kAltCopyBits = 0x00010001;

/// "0|0\t" or "0/0\t" as a word, whichever the call at `first_call` suggests.
WINDROW_HD std::uint32_t homozygous_ref_word(const char* first_call) {
  return first_call[1] == '/' ? 0x09302F30U : 0x09307C30U;
}

}  // namespace windrow
