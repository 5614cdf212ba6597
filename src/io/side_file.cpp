#include "io/side_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hts.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "windrow/error.hpp"

namespace windrow {
namespace {

constexpr std::size_t kReadBytes = 16384;

[[noreturn]] void cannot_open(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot be opened: {}. Check the path.", path, cause));
}

}  // namespace

void SideFile::Close::operator()(BGZF* file) const {
  bgzf_close(file);
}

SideFile::SideFile(std::string path) : path_(std::move(path)), buffer_(kReadBytes, '\0') {
  hts_set_log_level(HTS_LOG_OFF);
  // htslib gets a descriptor because it would take some names for URLs.
  const int descriptor =
      path_ == "-" ? ::dup(STDIN_FILENO) : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) cannot_open(path_);
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
    ::close(descriptor);
    throw Error(fmt::format("{}: is a directory. Name a file.", path_));
  }
  file_.reset(bgzf_dopen(descriptor, "r"));
  if (!file_) cannot_open(path_);
  seekable_ = S_ISREG(status.st_mode) && bgzf_compression(file_.get()) != gzip;
}

std::string_view SideFile::read() {
  const bool at_plain_start = tell() == 0 && bgzf_compression(file_.get()) == no_compression;
  const ssize_t size = bgzf_read(file_.get(), buffer_.data(), buffer_.size());
  // htslib takes gzip that was cut inside its header for plain text.
  bool damaged = size < 0 || (at_plain_start && buffer_.starts_with("\x1F\x8B"));
  if (size == 0 && !std::exchange(end_checked_, true)) {
    // Only the empty block at its end shows that BGZF was not cut between two blocks.
    damaged = bgzf_compression(file_.get()) == bgzf && file_->last_block_eof == 0;
  }
  if (damaged) {
    throw Error(fmt::format("{}: the file is truncated or damaged. Copy or make it again.", path_));
  }
  return {buffer_.data(), static_cast<std::size_t>(size)};
}

std::uint64_t SideFile::tell() const {
  return static_cast<std::uint64_t>(bgzf_tell(file_));
}

void SideFile::seek(std::uint64_t mark) {
  if (bgzf_seek(file_.get(), static_cast<std::int64_t>(mark), SEEK_SET) < 0) {
    throw Error(fmt::format("{}: cannot be read a second time. Copy it to a local disk.", path_));
  }
}

}  // namespace windrow
