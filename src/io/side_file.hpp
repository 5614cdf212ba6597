#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct BGZF;

namespace windrow {

/// The bytes of a file that accompanies the genotypes: plain, gzip or BGZF, on a disk or in a
/// pipe. "-" is standard input. Failures, a truncated file among them, throw Error.
class SideFile {
 public:
  explicit SideFile(std::string path);

  /// The next few kilobytes, valid until the next call. Empty at the end of the file.
  std::string_view read();

  /// False for pipes and for gzip that is not BGZF.
  [[nodiscard]] bool seekable() const { return seekable_; }
  /// A mark of where the next `read` begins, which `seek` returns to.
  [[nodiscard]] std::uint64_t tell() const;
  void seek(std::uint64_t mark);

 private:
  struct Close {
    void operator()(BGZF* file) const;
  };

  std::string path_;
  std::unique_ptr<BGZF, Close> file_;
  std::string buffer_;
  bool seekable_ = false;
  bool end_checked_ = false;
};

}  // namespace windrow
