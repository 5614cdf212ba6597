// A bare DEFLATE stream, for both of our inflates and for zlib. The first byte chooses the
// alignments, and whether the block's stated size is the true one.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "support/inflate.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace windrow;
  if (size == 0 || size > kBgzfBlockBytes) return 0;
  const unsigned choice = data[0];
  const std::string_view deflated(reinterpret_cast<const char*>(data + 1), size - 1);

  const test::ZlibResult expected = test::inflate_with_zlib(deflated);
  std::size_t stated = expected.text.size();
  if (choice >> 5 == 5) stated -= std::min<std::size_t>(stated, 1);
  if (choice >> 5 == 6) stated = std::min(stated + 1, kBgzfBlockBytes);
  if (choice >> 5 == 7) stated = kBgzfBlockBytes;

  const bool on_warp = size <= 256 && size % 4 == 0;
  const auto found = test::inflate_like_gpu(
      deflated, stated, {choice & 3, choice >> 2 & 3, (choice & 16) != 0, on_warp});
  const bool sound = expected.complete && stated == expected.text.size();
  if (found.has_value() != sound || (sound && found != expected.text)) std::abort();
  const auto on_cpu = test::inflate_like_cpu(deflated, stated);
  if (on_cpu && (!sound || on_cpu != expected.text)) std::abort();
  return 0;
}
