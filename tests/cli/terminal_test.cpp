#include "cli/shell.hpp"

namespace windrow::test {
namespace {

using testing::ContainsRegex;
using Terminal = ShellTest;

/// What stays on the screen, where a carriage return lets later text cover earlier text.
std::string screen_after(const std::string& bytes) {
  Strings lines;
  for (const std::string& line : split(bytes, "\n")) {
    std::string shown;
    for (const std::string& stroke : split(line, "\r")) shown.replace(0, stroke.size(), stroke);
    lines.push_back(shown.substr(0, shown.find_last_not_of(' ') + 1));
  }
  return join(lines, "\n");
}

std::string without_time(const std::string& messages) {
  Strings lines = lines_of(messages);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("Time:"); });
  return join(lines, "\n");
}

constexpr const char* kBar = R"(\[=*>? *\] +[0-9]+% .*B/s .* left)";

TEST_F(Terminal, TheBarFitsAndLeavesOnlyTheMessagesBehind) {
  const std::string scan = "windrow scan in.vcf.gz --chunk-size 4kB -o out.tsv";
  const Outcome outcome = run_with_terminal(scan + " 2>&3", 50);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.terminal, ContainsRegex(kBar));
  for (const std::string& stroke : split(outcome.terminal, "\r\n")) {
    if (stroke.starts_with('[')) {
      EXPECT_LT(stroke.size(), 50U) << stroke;
    }
  }
  EXPECT_EQ(without_time(screen_after(outcome.terminal)), without_time(run(scan).err));
}

TEST_F(Terminal, TheBarIsErasedBeforeAnError) {
  folder.write("cut.vcf.gz", read_file(folder.path("in.vcf.gz")).substr(0, 60'000));
  const std::string scan = "windrow scan cut.vcf.gz --chunk-size 4kB";
  const Outcome outcome = run_with_terminal(scan + " 2>&3", 80);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(screen_after(outcome.terminal), run(scan).err);
}

TEST_F(Terminal, TheBarDoesNotGarbleATableOnTheSameScreen) {
  for (const std::string window : {"10kb", "5"}) {
    const std::string scan = "windrow scan in.vcf.gz --chunk-size 4kB --window " + window;
    const std::string screen = screen_after(run_with_terminal(scan + " >&3 2>&3", 80).terminal);
    EXPECT_TRUE(without_time(screen) == without_time(output_of(scan + " 2>&1"))) << window;
  }
}

TEST_F(Terminal, QuietDrawsNothing) {
  const Outcome outcome = run_with_terminal("windrow scan in.vcf.gz --quiet 2>&3", 80);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.terminal, "");
}

}  // namespace
}  // namespace windrow::test
