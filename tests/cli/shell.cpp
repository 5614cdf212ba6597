#include "cli/shell.hpp"

#include <fcntl.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace windrow::test {

namespace fs = std::filesystem;

ShellTest::ShellTest() {
  folder.write("in.vcf.gz", read_file(test_data_path("sample.vcf.gz")));
  folder.write("pops.tsv", read_file(test_data_path("populations.tsv")));
  folder.write("genes.bed", read_file(test_data_path("genes.bed")));
  fs::create_symlink(program(), captures_.path("windrow"));
}

std::string ShellTest::program() {
  const char* const chosen = std::getenv("WINDROW_PROGRAM");
  return fs::absolute(chosen != nullptr ? chosen : WINDROW_PROGRAM);
}

pid_t ShellTest::start(const std::string& script, int terminal) {
  Strings words = {"sh",
                   "-c",
                   R"(cd "$1" && PATH="$2:$PATH" && exec </dev/null >"$2/out" 2>"$2/err")"
                   "\n" +
                       script,
                   "sh",
                   folder.path(),
                   captures_.path()};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (terminal >= 0) posix_spawn_file_actions_adddup2(&actions, terminal, 3);
  // The test may itself run in the background or under nohup, with signals ignored.
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t process = 0;
  const int error = posix_spawnp(&process, "sh", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("Cannot start sh.");
  return process;
}

Outcome ShellTest::wait_for(pid_t process) {
  int status = 0;
  if (waitpid(process, &status, 0) != process) throw std::runtime_error("Cannot wait for sh.");
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .out = read_file(captures_.path("out")),
          .err = read_file(captures_.path("err")),
          .terminal = ""};
}

Outcome ShellTest::run(const std::string& script) {
  return wait_for(start(script));
}

Outcome ShellTest::run_with_terminal(const std::string& script, unsigned short columns) {
  winsize size{};
  size.ws_col = columns;
  int screen = -1;
  int terminal = -1;
  if (openpty(&screen, &terminal, nullptr, nullptr, &size) != 0) {
    throw std::runtime_error("Cannot open a terminal.");
  }
  const pid_t process = start(script, terminal);
  close(terminal);
  std::string shown;
  std::array<char, 4096> piece{};
  for (ssize_t got = 0; (got = read(screen, piece.data(), piece.size())) > 0;) {
    shown.append(piece.data(), static_cast<std::size_t>(got));
  }
  Outcome outcome = wait_for(process);
  close(screen);
  outcome.terminal = shown;
  return outcome;
}

std::string ShellTest::output_of(const std::string& script) {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
  return outcome.out;
}

void ShellTest::expect_failure(const std::string& script, int status, const std::string& words) {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, status) << script << '\n' << outcome.err;
  EXPECT_EQ(outcome.out, "") << script;
  EXPECT_THAT(outcome.err, testing::HasSubstr(words)) << script;
}

Strings ShellTest::files() const {
  Strings names;
  for (const auto& entry : fs::directory_iterator(folder.path())) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace windrow::test
