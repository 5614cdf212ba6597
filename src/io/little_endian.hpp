#pragma once

#include <bit>
#include <cstring>

namespace windrow {

/// `bytes` need not be aligned, as they must for htslib's le_to_u32 under a sanitizer.
template <class Integer>
Integer load_little_endian(const void* bytes) {
  static_assert(std::endian::native == std::endian::little);
  Integer value = 0;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace windrow
