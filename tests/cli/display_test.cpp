#include <gmock/gmock.h>

#include "cli/console.hpp"
#include "cli/progress.hpp"

namespace windrow::cli {
namespace {

constexpr Progress kQuarterDone = {
    .bytes_done = 25, .bytes_total = 100, .text_bytes = 42'000'000'000, .records = 7};

TEST(Display, ProgressShowsShareRateAndTimeLeft) {
  EXPECT_EQ(format_progress(kQuarterDone, 2, 38), "[==>     ]  25%  21.0 GB/s   0:06 left");
}

TEST(Display, ProgressOnAPipeShowsWhatWasRead) {
  Progress progress = kQuarterDone;
  progress.bytes_total = 0;
  EXPECT_EQ(format_progress(progress, 2, 79), "42.0 GB  21.0 GB/s  7 records  0:02");
}

TEST(Display, ProgressFitsEveryWidthFromStartToFinish) {
  for (const std::uint64_t done : {0U, 1U, 100U, 150U}) {
    Progress progress = kQuarterDone;
    progress.bytes_done = done;
    for (std::size_t width = 0; width < 100; ++width) {
      EXPECT_LE(format_progress(progress, 0, width).size(), width);
      EXPECT_LE(format_progress(progress, 1e6, width).size(), width);
    }
  }
}

TEST(Display, QuantitiesRoundIntoTheNextUnit) {
  EXPECT_EQ(format_bytes(999), "999 B");
  EXPECT_EQ(format_bytes(999'600), "1.00 MB");
  EXPECT_EQ(format_duration(0.008), "8 ms");
  EXPECT_EQ(format_duration(0.9996), "1.00 s");
  EXPECT_EQ(format_duration(3725), "1:02:05");
}

TEST(Display, TheBackEndIsNamedByWhatTheGpuDecoded) {
  EXPECT_EQ(format_text_back_end(0, 1000), "cpu");
  EXPECT_EQ(format_text_back_end(1000, 1000), "cuda");
  EXPECT_EQ(format_text_back_end(999, 1000), "cuda for 99% of the text, cpu for the rest");
}

TEST(Display, TextInAnyLanguageIsPrintable) {
  EXPECT_EQ(printable("Åland\t東京 🧬\n"), "Åland\t東京 🧬\n");
}

TEST(Display, ControlsAndBrokenCharactersAreEscaped) {
  EXPECT_EQ(printable("\x1b[2J\r\a\x7f"), R"(\x1b[2J\x0d\x07\x7f)");
  EXPECT_EQ(printable("\xc2\x9b \x9b \xc0\x9b \xe6\x9d"), R"(\xc2\x9b \x9b \xc0\x9b \xe6\x9d)");
  EXPECT_EQ(printable("\xed\xa0\x80 \xf4\x90\x80\x80"), R"(\xed\xa0\x80 \xf4\x90\x80\x80)");
}

}  // namespace
}  // namespace windrow::cli
