#include "haplotype/scorer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sites/back_ends.hpp"

namespace windrow {
namespace {

/// The scoring that must lie ahead, in seconds for each thread, to repay starting and
/// ending CUDA on the machine of docs/haplotypes.md.
constexpr double kSecondsForCuda = 0.6;

/// One lane walks a flank, and at 30,000 markers that makes the GPU slower than sixteen threads.
constexpr std::uint32_t kLongestGpuReach = 10'000;

}  // namespace

Scorer::Scorer(const RunOptions& run, unsigned threads)
    : choice_(run.backend), threads_(threads), chunk_bytes_(run.chunk_bytes) {
  if (choice_ != Backend::cuda) return;
  const BackEnds started(choice_, threads);  // Starts CUDA, or says why it cannot.
  gpu_ready_ = true;
}

std::size_t Scorer::block_rows(std::size_t haplotypes, std::size_t flank) const {
  // A copy takes two bytes of text.
  if (chunk_bytes_ > 0) return std::max<std::size_t>(chunk_bytes_ / (2 * haplotypes), 1);
  // The flanks are transposed again for each block, which must stay a small share of its work.
  if (!gpu_ready_) return std::max<std::size_t>(768, flank / 4);
  constexpr std::size_t kGpuBlockBits = std::size_t{1} << 27;
  return std::clamp<std::size_t>(kGpuBlockBits / haplotypes, 1024, 1 << 15);
}

void Scorer::expect(const Progress& progress) {
  if (choice_ != Backend::automatic || starting_.valid() || !suits_gpu_) return;
  // A pipe is taken to hold as much again as it has given.
  const auto done = static_cast<double>(progress.bytes_done + 1);
  const double ahead =
      progress.bytes_total == 0 ? 1 : static_cast<double>(progress.bytes_total) / done - 1;
  if (ahead * 1e-9 * static_cast<double>(cpu_nanoseconds_) < kSecondsForCuda * threads_) return;
  starting_ = std::async(std::launch::async, [this] {
    start_gpu();  // Without a GPU this throws, and the CPU simply goes on.
    gpu_ready_ = true;
  });
}

void Scorer::note_cpu_time(const pbwt::Strip& strip, std::chrono::nanoseconds time) {
  if (strip.longest_reach() > kLongestGpuReach) suits_gpu_ = false;
  cpu_nanoseconds_ += time.count();
}

void Scorer::give_up_gpu(const GpuError& error) {
  if (choice_ == Backend::cuda) {
    throw Error(
        fmt::format("the GPU failed while scoring: {}. Free its memory, or run with --backend cpu.",
                    error.what()));
  }
  gpu_ready_ = false;
  const std::lock_guard lock(failure_mutex_);
  failure_ = error.what();
}

void Scorer::explain(Notices& notices) {
  const std::lock_guard lock(failure_mutex_);
  if (!failure_.empty()) {
    notices.say(fmt::format("The GPU failed ({}), so the CPU took over.", failure_));
  }
}

}  // namespace windrow
