#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/text_buffer.hpp"
#include "io/file.hpp"

namespace windrow {

/// A unit of work: a range of an input's bytes, cut without regard to lines.
///
/// A compressed chunk is the BGZF blocks that start in the range. Cutting a file at block
/// boundaries would take a serial pass over it, so the range may start inside a block.
struct RawChunk {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool compressed = false;
  bool starts_at_block = true;
  std::shared_ptr<const File> file;  ///< If null, the range is `bytes`.
  std::string bytes;
  std::string damage;              ///< What is wrong with the input right after this chunk.
  std::uint64_t stored_bytes = 0;  ///< Its share of the file, for progress.

  [[nodiscard]] std::size_t size() const { return end - begin; }

  /// The range, and as much after it as its last block may take.
  [[nodiscard]] std::size_t load_size() const;
  void load(char* out) const;

  /// Where the first block seems to start in what `load` gave; `size()` if none does.
  [[nodiscard]] std::size_t first_block(std::string_view loaded) const;
};

/// The blocks that a chunk turned out to hold. Each chunk's must start where the last one's ended.
struct BlockRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool ends_with_marker = false;  ///< The last is empty, as at the end of a file.
};

/// Reads the text of a chunk piece by piece.
class ChunkText {
 public:
  /// `scratch` holds the compressed bytes meanwhile.
  ChunkText(const RawChunk& chunk, std::string& scratch);

  [[nodiscard]] bool done() const { return at_ >= chunk_.size(); }

  /// Appends about `wanted` bytes. At a damaged block, throws DataError and keeps those before it.
  void read(TextBuffer& text, std::size_t wanted);

  [[nodiscard]] const BlockRange& blocks() const { return blocks_; }
  [[nodiscard]] std::uint64_t text_bytes() const { return text_bytes_; }

 private:
  void read_block(TextBuffer& text);

  const RawChunk& chunk_;
  std::string_view loaded_;
  std::size_t at_ = 0;
  BlockRange blocks_;
  std::uint64_t text_bytes_ = 0;
};

}  // namespace windrow
