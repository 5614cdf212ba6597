// The floor under any reader of BGZF on the CPU: read, inflate and check every block, and do
// nothing with the text. Prints the bytes of text.
//
//   bare_inflate THREADS FILE...

#include <fcntl.h>
#include <libdeflate.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

/// Small enough to stay in the cache beside the text, and to keep all threads busy to the end.
constexpr std::size_t kShareBytes = 256 << 10;
constexpr std::size_t kMostBlockBytes = 64 << 10;
constexpr std::size_t kHeaderBytes = 18;
constexpr std::size_t kTrailerBytes = 8;
/// Bytes 10 to 15 of a block's header: the length of the extra field, its name and its size.
constexpr std::string_view kExtraField{"\6\0BC\2\0", 6};
constexpr std::string_view kGzipMagic = "\x1f\x8b\x08\x04";

template <typename Integer>
Integer load(const char* bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

bool starts_block(std::string_view bytes) {
  return bytes.size() >= kHeaderBytes && bytes.starts_with(kGzipMagic) &&
         bytes.substr(10).starts_with(kExtraField);
}

struct Totals {
  std::uint64_t stored_bytes = 0;
  std::uint64_t text_bytes = 0;

  void operator+=(const Totals& other) {
    stored_bytes += other.stored_bytes;
    text_bytes += other.text_bytes;
  }
};

class Worker {
 public:
  explicit Worker(int file) : file_(file) {}

  /// Inflates the blocks that start in the share at `offset`. The first is found by its header,
  /// so no thread waits for another.
  Totals inflate_share(std::uint64_t offset) {
    std::size_t loaded = read(offset, 0, kShareBytes + kHeaderBytes);
    const std::string_view share(stored_.data(), loaded);
    std::size_t at = share.find(kGzipMagic);
    while (at != std::string_view::npos && !starts_block(share.substr(at))) {
      at = share.find(kGzipMagic, at + 1);
    }
    Totals totals;
    while (at < std::min(kShareBytes, share.size())) {
      if (!starts_block(share.substr(at))) throw std::runtime_error("a header is damaged");
      const std::size_t size = load<std::uint16_t>(&stored_[at + kHeaderBytes - 2]) + 1U;
      if (at + size > loaded) loaded = read(offset, loaded, at + size);
      if (at + size > loaded || size < kHeaderBytes + kTrailerBytes) {
        throw std::runtime_error("a block is cut short");
      }
      totals += {.stored_bytes = size, .text_bytes = inflate_block(&stored_[at], size)};
      at += size;
    }
    return totals;
  }

 private:
  /// Fills the buffer from `begin` to `end`, or to the end of the file, and returns where.
  std::size_t read(std::uint64_t offset, std::size_t begin, std::size_t end) {
    const ssize_t got =
        pread(file_, &stored_[begin], end - begin, static_cast<off_t>(offset + begin));
    if (got < 0) throw std::runtime_error("cannot be read");
    return begin + static_cast<std::size_t>(got);
  }

  std::size_t inflate_block(const char* block, std::size_t size) {
    const char* trailer = block + size - kTrailerBytes;
    const auto length = load<std::uint32_t>(trailer + 4);
    if (length > text_.size() ||
        libdeflate_deflate_decompress(inflater_.get(), block + kHeaderBytes,
                                      size - kHeaderBytes - kTrailerBytes, text_.data(), length,
                                      nullptr) != LIBDEFLATE_SUCCESS ||
        libdeflate_crc32(0, text_.data(), length) != load<std::uint32_t>(trailer)) {
      throw std::runtime_error("a block is damaged");
    }
    return length;
  }

  int file_;
  std::vector<char> stored_ = std::vector<char>(kShareBytes + kMostBlockBytes);
  std::vector<char> text_ = std::vector<char>(kMostBlockBytes);
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
};

std::uint64_t inflate_file(const std::string& path, int threads) {
  const std::uint64_t size = std::filesystem::file_size(path);
  const int file = open(path.c_str(), O_RDONLY);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    Worker worker(file);
    Totals totals;
    for (auto at = next.fetch_add(kShareBytes); at < size; at = next.fetch_add(kShareBytes)) {
      totals += worker.inflate_share(at);
    }
    return totals;
  };
  std::vector<std::future<Totals>> workers(static_cast<std::size_t>(threads));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  Totals totals;
  for (auto& worker : workers) totals += worker.get();
  close(file);
  if (totals.stored_bytes != size) throw std::runtime_error("is not BGZF throughout");
  return totals.text_bytes;
}

}  // namespace

int main(int argc, char** argv) {
  const int threads = argc > 2 ? std::atoi(argv[1]) : 0;
  if (threads < 1) {
    std::fputs("Usage: bare_inflate THREADS FILE...\n", stderr);
    return 2;
  }
  std::uint64_t text_bytes = 0;
  for (int index = 2; index < argc; ++index) {
    try {
      text_bytes += inflate_file(argv[index], threads);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", argv[index], error.what());
      return 1;
    }
  }
  std::puts(std::to_string(text_bytes).c_str());
}
