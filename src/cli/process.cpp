#include "cli/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/console.hpp"
#include "windrow/output.hpp"

namespace windrow::cli {
namespace {

/// Dying by the signal, and not with a status, is what stops a shell's loop on Ctrl-C.
void discard_and_die(int signal_number) {
  OutputFile::discard_all();
  erase_status_line();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = discard_and_die;
  sigfillset(&action.sa_mask);
  for (const int signal_number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU}) {
    struct sigaction inherited {};
    sigaction(signal_number, nullptr, &inherited);
    // What the parent ignores, as `nohup` does, stays ignored.
    if (inherited.sa_handler != SIG_IGN) sigaction(signal_number, &action, nullptr);
  }
  // The write then fails, and is reported with the name of the file.
  std::signal(SIGXFSZ, SIG_IGN);
}

/// After `2>&-` the output file would get descriptor 2, and the notices with it. Each stand-in is
/// opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

void prepare_process() {
  occupy_closed_streams();
  handle_signals();
}

void leave_process(int status) {
#ifdef WINDROW_FULL_EXIT
  std::exit(status);
#else
  std::_Exit(status);
#endif
}

}  // namespace windrow::cli
