#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/stop_check.hpp"
#include "windrow/error.hpp"

namespace windrow {

/// Cores that this process may run on.
unsigned available_threads();

/// Runs tasks on up to a given number of threads, which start as work arrives.
class ThreadPool {
 public:
  /// Work that frees memory, such as printing rows, goes ahead of work that fills it.
  enum class Priority { normal, urgent };

  explicit ThreadPool(unsigned threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] unsigned size() const { return size_; }
  /// Safe from any thread, and from a task.
  void submit(std::function<void()> task, Priority priority);

 private:
  void work();

  std::atomic<unsigned> size_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> normal_;
  std::deque<std::function<void()>> urgent_;
  std::size_t idle_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

/// Tasks that run in any order and whose results, or exceptions, come back in the order given.
/// Destruction waits for them, so they may refer to whatever outlives this object. It makes
/// `check_for_stop` throw in them, which a long task should therefore call.
///
/// A task is destroyed as soon as it has run, so a result that waits for its turn does not keep the
/// task's input in memory. Its result or exception belongs to this object, and is never destroyed
/// by a worker.
template <class Result>
class OrderedTasks {
 public:
  OrderedTasks(ThreadPool& pool, ThreadPool::Priority priority)
      : pool_(pool), priority_(priority) {}
  OrderedTasks(const OrderedTasks&) = delete;
  OrderedTasks& operator=(const OrderedTasks&) = delete;
  ~OrderedTasks() {
    abandoned_ = true;
    for (const Outcome& outcome : outcomes_)
      if (outcome.done.valid()) outcome.done.wait();
  }

  template <class Task>
  void push(Task task) {
    Outcome& outcome = outcomes_.emplace_back();
    auto packaged = std::make_shared<std::packaged_task<void()>>(
        [this, &outcome, owned = std::make_unique<Task>(std::move(task))]() mutable {
          run(*owned, outcome);
          owned.reset();
        });
    outcome.done = packaged->get_future();
    pool_.submit([packaged] { (*packaged)(); }, priority_);
  }

  /// Adds a result that needs no task.
  template <class Value = Result>
  void push_result(Value result) {
    outcomes_.emplace_back().result.emplace(std::move(result));
  }

  /// Waits for the oldest task, and calls `check_for_stop` meanwhile.
  Result pop() {
    constexpr std::chrono::milliseconds kBetweenChecks{50};
    while (!outcomes_.front().comes_within(kBetweenChecks)) check_for_stop();
    Outcome outcome = std::move(outcomes_.front());
    outcomes_.pop_front();
    if (outcome.failure) std::rethrow_exception(outcome.failure);
    return static_cast<Result>(std::move(outcome.result).value());
  }

  [[nodiscard]] bool empty() const { return outcomes_.empty(); }
  [[nodiscard]] std::size_t size() const { return outcomes_.size(); }

  /// Whether `pop` would return at once.
  [[nodiscard]] bool ready() const { return !empty() && outcomes_.front().comes_within({}); }

  /// Whether to `pop` before the next `push`: the oldest is ready, or each worker has two already.
  [[nodiscard]] bool should_pop() const {
    return ready() || size() >= 2 * std::size_t{pool_.size()};
  }

 private:
  /// What a task returned or threw. The future only signals that it is there: a worker can be the
  /// last to hold a future's state, and would then destroy its contents after the owner has gone
  /// on.
  struct Outcome {
    std::future<void> done;  ///< Not valid for a result that needed no task.
    std::optional<std::conditional_t<std::is_void_v<Result>, std::monostate, Result>> result;
    std::exception_ptr failure;

    [[nodiscard]] bool comes_within(std::chrono::milliseconds time) const {
      return !done.valid() || done.wait_for(time) == std::future_status::ready;
    }
  };

  template <class Task>
  void run(Task& task, Outcome& outcome) const try {
    const StopCheck check([this] {
      if (abandoned_) throw Error("the work was stopped.");
    });
    if constexpr (std::is_void_v<Result>) {
      task();
      outcome.result.emplace();
    } else {
      outcome.result.emplace(task());
    }
  } catch (...) {
    outcome.failure = std::current_exception();
  }

  ThreadPool& pool_;
  ThreadPool::Priority priority_;
  std::deque<Outcome> outcomes_;  ///< A deque never moves the elements that workers write to.
  std::atomic<bool> abandoned_ = false;
};

/// Runs `task` for each number below `count` on the pool, and hands the results to `take` in that
/// order, on the calling thread. Only a few results wait at a time.
template <class Task, class Take>
void map_in_order(ThreadPool& pool, std::size_t count, Task task, Take take) {
  OrderedTasks<decltype(task(count))> tasks(pool, ThreadPool::Priority::urgent);
  for (std::size_t next = 0; next < count || !tasks.empty();) {
    if (next < count && tasks.size() < 2 * std::size_t{pool.size()} + 1) {
      tasks.push([&task, number = next++] { return task(number); });
    } else {
      take(tasks.pop());
      check_for_stop();
    }
  }
}

/// Runs `task` for each number below `count` on the pool, and waits for all.
template <class Task>
void for_each_on(ThreadPool& pool, std::size_t count, Task task) {
  OrderedTasks<void> tasks(pool, ThreadPool::Priority::urgent);
  for (std::size_t number = 0; number < count; ++number) {
    tasks.push([&task, number] {
      check_for_stop();
      task(number);
    });
  }
  for (; !tasks.empty(); check_for_stop()) tasks.pop();
}

}  // namespace windrow
