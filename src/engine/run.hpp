#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/notices.hpp"
#include "exec/executor.hpp"
#include "source/source.hpp"
#include "windrow/run.hpp"

namespace windrow {

class Analysis;

/// An analysis throws this during Run::preview, once it has learnt what it wanted to know.
struct ReadEnough : std::exception {};

/// One pass over some inputs, with the threads, GPUs and notices that its analyses share. It must
/// outlive them.
class Run {
 public:
  /// Opens the first input. Those that are named in `feeds` are arrays, and not files. Throws
  /// Error.
  Run(std::vector<std::string> inputs, const RunOptions& options, GenotypeFeeds feeds = {})
      : notices(options.on_notice),
        executor(options),
        source(std::move(inputs), executor, notices, true, std::move(feeds)) {}

  /// Reads the inputs once, and has every analysis process and merge each of its batches. It can be
  /// called once.
  void read(std::span<Analysis* const> analyses);
  void read(Analysis& analysis);

  /// Does `read` until the analysis throws ReadEnough. If the inputs end first, it calls `at_end`,
  /// which may throw that too.
  template <class AtEnd>
  void preview(Analysis& analysis, AtEnd at_end) {
    try {
      read(analysis);
      at_end();
    } catch (const ReadEnough&) {
    }
  }

  /// Does `read`, and then finishes each analysis in turn.
  void complete(std::span<Analysis* const> analyses);
  void complete(Analysis& analysis);

  /// While `complete` finishes the analyses, this is the place among them of the present one.
  std::optional<std::size_t> finishing;
  Notices notices;
  Executor executor;
  Source source;
};

}  // namespace windrow
