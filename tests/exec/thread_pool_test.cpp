#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>

#include "exec/parallel_sort.hpp"
#include "exec/resource_pool.hpp"
#include "exec/thread_pool.hpp"

namespace windrow::test {
namespace {

constexpr auto kNormal = ThreadPool::Priority::normal;
constexpr auto kUrgent = ThreadPool::Priority::urgent;

TEST(ThreadPool, ZeroMeansEveryCore) {
  EXPECT_GE(available_threads(), 1U);
  EXPECT_EQ(ThreadPool(0).size(), available_threads());
  EXPECT_EQ(ThreadPool(7).size(), 7U);
}

TEST(OrderedTasks, AStopEndsTheWaitAndThenTheTasks) {
  ThreadPool pool(2);
  std::atomic<int> started = 0;
  const auto wait_for_endless_tasks = [&] {
    OrderedTasks<int> tasks(pool, kNormal);
    for (int i = 0; i < 3; ++i) {
      tasks.push([&started]() -> int {
        for (++started;; std::this_thread::yield()) check_for_stop();
      });
    }
    const StopCheck check([] { throw std::range_error("stop"); });
    tasks.pop();
  };
  EXPECT_THROW(wait_for_endless_tasks(), std::range_error);
  EXPECT_EQ(started, 3);
  EXPECT_NO_THROW(check_for_stop());
}

TEST(ThreadPool, FinishesEveryTaskBeforeItEnds) {
  std::atomic<int> sum = 0;
  {
    ThreadPool pool(3);
    for (int i = 1; i <= 1'000; ++i) pool.submit([&sum, i] { sum += i; }, kNormal);
  }
  EXPECT_EQ(sum, 500'500);
}

TEST(ThreadPool, TakesTasksFromSeveralThreadsAndFromItsOwnTasks) {
  for (int round = 0; round < 20; ++round) {
    std::atomic<int> done = 0;
    {
      ThreadPool pool(16);
      const auto parent = [&pool, &done] { pool.submit([&done] { ++done; }, kUrgent); };
      std::vector<std::jthread> callers(4);
      for (std::jthread& caller : callers) {
        caller = std::jthread([&] {
          for (int i = 0; i < 10; ++i) pool.submit(parent, kNormal);
        });
      }
    }
    EXPECT_EQ(done, 40);
  }
}

TEST(ThreadPool, RunsAsManyTasksAtOnceAsItHasThreadsAndNoMore) {
  constexpr int kThreads = 5;
  std::latch all_running(kThreads);
  ThreadPool pool(kThreads);
  OrderedTasks<std::thread::id> tasks(pool, kNormal);
  for (int i = 0; i < 100; ++i) {
    tasks.push([&all_running, i] {
      if (i < kThreads) all_running.arrive_and_wait();
      return std::this_thread::get_id();
    });
  }
  std::set<std::thread::id> threads;
  while (!tasks.empty()) threads.insert(tasks.pop());
  EXPECT_EQ(threads.size(), std::size_t{kThreads});
  EXPECT_FALSE(threads.contains(std::this_thread::get_id()));
}

TEST(ThreadPool, UrgentTasksGoFirstAndEachKindInOrder) {
  std::string order;
  std::latch all_queued(1);
  {
    ThreadPool pool(1);
    pool.submit([&] { all_queued.wait(); }, kUrgent);
    for (const char name : {'a', 'X', 'b', 'Y'}) {
      pool.submit([&order, name] { order += name; }, name < 'a' ? kUrgent : kNormal);
    }
    all_queued.count_down();
  }
  EXPECT_EQ(order, "XYab");
}

TEST(OrderedTasks, ResultsComeInTheOrderGiven) {
  std::latch second_done(1);
  std::latch first_may_end(1);
  ThreadPool pool(2);
  OrderedTasks<std::unique_ptr<int>> tasks(pool, kNormal);
  EXPECT_FALSE(tasks.ready());
  tasks.push([&] {
    first_may_end.wait();
    return std::make_unique<int>(1);
  });
  tasks.push([] { return std::make_unique<int>(2); });
  pool.submit([&] { second_done.count_down(); }, kNormal);
  second_done.wait();
  EXPECT_FALSE(tasks.ready());
  EXPECT_EQ(tasks.size(), 2U);
  first_may_end.count_down();
  EXPECT_EQ(*tasks.pop(), 1);
  EXPECT_TRUE(tasks.ready());
  EXPECT_EQ(*tasks.pop(), 2);
  EXPECT_TRUE(tasks.empty());
}

TEST(OrderedTasks, AnExceptionComesInItsTurn) {
  ThreadPool pool(2);
  OrderedTasks<int> tasks(pool, kNormal);
  tasks.push([] { return 1; });
  tasks.push([]() -> int { throw std::range_error("second"); });
  tasks.push([] { return 3; });
  EXPECT_EQ(tasks.pop(), 1);
  EXPECT_THROW(tasks.pop(), std::range_error);
  EXPECT_EQ(tasks.pop(), 3);
}

TEST(OrderedTasks, DestructionWaitsForTasksThatWereNotTaken) {
  std::atomic<int> done = 0;
  ThreadPool pool(2);
  {
    OrderedTasks<int> tasks(pool, kNormal);
    for (int i = 0; i < 200; ++i) tasks.push([&done] { return ++done; });
  }
  EXPECT_EQ(done, 200);
}

TEST(OrderedTasks, ATaskIsDestroyedBeforeItsResultIsReady) {
  ThreadPool pool(2);
  for (const bool throws : {false, true}) {
    OrderedTasks<void> tasks(pool, kNormal);
    const auto input = std::make_shared<int>();
    tasks.push([input = std::shared_ptr(input), throws] {
      if (throws) throw std::range_error("no result");
    });
    while (!tasks.ready()) std::this_thread::yield();
    EXPECT_EQ(input.use_count(), 1);
  }
}

TEST(OrderedTasks, ResultsAndExceptionsAreDestroyedByTheOwnersThread) {
  const std::thread::id owner = std::this_thread::get_id();
  std::atomic<int> by_owner = 0;
  const auto watched = [&] {
    return std::shared_ptr<void>(nullptr, [&](void* /*nothing*/) {
      if (std::this_thread::get_id() == owner) ++by_owner;
    });
  };
  struct Failure : std::exception {
    explicit Failure(std::shared_ptr<void> held) : watch(std::move(held)) {}
    std::shared_ptr<void> watch;
  };
  constexpr int kRounds = 2000;
  ThreadPool pool(2);
  for (int round = 0; round < kRounds; ++round) {
    OrderedTasks<std::shared_ptr<void>> tasks(pool, kNormal);
    tasks.push([&]() -> std::shared_ptr<void> { throw Failure(watched()); });
    tasks.push(watched);  // Nobody takes this result.
    EXPECT_THROW(tasks.pop(), Failure);
  }
  EXPECT_EQ(by_owner, 2 * kRounds);
}

TEST(ResourcePool, LendsEachResourceToOneThreadAndMakesNoMoreThanAllowed) {
  ResourcePool<std::atomic<int>> pool(3);
  std::atomic<int> made = 0;
  std::atomic<int> clashes = 0;
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int round = 0; round < 200; ++round) {
        ResourcePool<std::atomic<int>>::Lease lease(pool);
        const int before = (*lease)++;
        if (before == 0) ++made;
        std::this_thread::yield();
        if (*lease != before + 1) ++clashes;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_LE(made, 3);
  EXPECT_EQ(clashes, 0);
}

TEST(ThreadPool, SortsInParts) {
  for (const std::size_t size : {0, 1, 45'001}) {
    std::vector<std::size_t> values(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = i * 7919 % 1013;
    std::vector<std::size_t> expected = values;
    std::sort(expected.begin(), expected.end(), std::greater<>());
    ThreadPool pool(5);
    sort_on(pool, std::span(values), std::greater<>());
    EXPECT_EQ(values, expected);
  }
}

}  // namespace
}  // namespace windrow::test
