#include "simulate/batches.hpp"

#include <algorithm>
#include <chrono>

#include "core/notices.hpp"

namespace windrow::simulation {
namespace {

struct FinishedBatch {
  Step step;
  std::uint64_t count = 0;
};

}  // namespace

BatchRunner::BatchRunner(const RunOptions& options)
    : options_(options), gpu_(options.backend), pool_(options.threads) {}

std::uint64_t BatchRunner::run(const Batches& batches) {
  std::uint64_t started = 0;
  std::uint64_t done = 0;
  std::uint64_t by_gpu = 0;
  const auto next_span = [&](std::uint64_t most) {
    return Span{started, std::min(most, batches.total - started)};
  };
  const auto finish = [&](const FinishedBatch& batch) {
    batch.step();
    done += batch.count;
    if (options_.on_progress) {
      options_.on_progress({.bytes_done = done, .bytes_total = batches.total, .records = done});
    }
  };
  const auto start = std::chrono::steady_clock::now();
  const std::size_t in_flight = 2 * std::size_t{pool_.size()};
  const auto gpu_would_repay = [&] {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    // Batches come back in order, so as many again as there are threads may be nearly done.
    const std::uint64_t worked = done + pool_.size() * batches.cpu_batch;
    return spent.count() > kSecondsThatRepayGpu / 20 &&
           spent.count() * static_cast<double>(batches.total - started) >
               kSecondsThatRepayGpu * static_cast<double>(worked);
  };

  OrderedTasks<FinishedBatch> tasks(pool_, ThreadPool::Priority::normal);
  while (done < batches.total) {
    while (!gpu_.ready() && started < batches.total && tasks.size() < in_flight) {
      const Span span = next_span(batches.cpu_batch);
      tasks.push([&batches, span] { return FinishedBatch{batches.on_cpu(span), span.count}; });
      started += span.count;
    }
    if (!tasks.empty()) {
      finish(tasks.pop());
      if (batches.suits_gpu && gpu_.undecided() && gpu_would_repay()) gpu_.start_in_background();
      continue;
    }
    const Span span = next_span(batches.gpu_batch);
    if (auto step = gpu_.attempt([&] { return batches.on_gpu(span); })) {
      started += span.count;
      by_gpu += span.count;
      finish({std::move(*step), span.count});
    }
  }
  Notices notices(options_.on_notice);
  gpu_.explain(notices);
  return by_gpu;
}

}  // namespace windrow::simulation
