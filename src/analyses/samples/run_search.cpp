#include "analyses/samples/run_search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "exec/executor.hpp"

namespace windrow::by_sample {
namespace {

/// So few bytes of rows are done before a worker would have started.
constexpr std::size_t kFewBytes = 10'000;

}  // namespace

RunSearch::RunSearch(const RohRequest& request, const SampleSlots& samples, ThreadPool& pool)
    : samples_(samples),
      pool_(pool),
      model_{request.error, request.hw_to_az, request.az_to_hw},
      transitions_(model_.tabulate()),
      walking_(pool, ThreadPool::Priority::urgent) {
  model_.table = transitions_.data();
  // Each finder computes the model's terms anew, which takes as long as some hundreds of samples.
  constexpr std::size_t kLeastWords = 8;
  const std::size_t stride = std::max(kLeastWords, samples.words() / pool.size() + 1);
  for (const SampleSlots::Group& group : samples.groups) {
    for (std::size_t word = 0; word < group.words; word += stride)
      finders_.emplace_back(model_, samples, group, group.first_word + word, stride);
  }
}

void RunSearch::add(Piece piece) {
  constexpr std::size_t kStepBytes = 4'000'000;
  constexpr std::size_t kMostQueued = 24;
  constexpr std::size_t kSnpsBetweenChunks = 16;
  SnpRows* const rows = std::get_if<SnpRows>(&piece);
  if (rows != nullptr && (walking_.empty() || rows->size() > kSnpsBetweenChunks)) {
    finish_queued();
    waiting_bytes_ += rows->bytes();
    waiting_.push_back(std::move(*rows));
    if (waiting_bytes_ >= kStepBytes) advance_on_cpu();
    return;
  }
  advance_on_cpu();
  queued_.push_back(std::move(piece));
  if (walking_.empty() || walking_.ready() || queued_.size() >= kMostQueued) start_queued();
}

void RunSearch::advance_on_cpu() {
  if (waiting_.empty()) return;
  const auto advance_one = [this](std::size_t finder) {
    for (const SnpRows& rows : waiting_) finders_[finder].add(rows);
  };
  if (waiting_bytes_ > kFewBytes) {
    for_each_on(pool_, finders_.size(), advance_one);
  } else {
    for (std::size_t finder = 0; finder < finders_.size(); ++finder) advance_one(finder);
  }
  waiting_.clear();
  waiting_bytes_ = 0;
}

void RunSearch::start_queued() {
  if (!walking_.empty()) walking_.pop();
  walking_.push([this, pieces = std::exchange(queued_, {})] {
    for (const Piece& piece : pieces) {
      if (const auto* const snps = std::get_if<DeviceSnps>(&piece)) {
        advance_on_gpu(*snps);
      } else {
        for (RunFinder& finder : finders_) finder.add(std::get<SnpRows>(piece));
      }
    }
  });
}

void RunSearch::finish_queued() {
  if (!queued_.empty()) start_queued();
  if (!walking_.empty()) walking_.pop();
}

void RunSearch::advance_on_gpu(const DeviceSnps& snps) try {
  std::vector<Paths> paths(samples_.words());
  for (RunFinder& finder : finders_) {
    finder.take_runs(runs_);
    finder.copy_paths_to(paths);
  }
  for (const FoundRun& run : walk_on_gpu(snps, model_, samples_, paths))
    runs_.push_back({samples_.sample_at[run.slot], run.start, run.end, run.snps});
  for (RunFinder& finder : finders_) finder.resume_from(paths);
} catch (const GpuError& error) {
  refuse_lost_work(error);
}

std::vector<HomozygousRun> RunSearch::end_contig() {
  finish_queued();
  advance_on_cpu();
  for (RunFinder& finder : finders_) {
    finder.end_contig();
    finder.take_runs(runs_);
  }
  // Each sample's runs are in order already.
  std::vector<std::size_t> places(samples_.size());
  for (const HomozygousRun& run : runs_) ++places[run.sample];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
  std::vector<HomozygousRun> sorted(runs_.size());
  for (const HomozygousRun& run : runs_) sorted[places[run.sample]++] = run;
  runs_.clear();
  return sorted;
}

}  // namespace windrow::by_sample
