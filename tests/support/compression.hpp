#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace windrow::test {

/// How to write a BGZF file. The defaults are those of bgzip.
struct BgzfStyle {
  std::size_t block_bytes = 65'280;
  int level = 6;
  int strategy = 0;                    ///< zlib's, such as Z_FIXED.
  std::string_view extra_before = {};  ///< Whole gzip subfields, written before BC.
  std::string_view extra_after = {};
};

/// A bare DEFLATE stream.
std::string deflated(std::string_view bytes, int level = 6, int strategy = 0);

/// One gzip member that is not a BGZF block.
std::string gzip(std::string_view bytes);

/// One block. With no bytes and the default style, it is the end-of-file marker.
std::string bgzf_block(std::string_view bytes, const BgzfStyle& style = {});

/// A whole file, with its end-of-file marker.
std::string bgzf(std::string_view bytes, const BgzfStyle& style = {});

/// The contents of a plain, gzip or BGZF file.
std::string read_inflated(const std::string& path);

}  // namespace windrow::test
