#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace windrow {

/// The most that a BGZF block holds, before and after inflating.
inline constexpr std::size_t kBgzfBlockBytes = 65'536;

struct BgzfBlock {
  enum class State : std::uint8_t { whole, cut_short, invalid };

  State state = State::invalid;
  std::uint32_t size = 0;  ///< Of the block as stored.
  std::string_view deflated;
  std::uint32_t text_bytes = 0;
  std::uint32_t crc = 0;
};

/// Reads the framing of the block that `bytes` starts with.
BgzfBlock parse_bgzf_block(std::string_view bytes);

/// The first offset at which a whole block seems to start, or npos. Compressed data can imitate a
/// block, so the caller must check that the block before it ends there.
std::size_t find_bgzf_block(std::string_view bytes);

/// Inflates a block into `out`, which has room for its `text_bytes` and kTextPadding, and checks
/// the CRC. Throws DataError, naming `file_offset`, unless the block is whole and sound.
void inflate_bgzf_block(const BgzfBlock& block, std::uint64_t file_offset, char* out);

}  // namespace windrow
