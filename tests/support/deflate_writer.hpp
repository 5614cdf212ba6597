#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace windrow::test {

/// Writes DEFLATE bit by bit, for the streams that zlib reads but never writes, and for wrong ones.
class DeflateWriter {
 public:
  /// The length of each symbol's code.
  using Code = std::vector<unsigned>;

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  DeflateWriter& bits(std::size_t value, unsigned count) {
    for (unsigned i = 0; i < count; ++i, ++written_) {
      if (written_ % 8 == 0) bytes_ += '\0';
      bytes_.back() = static_cast<char>(bytes_.back() | (value >> i & 1) << written_ % 8);
    }
    return *this;
  }

  DeflateWriter& symbol(const Code& code, std::size_t number) {
    const unsigned length = code.at(number);
    std::size_t value = 0;  // The share of all codes that comes before this one.
    for (std::size_t other = 0; other < code.size(); ++other) {
      const bool before = code[other] < length || (code[other] == length && other < number);
      if (code[other] > 0 && before) value += std::size_t{1} << (length - code[other]);
    }
    for (unsigned i = length; i-- > 0;) bits(value >> i, 1);
    return *this;
  }

  DeflateWriter& stored(bool last, std::string_view text) {
    bits(last ? 1 : 0, 3);
    bits(0, -written_ % 8).bits(text.size(), 16).bits(~text.size(), 16);
    for (const char byte : text) bits(static_cast<unsigned char>(byte), 8);
    return *this;
  }

  DeflateWriter& fixed(bool last) {
    literals_.assign(288, 8);
    std::fill(&literals_[144], &literals_[256], 9);
    std::fill(&literals_[256], &literals_[280], 7);
    distances_.assign(32, 5);
    return bits(last ? 1 : 0, 1).bits(1, 2);
  }

  /// Starts a dynamic block, up to where the lengths of its codes follow in `length_code`.
  DeflateWriter& dynamic_head(bool last, const Code& literals, const Code& distances,
                              const Code& length_code) {
    literals_ = literals;
    distances_ = distances;
    bits(last ? 1 : 0, 1).bits(2, 2);
    bits(literals.size() - 257, 5).bits(distances.size() - 1, 5).bits(15, 4);
    for (const unsigned i : {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}) {
      bits(i < length_code.size() ? length_code[i] : 0, 3);
    }
    return *this;
  }

  DeflateWriter& dynamic(bool last, const Code& literals, const Code& distances) {
    const Code four_bits(16, 4);
    dynamic_head(last, literals, distances, four_bits);
    for (const unsigned length : literals) symbol(four_bits, length);
    for (const unsigned length : distances) symbol(four_bits, length);
    return *this;
  }

  DeflateWriter& literal(std::size_t number) { return symbol(literals_, number); }
  DeflateWriter& distance(std::size_t number) { return symbol(distances_, number); }
  DeflateWriter& end_block() { return literal(256); }

  DeflateWriter& match(unsigned length, unsigned back) {
    if (length == 258) {
      literal(285);
    } else {
      ranged(literals_, 257, 4, length - 3);
    }
    return ranged(distances_, 0, 2, back - 1);
  }

 private:
  /// After the first two groups of symbols, each group takes one more extra bit.
  DeflateWriter& ranged(const Code& code, unsigned first, unsigned group, unsigned value) {
    for (unsigned i = 0;; ++i) {
      const unsigned extra = std::max(i / group, 1U) - 1;
      if (value < 1U << extra) return symbol(code, first + i).bits(value, extra);
      value -= 1U << extra;
    }
  }

  std::string bytes_;
  unsigned written_ = 0;
  Code literals_;
  Code distances_;
};

}  // namespace windrow::test
