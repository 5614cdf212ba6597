#include "exec/ranges.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace windrow {
namespace {

class RangeRunner {
 public:
  RangeRunner(const RangeJob& job, Executor& executor) : job_(job), executor_(executor) {
    for (const RangeWork& work : job.ranges) total_cost_ += cost_of(work, work.total);
  }

  std::uint64_t run() {
    Slices slices(executor_.pool(), ThreadPool::Priority::normal);
    for (const RangeWork& work : job_.ranges) {
      for (Span rest{0, work.total}; rest.count > 0;) {
        const bool may_use_gpu = !job_.needs_cpu && (job_.suits_gpu || executor_.gpu_is_demanded());
        const std::size_t gpus = may_use_gpu ? executor_.gpus() : 0;
        if (slices.size() >= (gpus > 0 ? gpus * job_.slices_on_each_gpu : cpu_slices())) {
          deliver(slices.pop());
        } else {
          submit(work, rest, gpus > 0, slices);
        }
      }
    }
    while (!slices.empty()) deliver(slices.pop());
    return gpu_items_;
  }

 private:
  struct Finished {
    const RangeWork* work;
    Span span;
    bool for_gpu;
    std::optional<Delivery> delivery;  ///< Nothing if the GPU failed.
  };
  using Slices = OrderedTasks<Finished>;

  static double cost_of(const RangeWork& work, std::uint64_t items) {
    return work.item_cost * static_cast<double>(items);
  }

  [[nodiscard]] std::size_t cpu_slices() const { return 2 * std::size_t{executor_.threads()}; }

  /// Takes a slice off the front of `rest`.
  void submit(const RangeWork& work, Span& rest, bool for_gpu, Slices& slices) {
    const Span span{rest.first, std::min(rest.count, for_gpu ? work.gpu_slice : work.cpu_slice)};
    rest = {rest.first + span.count, rest.count - span.count};
    slices.push([this, &work, span, for_gpu] {
      Finished finished{&work, span, for_gpu, std::nullopt};
      if (for_gpu) {
        finished.delivery =
            executor_.try_on_gpu([&](GpuContext& gpu) { return work.on_gpu(gpu, span); });
      } else {
        const auto start = CpuPace::Clock::now();
        finished.delivery = work.on_cpu(span);
        pace_.add(start, static_cast<std::uint64_t>(cost_of(work, span.count)));
      }
      return finished;
    });
  }

  void deliver(const Finished& finished) {
    if (finished.delivery) return complete(finished, *finished.delivery);
    Slices again(executor_.pool(), ThreadPool::Priority::normal);
    for (Span rest = finished.span; rest.count > 0 || !again.empty();) {
      if (rest.count > 0 && again.size() < cpu_slices()) {
        submit(*finished.work, rest, false, again);
      } else if (const Finished redone = again.pop(); redone.delivery) {
        complete(redone, *redone.delivery);
      }
    }
  }

  void complete(const Finished& finished, const Delivery& delivery) {
    delivery();
    if (finished.for_gpu) gpu_items_ += finished.span.count;
    items_ += finished.span.count;
    done_cost_ = std::min(done_cost_ + cost_of(*finished.work, finished.span.count), total_cost_);
    // The first slices run with cold caches, so the pace counts only after a while.
    if (job_.suits_gpu && pace_.seconds() > kSecondsThatRepayGpu / 20) {
      executor_.expect_work(pace_.seconds_for(total_cost_ - static_cast<double>(pace_.units())));
    }
    if (const auto& on_progress = executor_.options().on_progress) {
      on_progress({.bytes_done = static_cast<std::uint64_t>(done_cost_),
                   .bytes_total = static_cast<std::uint64_t>(total_cost_),
                   .records = job_.counts_records ? items_ : 0});
    }
  }

  const RangeJob& job_;
  Executor& executor_;
  CpuPace pace_;
  double total_cost_ = 0;
  double done_cost_ = 0;
  std::uint64_t items_ = 0;
  std::uint64_t gpu_items_ = 0;
};

}  // namespace

std::uint64_t run_ranges(const RangeJob& job, Executor& executor, Notices& notices) {
  executor.start_gpus_if_demanded();
  const std::uint64_t gpu_items = RangeRunner(job, executor).run();
  executor.explain_gpu_failure(notices);
  return gpu_items;
}

}  // namespace windrow
