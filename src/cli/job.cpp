#include "cli/job.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

constexpr double kSecondsBetweenTicks = 0.1;
/// OutputFile passes nothing on to a terminal or a pipe before it has this much.
constexpr std::size_t kHeldBackBytes = 1'000'000;

bool is_standard_stream(const std::string& path) {
  return path.empty() || path == "-";
}

/// Follows links. `stream` stands in for "-".
bool look_up(const std::string& path, int stream, struct stat& status) {
  return (is_standard_stream(path) ? fstat(stream, &status) : stat(path.c_str(), &status)) == 0;
}

const std::string& checked_output(const JobOptions& options) {
  struct stat output {};
  if (!look_up(options.output, STDOUT_FILENO, output) || !S_ISREG(output.st_mode)) {
    return options.output;
  }
  for (const std::string& path : options.files_read) {
    struct stat input {};
    if (look_up(path, STDIN_FILENO, input) && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
      throw UsageError(fmt::format(
          "The output would overwrite the input '{}'. Give the output another name.", path));
    }
  }
  return options.output;
}

bool is_terminal(const std::string& output) {
  if (is_standard_stream(output)) return isatty(STDOUT_FILENO) != 0;
  struct stat status {};
  return output != "/dev/null" && stat(output.c_str(), &status) == 0 && S_ISCHR(status.st_mode);
}

/// Ends the run as its next write would, which may be a megabyte of table away.
void stop_if_pipe_is_closed() {
  pollfd output{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
  if (poll(&output, 1, 0) <= 0 || (output.revents & POLLERR) == 0) return;
  std::raise(SIGPIPE);
  throw Error("standard output: the reader closed the pipe before the end.");
}

}  // namespace

Job::Job(const JobOptions& options)
    : quiet_(options.quiet),
      output_(checked_output(options)),
      output_is_standard_(is_standard_stream(options.output)),
      output_is_terminal_(is_terminal(options.output)),
      shows_progress_(!options.quiet && isatty(STDERR_FILENO) != 0) {}

Job::~Job() {
  erase_status_line();
}

void Job::watch(RunOptions& run) {
  run.on_notice = [this](std::string_view text) {
    report(fmt::format("windrow: note: {}\n", text));
  };
  run.on_progress = [this](const Progress& progress) { tick(progress); };
}

void Job::write(std::string_view text) {
  const bool was_held_back = bytes_written_ < kHeldBackBytes;
  bytes_written_ += text.size();
  if (was_held_back && bytes_written_ >= kHeldBackBytes) {
    // Rows may reach the screen from here on, if only through `head`.
    erase_status_line();
    next_tick_seconds_ = seconds() + kSecondsBetweenTicks;
    if (output_is_terminal_) shows_progress_ = false;
  }
  output_.write(text);
}

void Job::finish() {
  erase_status_line();
  output_.commit();
}

void Job::report(std::string_view text) const {
  if (!quiet_) print_message(text);
}

double Job::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Job::tick(const Progress& progress) {
  const double now = seconds();
  if (now < next_tick_seconds_) return;
  next_tick_seconds_ = now + kSecondsBetweenTicks;
  if (output_is_standard_) stop_if_pipe_is_closed();
  const std::size_t width = shows_progress_ ? status_line_width() : 0;
  if (width > 0) draw_status_line(format_progress(progress, now, width));
}

}  // namespace windrow::cli
