#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "io/refusal.hpp"
#include "support/files.hpp"
#include "windrow/output.hpp"

namespace windrow {
namespace {

namespace fs = std::filesystem;
using test::read_file;
using test::TempDir;

constexpr std::size_t kBeyondTheBuffer = 3'000'000;

void write_whole(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

std::ptrdiff_t files_in(const TempDir& dir) {
  return std::distance(fs::directory_iterator(dir.path()), fs::directory_iterator());
}

TEST(OutputFile, ReplacesAnOlderFileOnlyOnCommit) {
  const TempDir dir;
  const std::string path = dir.write("out", "old");
  const std::string text(kBeyondTheBuffer, 'x');
  OutputFile(path).write(text);
  EXPECT_EQ(files_in(dir), 1);

  OutputFile file(path);
  file.write("a");
  file.write(text);
  file.write("z");
  EXPECT_EQ(read_file(path), "old");
  file.commit();
  EXPECT_TRUE(read_file(path) == 'a' + text + 'z');
  EXPECT_EQ(files_in(dir), 1);
}

TEST(OutputFile, DiscardsAllUncommittedFiles) {
  const TempDir dir;
  OutputFile done(dir.path("done"));
  done.commit();
  const OutputFile first(dir.path("first"));
  const OutputFile second(dir.path("second"));
  OutputFile::discard_all();
  EXPECT_EQ(files_in(dir), 1);
  EXPECT_TRUE(fs::exists(dir.path("done")));
}

TEST(OutputFile, KeepsPermissionsOrHonoursTheUmask) {
  const TempDir dir;
  const mode_t usual = ::umask(027);
  write_whole(dir.path("out"), "a");
  EXPECT_EQ(fs::status(dir.path("out")).permissions(), fs::perms{0640});
  fs::permissions(dir.path("out"), fs::perms{0664});
  write_whole(dir.path("out"), "b");
  EXPECT_EQ(fs::status(dir.path("out")).permissions(), fs::perms{0664});
  ::umask(usual);
}

TEST(OutputFile, WritesThroughLinks) {
  const TempDir dir;
  fs::create_symlink("target", dir.path("link"));
  for (const char* text : {"new", "newer"}) {
    write_whole(dir.path("link"), text);
    EXPECT_TRUE(fs::is_symlink(dir.path("link")));
    EXPECT_EQ(read_file(dir.path("target")), text);
  }
}

TEST(OutputFile, AppendsThroughADescriptorAndHoldsBackItsStart) {
  const TempDir dir;
  const int descriptor = ::open(dir.write("log", "old ").c_str(), O_WRONLY | O_APPEND);
  const std::string path = fmt::format("/dev/fd/{}", descriptor);
  OutputFile(path).write("never ");
  write_whole(path, "new");
  ::close(descriptor);
  EXPECT_EQ(read_file(dir.path("log")), "old new");
}

TEST(OutputFile, WritesAPipeInPlaceAndReportsItsClosing) {
  const TempDir dir;
  const std::string path = dir.path("fifo");
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  write_whole(path, "ab");
  std::array<char, 8> bytes{};
  EXPECT_EQ(::read(reader, bytes.data(), bytes.size()), 2);

  OutputFile file(path);
  ::close(reader);
  const auto usual = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_REFUSAL(file.write(std::string(kBeyondTheBuffer, 'x')), "closed the pipe");
  EXPECT_REFUSAL(file.commit(), "closed the pipe");
  std::signal(SIGPIPE, usual);
}

TEST(OutputFile, ReportsAFullDisk) {
  if (!fs::is_character_file("/dev/full")) GTEST_SKIP() << "There is no /dev/full.";
  EXPECT_REFUSAL(write_whole("/dev/full", "a"), "/dev/full: cannot be written: no space");
}

TEST(OutputFile, RefusesABadTargetAtOnce) {
  const TempDir dir;
  EXPECT_REFUSAL(OutputFile(dir.path("absent/out")), "its folder does not exist");
  EXPECT_REFUSAL(OutputFile(dir.path("absent") + '/'), "its folder does not exist");
  EXPECT_REFUSAL(OutputFile(dir.path()), "it is a directory");
  EXPECT_REFUSAL(OutputFile(dir.path(std::string(300, 'x'))), "too long");
  if (::geteuid() != 0) {
    fs::permissions(dir.write("kept", "old"), fs::perms::owner_read);
    EXPECT_REFUSAL(OutputFile(dir.path("kept")), "read-only");
  }
}

}  // namespace
}  // namespace windrow
