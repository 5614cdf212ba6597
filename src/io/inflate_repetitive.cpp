#include "io/inflate_repetitive.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "core/host_device.hpp"
#include "io/deflate_format.hpp"

namespace windrow {
namespace {

using deflate::kLongestCode;
using deflate::kMostDistances;
using deflate::kMostLiterals;

/// What a code stands for: `value`, plus the number in the `extra` bits that follow it.
struct Meaning {
  static constexpr std::uint8_t kLiteral = 0x40;  // Values of `extra` that are none.
  static constexpr std::uint8_t kEnd = 0x80;

  std::uint8_t bits = 0;
  std::uint8_t extra = 0;
  std::uint16_t value = 0;
};

constexpr Meaning graded(unsigned symbol, unsigned mantissa, unsigned least) {
  const deflate::Grade grade = deflate::grade_of(symbol, mantissa);
  return {0, static_cast<std::uint8_t>(grade.extra_bits),
          static_cast<std::uint16_t>(least + grade.least)};
}

/// The literals and lengths, then the distances.
constexpr auto kSymbols = [] {
  std::array<Meaning, kMostLiterals + kMostDistances> meanings;
  for (std::uint16_t i = 0; i < 256; ++i) meanings[i] = {0, Meaning::kLiteral, i};
  meanings[256].extra = Meaning::kEnd;
  for (unsigned i = 0; i < 28; ++i) meanings[257 + i] = graded(i, 2, 3);
  meanings[285] = {0, 0, 258};
  for (unsigned i = 0; i < kMostDistances; ++i) meanings[kMostLiterals + i] = graded(i, 1, 1);
  return meanings;
}();

/// A Huffman code: a table for codes of up to `kTableBits`, and a search for the rare longer ones.
template <unsigned kTableBits>
class Codebook {
 public:
  /// False unless the code is complete.
  bool build(const std::uint8_t* lengths, unsigned count, const Meaning* meanings) {
    std::array<std::uint16_t, kMostLiterals> used;
    unsigned symbols = 0;
    for (unsigned symbol = 0; symbol < count; ++symbol) {
      used[symbols] = static_cast<std::uint16_t>(symbol);
      symbols += lengths[symbol] != 0 ? 1 : 0;
    }
    counts_ = {};
    for (unsigned i = 0; i < symbols; ++i) ++counts_[lengths[used[i]]];
    std::array<unsigned, kLongestCode + 2> next{};
    unsigned space = 0;
    for (unsigned bits = 1; bits <= kLongestCode; ++bits) {
      next[bits + 1] = next[bits] + counts_[bits];
      space += counts_[bits] << (kLongestCode - bits);
    }
    if (space != 1U << kLongestCode) return false;
    for (unsigned i = 0; i < symbols; ++i) {
      Meaning meaning = meanings[used[i]];
      meaning.bits = lengths[used[i]];
      sorted_[next[meaning.bits]++] = meaning;
    }
    table_[0] = {};
    for (unsigned bits = 1, code = 0, i = 0; bits <= kTableBits; ++bits, code *= 2) {
      std::copy_n(table_.begin(), 1U << (bits - 1), table_.begin() + (1U << (bits - 1)));
      for (; i < next[bits]; ++i) table_[reverse_bits(code++) >> (32 - bits)] = sorted_[i];
    }
    return true;
  }

  [[nodiscard]] Meaning decode(std::uint64_t stream) const {
    const Meaning meaning = table_[stream % table_.size()];
    if (meaning.bits != 0) [[likely]]
      return meaning;
    // `rank` is how far the bits so far lie beyond the codes that are shorter.
    for (unsigned bits = 1, shorter = 0, rank = 0;; ++bits, stream >>= 1) {
      rank = 2 * rank + stream % 2;
      if (rank < counts_[bits]) return sorted_[shorter + rank];
      rank -= counts_[bits];
      shorter += counts_[bits];
    }
  }

 private:
  std::array<Meaning, 1U << kTableBits> table_;
  std::array<Meaning, kMostLiterals> sorted_;
  std::array<unsigned, kLongestCode + 1> counts_{};
};

struct Bits {
  std::string_view bytes;
  std::size_t at = 0;

  [[nodiscard]] bool overran() const { return at > 8 * bytes.size(); }

  /// At least 57 bits. Past the end they are arbitrary.
  [[nodiscard]] std::uint64_t peek() const {
    return load<std::uint64_t>(bytes.data() + std::min(at / 8, bytes.size())) >> at % 8;
  }
  unsigned take(unsigned count) {
    const auto value = static_cast<unsigned>(peek() & ((1U << count) - 1));
    at += count;
    return value;
  }
};

struct Codebooks {
  Codebook<7> lengths;
  Codebook<10> literals;
  Codebook<8> distances;

  bool read(Bits& bits) {
    const unsigned literal_count = 257 + bits.take(5);
    const unsigned total = literal_count + 1 + bits.take(5);
    std::array<std::uint8_t, kSymbols.size()> sizes{};
    for (unsigned i = 0, given = 4 + bits.take(4); i < given; ++i)
      sizes[deflate::header_symbol(i)] = bits.take(3);
    if (literal_count > kMostLiterals || total - literal_count > kMostDistances ||
        !lengths.build(sizes.data(), deflate::kHeaderSymbols, kSymbols.data())) {
      return false;
    }
    for (unsigned i = 0; i < total;) {
      const Meaning code = lengths.decode(bits.peek());
      bits.at += code.bits;
      if (code.value < 16) {
        sizes[i++] = static_cast<std::uint8_t>(code.value);
        continue;
      }
      const unsigned repeats = deflate::take_repeats(code.value, bits);
      if (i + repeats > total || (code.value == 16 && i == 0)) return false;
      std::fill_n(&sizes[i], repeats, code.value == 16 ? sizes[i - 1] : 0);
      i += repeats;
    }
    return literals.build(sizes.data(), literal_count, kSymbols.data()) &&
           distances.build(&sizes[literal_count], total - literal_count, &kSymbols[kMostLiterals]);
  }
};

/// May write up to 63 bytes too many.
void repeat_earlier(char* to, std::size_t length, std::size_t distance) {
  const char* end = to + length;
  if (distance >= 16) {
    do {
      std::memcpy(to, to - distance, 16);
      std::memcpy(to + 16, to + 16 - distance, 16);
    } while ((to += 32) < end);
  } else if (distance == 4 || distance <= 2) {
    const std::uint32_t word = distance == 4   ? load<std::uint32_t>(to - 4)
                               : distance == 2 ? load<std::uint16_t>(to - 2) * 0x00010001U
                                               : load<std::uint8_t>(to - 1) * 0x01010101U;
    do {
      for (int i = 0; i < 64; i += 4) store(to + i, word);
    } while ((to += 64) < end);
  } else {
    for (; to < end; ++to) *to = *(to - distance);
  }
}

}  // namespace

bool inflate_repetitive(std::string_view deflated, char* out, std::size_t size) {
  thread_local Codebooks thread_codes;
  Codebooks& codes = thread_codes;
  Bits bits{deflated};
  std::size_t done = 0;
  for (bool last = false; !last && !bits.overran();) {
    last = bits.take(1) != 0;
    if (bits.take(2) != 2 || !codes.read(bits)) return false;
    for (;;) {
      std::uint64_t stream = bits.peek();
      const auto number = [&](Meaning meaning) {
        const std::size_t extra = stream >> meaning.bits & ((1U << meaning.extra) - 1);
        stream >>= meaning.bits + meaning.extra;
        bits.at += meaning.bits + meaning.extra;
        return meaning.value + extra;
      };
      const Meaning first = codes.literals.decode(stream);
      if (first.extra >= Meaning::kLiteral) {
        bits.at += first.bits;
        if (first.extra == Meaning::kEnd) break;
        if (done == size) return false;
        out[done++] = static_cast<char>(first.value);
        continue;
      }
      const std::size_t length = number(first);
      const std::size_t distance = number(codes.distances.decode(stream));
      if (distance > done || length > size - done) return false;
      repeat_earlier(out + done, length, distance);
      done += length;
    }
  }
  return done == size && !bits.overran();
}

}  // namespace windrow
