#pragma once

#include <chrono>
#include <cstddef>
#include <list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "windrow/output.hpp"
#include "windrow/run.hpp"

namespace windrow::cli {

struct JobOptions {
  std::string output;  ///< Empty or "-": standard output.
  bool quiet = false;
  std::vector<std::string> files_read;  ///< The output may be none of them. "-": standard input.
  /// The version, and the settings that bear on the result. Shards of one job have the same.
  std::string identity{};
};

/// One run of a command as the user sees it: the output, the progress bar and the notices.
class Job {
 public:
  /// Opens the output. Throws UsageError if that is a file which the job reads.
  explicit Job(const JobOptions& options);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  [[nodiscard]] TextSink notice_sink() const;
  /// Sends the notices and the progress of `run` here.
  void watch(RunOptions& run);
  void write(std::string_view text);
  /// Opens another output, named by `option`. Throws UsageError if the job reads or writes it,
  /// but /dev/stdout and /dev/stderr may join a table that goes to standard output.
  TextSink add_output(const std::string& path, const std::string& option);
  /// Completes the outputs: none unless there is room for all.
  void finish();
  /// Prints to standard error, unless the job is quiet.
  void report(std::string_view text) const;

  [[nodiscard]] double seconds() const;

 private:
  struct SideOutput {
    SideOutput(const std::string& path, std::string named_by)
        : file(path), option(std::move(named_by)) {}

    OutputFile file;
    std::string option;
  };

  void tick(const Progress& progress);

  bool quiet_;
  std::vector<std::string> files_read_;
  OutputFile output_;
  std::list<SideOutput> side_outputs_;
  bool output_is_standard_;
  bool output_is_terminal_;
  std::size_t bytes_written_ = 0;
  bool shows_progress_;
  double next_tick_seconds_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace windrow::cli
