#include "exec/executor.hpp"

#include <fmt/format.h>

#include <utility>

namespace windrow {

void refuse_without_gpu(const GpuError& reason) {
  throw Error(
      fmt::format("the CUDA back end needs a GPU, and there is none to use: {}. Run with "
                  "--backend cpu, or see `windrow devices`.",
                  reason.what()));
}

void refuse_lost_work(const GpuError& reason) {
  throw Error(fmt::format(
      "the GPU failed, and its work could not be done again: {}. Run with --backend cpu.",
      reason.what()));
}

Executor::Executor(RunOptions options, StartGpus start)
    : options_(std::move(options)), start_(std::move(start)), pool_(options_.threads) {}

void Executor::start() {
  contexts_ = start_(options_);
  tasks_.assign(contexts_.size(), 0);
  ready_ = true;
}

void Executor::start_gpus_if_demanded() {
  if (!gpu_is_demanded() || ready_) return;
  try {
    start();
  } catch (const GpuError& error) {
    refuse_without_gpu(error);
  }
}

void Executor::expect_work(double cpu_seconds, double repaying_seconds) {
  if (options_.backend != Backend::automatic || starting_.valid() ||
      cpu_seconds < repaying_seconds * threads()) {
    return;
  }
  starting_ = std::async(std::launch::async, [this] {
    try {
      start();
    } catch (const GpuAbsent&) {
      return;
    } catch (const GpuError& error) {
      set_failure(
          fmt::format("The GPU did not start ({}), so the CPU does the work. --backend cpu leaves "
                      "the GPU alone.",
                      error.what()));
    }
  });
}

Executor::Assignment::Assignment(Executor& owner) : executor(owner) {
  const std::lock_guard lock(executor.mutex_);
  std::vector<unsigned>& tasks = executor.tasks_;
  // The search starts after the last choice, so that GPUs which are equally busy take turns.
  gpu = (executor.last_gpu_ + 1) % tasks.size();
  for (std::size_t step = 2; step <= tasks.size(); ++step) {
    const std::size_t other = (executor.last_gpu_ + step) % tasks.size();
    if (tasks[other] < tasks[gpu]) gpu = other;
  }
  ++tasks[gpu];
  executor.last_gpu_ = gpu;
}

Executor::Assignment::~Assignment() {
  const std::lock_guard lock(executor.mutex_);
  --executor.tasks_[gpu];
}

void Executor::give_up_gpus(const GpuError& error) {
  if (gpu_is_demanded()) {
    throw Error(fmt::format(
        "the GPU failed: {}. Free its memory, use fewer --threads, or run with --backend cpu.",
        error.what()));
  }
  ready_ = false;
  set_failure(fmt::format("The GPU failed ({}), so the CPU took over.", error.what()));
}

void Executor::set_failure(std::string notice) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(notice);
}

void Executor::explain_gpu_failure(Notices& notices) {
  std::unique_lock lock(mutex_);
  const std::string failure = failure_;
  lock.unlock();
  if (!failure.empty()) notices.say_once("GPU failure", failure);
}

}  // namespace windrow
