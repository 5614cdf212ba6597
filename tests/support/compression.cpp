#include "compression.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <cstdint>
#include <memory>
#include <stdexcept>

namespace windrow::test {
namespace {

using namespace std::string_literals;

std::string little_endian(std::uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string gzip_trailer(std::string_view bytes) {
  const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return little_endian(crc, 4) + little_endian(bytes.size(), 4);
}

}  // namespace

std::string deflated(std::string_view bytes, int level, int strategy) {
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, strategy) != Z_OK) {
    throw std::runtime_error("zlib refuses this level or strategy");
  }
  std::string packed(deflateBound(&stream, bytes.size()) + 16, '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const int status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) throw std::runtime_error("zlib did not finish the stream");
  return packed;
}

std::string gzip(std::string_view bytes) {
  return "\x1f\x8b\x08\0\0\0\0\0\0\xff"s + deflated(bytes) + gzip_trailer(bytes);
}

std::string bgzf_block(std::string_view bytes, const BgzfStyle& style) {
  const std::string body = deflated(bytes, style.level, style.strategy);
  const std::size_t extra_bytes = style.extra_before.size() + 6 + style.extra_after.size();
  const std::size_t block_bytes = 12 + extra_bytes + body.size() + 8;
  if (block_bytes > 65'536) throw std::runtime_error("these bytes do not fit a BGZF block");
  std::string block = "\x1f\x8b\x08\x04\0\0\0\0\0\xff"s + little_endian(extra_bytes, 2);
  block += style.extra_before;
  block += "BC" + little_endian(2, 2) + little_endian(block_bytes - 1, 2);
  block += style.extra_after;
  return block + body + gzip_trailer(bytes);
}

std::string bgzf(std::string_view bytes, const BgzfStyle& style) {
  std::string file;
  for (std::size_t at = 0; at < bytes.size(); at += style.block_bytes) {
    file += bgzf_block(bytes.substr(at, style.block_bytes), style);
  }
  return file + bgzf_block("");
}

std::string read_inflated(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::string text;
  std::string piece(1 << 16, '\0');
  for (;;) {
    const int count = gzread(file.get(), piece.data(), static_cast<unsigned>(piece.size()));
    if (count < 0) throw std::runtime_error("cannot inflate " + path);
    if (count == 0) return text;
    text.append(piece, 0, static_cast<std::size_t>(count));
  }
}

}  // namespace windrow::test
