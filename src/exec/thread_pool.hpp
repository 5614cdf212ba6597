#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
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
template <class Result>
class OrderedTasks {
 public:
  OrderedTasks(ThreadPool& pool, ThreadPool::Priority priority)
      : pool_(pool), priority_(priority) {}
  OrderedTasks(const OrderedTasks&) = delete;
  OrderedTasks& operator=(const OrderedTasks&) = delete;
  ~OrderedTasks() {
    abandoned_ = true;
    for (const auto& result : results_) result.wait();
  }

  template <class Task>
  void push(Task task) {
    auto packaged = std::make_shared<std::packaged_task<Result()>>(std::move(task));
    results_.push_back(packaged->get_future());
    pool_.submit(
        [this, packaged] {
          const StopCheck check([this] {
            if (abandoned_) throw Error("the work was stopped.");
          });
          (*packaged)();
        },
        priority_);
  }

  /// Adds a result that needs no task.
  template <class Value = Result>
  void push_result(Value result) {
    std::promise<Result> promise;
    promise.set_value(std::move(result));
    results_.push_back(promise.get_future());
  }

  /// Waits for the oldest task, and calls `check_for_stop` meanwhile.
  Result pop() {
    constexpr std::chrono::milliseconds kBetweenChecks{50};
    while (results_.front().wait_for(kBetweenChecks) == std::future_status::timeout)
      check_for_stop();
    auto result = std::move(results_.front());
    results_.pop_front();
    return result.get();
  }

  [[nodiscard]] bool empty() const { return results_.empty(); }
  [[nodiscard]] std::size_t size() const { return results_.size(); }

  /// Whether `pop` would return at once.
  [[nodiscard]] bool ready() const {
    return !empty() &&
           results_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Whether to `pop` before the next `push`: the oldest is ready, or each worker has two already.
  [[nodiscard]] bool should_pop() const {
    return ready() || size() >= 2 * std::size_t{pool_.size()};
  }

 private:
  ThreadPool& pool_;
  ThreadPool::Priority priority_;
  std::deque<std::future<Result>> results_;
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
