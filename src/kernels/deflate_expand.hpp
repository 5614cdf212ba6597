#pragma once

// The second half of inflating: a warp turns one block's tokens into text.

#include <cstdint>

#include "kernels/deflate_tokens.hpp"
#include "kernels/warp.hpp"

namespace windrow {
namespace detail {

/// The four bytes at any offset, from the two aligned words around them.
WINDROW_HD std::uint32_t word_at(const char* text, std::uint32_t offset) {
  const char* aligned = text + (offset & ~3U);
  return bytes_from(load<std::uint32_t>(aligned), load<std::uint32_t>(aligned + 4), offset % 4);
}

/// One lane's part in copying a match to offset `to`. Where a match overlaps itself it repeats the
/// `distance` bytes before it, so no lane reads what another writes.
WINDROW_HD void copy_match(unsigned lane, char* text, std::uint32_t to, std::uint32_t length,
                           std::uint32_t distance) {
  const std::uint32_t from = to - distance;
  const bool overlaps = distance < length;
  if (!overlaps && length <= kLanes) {
    if (lane < length) text[to + lane] = text[from + lane];
    return;
  }
  if (overlaps && distance != 4) {
    for (std::uint32_t i = lane; i < length; i += kLanes) text[to + i] = text[from + i % distance];
    return;
  }
  // Long matches go a word a lane. In genotypes many are runs of one four-byte call.
  const std::uint32_t head = -to % 4;
  const std::uint32_t tail = length - (length - head) % 4;
  const std::uint32_t first = head + 4 * lane;
  const std::uint32_t second = first + 4 * kLanes;
  const std::uint32_t edge = lane < head ? lane : tail + lane - head;
  std::uint32_t first_word = 0;
  std::uint32_t second_word = 0;
  char edge_byte = 0;
  if (overlaps) {
    const std::uint32_t call = word_at(text, from);
    first_word = second_word = bytes_from(call, call, head);
    edge_byte = static_cast<char>(call >> 8 * (edge % 4));
  } else {
    if (first < tail) first_word = word_at(text, from + first);
    if (second < tail) second_word = word_at(text, from + second);
    if (edge < length) edge_byte = text[from + edge];
  }
  if (first < tail) store(text + to + first, first_word);
  if (second < tail) store(text + to + second, second_word);
  if (edge < length) text[to + edge] = edge_byte;
}

}  // namespace detail

/// `text` is aligned to four bytes and has eight to spare after the block.
template <class Warp>
WINDROW_HD void expand_block(Warp warp, const TextBlock& block, const Token* tokens,
                             std::uint32_t count, char* text) {
  tokens += block.tokens;
  text += block.text & ~std::uint64_t{3};
  auto done = static_cast<std::uint32_t>(block.text % 4);
  Token next = warp.lane() < count ? tokens[warp.lane()] : 0;
  for (std::uint32_t i = warp.lane() + kLanes; i - warp.lane() - kLanes < count; i += kLanes) {
    const Token token = next;
    next = i < count ? tokens[i] : 0;
    const std::uint32_t length = token % (1U << kTokenLengthBits);
    const std::uint32_t end = done + inclusive_sum(warp, length);
    const std::uint32_t to = end - length;
    if (length == 1) text[to] = static_cast<char>(token >> kTokenLengthBits);
    for (std::uint32_t matches = warp.ballot(length > 1); matches != 0; matches &= matches - 1) {
      const unsigned owner = lowest_bit(matches);
      const Token match = warp.shuffle(token, owner);
      const std::uint32_t target = warp.shuffle(to, owner);
      warp.sync();
      detail::copy_match(warp.lane(), text, target, match % (1U << kTokenLengthBits),
                         match >> kTokenLengthBits);
    }
    done = warp.shuffle(end, kLanes - 1);
  }
}

}  // namespace windrow
