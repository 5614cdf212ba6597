#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

namespace windrow::test {

struct Outcome {
  int status = -1;  ///< -1 if the process died by a signal.
  int signal = 0;
  std::string out;
  std::string err;
  std::string terminal;  ///< Every byte that `run_with_terminal` saw.
};

/// Runs `sh` in a fresh folder, with `windrow` on the path. The folder holds copies of the sample:
/// in.vcf.gz, pops.tsv and genes.bed.
class ShellTest : public testing::Test {
 protected:
  ShellTest();

  Outcome run(const std::string& script);
  /// Descriptor 3 of the script is a terminal of that many columns.
  Outcome run_with_terminal(const std::string& script, unsigned short columns);
  /// A script that starts with `exec` has the process ID of the program.
  pid_t start(const std::string& script, int terminal = -1);
  Outcome wait_for(pid_t process);

  /// Expects success, and returns standard output.
  std::string output_of(const std::string& script);
  /// Expects the status, nothing on standard output, and `words` in the message.
  void expect_failure(const std::string& script, int status, const std::string& words);

  /// The names in the folder, hidden ones included, sorted.
  [[nodiscard]] Strings files() const;

  /// The environment variable WINDROW_PROGRAM overrides the build's setting.
  static std::string program();

  TempDir folder;

 private:
  TempDir captures_;
};

}  // namespace windrow::test
