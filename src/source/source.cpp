#include "source/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <list>
#include <utility>

#include "core/tolerate.hpp"
#include "io/file.hpp"
#include "io/index.hpp"
#include "source/cpu/cpu_decoder.hpp"
#include "source/gpu/gpu_decoder.hpp"

namespace windrow {
namespace {

/// Inputs of one kind have about as much text, and as many sites, in a byte.
std::string kind_of(const InputFile& file) {
  return fmt::format("{} {} {}", static_cast<int>(file.header.format), file.source.is_bgzf(),
                     file.header.samples.size());
}

/// The regions, each extended to the start of its contig. Most indexes know nothing of LEN, so they
/// would pass over a block that starts before a region and reaches into it.
std::vector<Region> from_start_of_contig(std::span<const Region> regions) {
  std::vector<Region> extended;
  extended.reserve(regions.size());
  for (const Region& region : regions) {
    extended.push_back({region.contig, region.name, {{1, region.pieces.back().last}}});
  }
  return extended;
}

}  // namespace

Source::Source(std::vector<std::string> paths, Executor& executor, Notices& notices,
               bool may_use_gpu, GenotypeFeeds feeds)
    : paths_(std::move(paths)),
      feeds_(std::move(feeds)),
      executor_(executor),
      notices_(notices),
      may_use_gpu_(may_use_gpu),
      progress_(starting_progress(paths_)),
      end_path_(paths_.size()) {
  // A GPU that is demanded and absent is reported before a pipe is read from.
  if (may_use_gpu) executor.start_gpus_if_demanded();
  first_file_ = open(paths_.front());
}

/// Knows the inputs' total size, unless one is a pipe. Throws if one cannot be read.
Progress Source::starting_progress(std::span<const std::string> paths) const {
  Progress progress;
  bool known = true;
  for (const std::string& path : paths) {
    const auto feed = feeds_.find(path);
    const auto size =
        feed == feeds_.end() ? File::inspect(path) : ArrayRecords::stored_size(*feed->second);
    known &= size.has_value();
    progress.bytes_total += size.value_or(0);
  }
  if (!known) progress.bytes_total = 0;
  return progress;
}

std::shared_ptr<InputFile> Source::open(const std::string& path) const {
  const auto feed = feeds_.find(path);
  return feed == feeds_.end() ? std::make_shared<InputFile>(path)
                              : std::make_shared<InputFile>(*feed->second, path);
}

void Source::keep_to(std::size_t first, std::size_t end) {
  next_path_ = first;
  end_path_ = end;
  progress_ = starting_progress(std::span(paths_).subspan(first, end - first));
}

void Source::read(std::span<const Reader> readers) {
  // These are destroyed in reverse, and each waits for its tasks.
  std::list<ViewReader> owned;
  OrderedTasks<Step> steps(executor_.pool(), ThreadPool::Priority::normal);
  for (const Reader& reader : readers) {
    readers_.push_back(&owned.emplace_back(*reader.view, *reader.consumer, executor_, notices_));
    failures_.push_back(reader.failure);
  }

  gpu_chunk_scale_ = gpu_chunk_scale(progress_.bytes_total);
  open_next(next_path_ == 0 ? first_file_ : open(paths_[next_path_]));
  skipped_opening_ = cutting_.front()->file->indexed && !readers_.front()->needs().wanted.empty();
  for (bool more = true; more || !steps.empty();) {
    if (!more || steps.size() >= sizer_->chunks_in_flight() || steps.ready()) {
      take(steps.pop());
      continue;
    }
    try {
      more = submit_next(steps);
    } catch (const Error&) {
      // A fault in an earlier input comes first, whichever was met first.
      steps.push([error = std::current_exception()]() -> Step { std::rethrow_exception(error); });
      more = false;
    }
  }
  for (std::size_t i = 0; i < readers_.size(); ++i)
    tolerate(failures_[i], [&] { readers_[i]->finish(); });
  executor_.explain_gpu_failure(notices_);
  report_progress();
}

void Source::open_next(const std::shared_ptr<InputFile>& file) {
  const std::string& path = paths_[next_path_++];
  Inputs inputs;
  std::size_t least_bytes = 0;
  for (const ViewReader* reader : readers_) {
    inputs.push_back(reader->view().open(file, path, *reader->needs().positions));
    least_bytes += reader->needs().least_bytes;
  }
  if (inputs.front()->format && path != "-" && file->source.is_bgzf() && file->source.is_seekable())
    use_index(*file, path);
  progress_.bytes_total -= std::min(progress_.bytes_total, file->source.bytes_passed_over());
  groups_ = group_readers(inputs);
  if (kind_of(*file) != sizer_kind_) {
    sizer_kind_ = kind_of(*file);
    sizer_.emplace(executor_.threads(), least_bytes, progress_.bytes_total, gpu_chunk_scale_,
                   readers_.size());
  }
  cutting_ = std::move(inputs);
}

void Source::use_index(InputFile& file, const std::string& path) {
  const Needs& first = readers_.front()->needs();
  std::span<const Region> wanted = first.wanted;
  std::vector<Region> of_all;
  if (readers_.size() > 1) {
    for (const ViewReader* reader : readers_) {
      const std::span<const Region> own = reader->needs().wanted;
      if (own.empty()) return;
      of_all.insert(of_all.end(), own.begin(), own.end());
    }
    wanted = of_all;
  }
  const IndexLookup lookup = file.header.declares_len
                                 ? first.positions->look_up(path, from_start_of_contig(wanted))
                                 : first.positions->look_up(path, wanted);
  if (!lookup.notice.empty()) notices_.say(lookup.notice);
  if (lookup.spans) {
    file.source.restrict_to(*lookup.spans);
    file.indexed = true;
  }
  for (const std::string& contig : lookup.contigs)
    indexed_contigs_.emplace(contig, file.header.length_of(contig));
}

bool Source::suits_gpu(const Inputs& inputs) const {
  const InputFile& file = *inputs.front()->file;
  const auto fits = [](const auto& input) { return input->context.rules.groups <= kGpuGroups; };
  // Text would cross the bus more slowly than the CPU counts it.
  return may_use_gpu_ && file.header.format == InputFormat::vcf &&
         std::all_of(inputs.begin(), inputs.end(), fits) &&
         (executor_.gpu_is_demanded() || file.source.is_bgzf());
}

bool Source::submit_next(OrderedTasks<Step>& steps) {
  if (cutting_.empty()) {
    if (next_path_ == end_path_) return false;
    open_next(open(paths_[next_path_]));
    return true;
  }
  ChunkSource& source = cutting_.front()->file->source;
  const std::size_t chosen_bytes = executor_.options().chunk_bytes;
  const std::size_t bytes =
      chosen_bytes > 0
          ? chosen_bytes
          : sizer_->next(executor_.gpus() > 0 && suits_gpu(cutting_), source.chunks_are_held());
  Step step{cutting_, nullptr, {}, {}, groups_};
  for (const std::exception_ptr* failure : failures_)
    step.failures.push_back(failure != nullptr ? *failure : nullptr);
  if (auto chunk = cutting_.front()->format ? source.next(bytes) : std::nullopt) {
    step.chunk = std::make_shared<RawChunk>(std::move(*chunk));
  } else {
    cutting_.clear();
  }
  // Everything waits for the chunk by which the others are sized.
  const bool urgent =
      chosen_bytes == 0 && !sizer_->has_observed() && progress_.bytes_total > kGpuChunkBytes;
  steps.push([this, urgent, step = std::move(step)]() mutable {
    if (step.chunk) decode(step, urgent);
    return std::move(step);
  });
  return true;
}

/// Runs on a worker. An `urgent` chunk stays on the CPU, which answers sooner.
void Source::decode(Step& step, bool urgent) {
  const Inputs& inputs = step.inputs;
  step.processed.resize(inputs.size());
  std::vector<ReaderGroup> left = std::move(step.groups);
  const auto has_failed = [&](std::size_t reader) { return step.failures[reader] != nullptr; };
  // Forgets the groups that have nothing left to do, and returns a job for each of the others.
  const auto jobs_left = [&] {
    std::vector<DecodeJob> jobs;
    std::erase_if(left, [&](const ReaderGroup& group) {
      return std::all_of(group.begin(), group.end(), has_failed);
    });
    jobs.reserve(left.size());
    for (const ReaderGroup& group : left)
      jobs.push_back(inputs[*std::find_if_not(group.begin(), group.end(), has_failed)]->job());
    return jobs;
  };
  const DecodedSink process = [&](std::size_t job, DecodedChunk decoded) {
    for (ReaderGroup& group = left[job]; !group.empty(); group.pop_back()) {
      const std::size_t reader = group.back();
      if (has_failed(reader)) continue;
      DecodedChunk own =
          group.size() > 1 ? copy_for_another_reader(decoded) : std::exchange(decoded, {});
      try {
        step.processed[reader] = readers_[reader]->process(std::move(own), inputs[reader]);
      } catch (const GpuError&) {
        throw;  // This is no fault of the reader, which stays in its group for the CPU.
      } catch (const Error&) {
        if (failures_[reader] == nullptr) throw;
        step.failures[reader] = std::current_exception();
      }
    }
  };
  if (suits_gpu(inputs) && !urgent) {
    executor_.try_on_gpu([&](GpuContext& gpu) {
      decode_on_gpu(gpu, *step.chunk, jobs_left(), gpu_chunk_scale_, process);
      return true;
    });
  }

  const std::vector<DecodeJob> jobs = jobs_left();
  if (jobs.empty()) return;
  const auto start = CpuPace::Clock::now();
  std::vector<DecodedChunk> results = decode_on_cpu(*step.chunk, jobs);
  const std::uint64_t text_bytes = results.front().text_bytes;
  for (std::size_t job = 0; job < jobs.size(); ++job) process(job, std::move(results[job]));
  pace_.add(start, text_bytes);
}

void Source::take(Step step) {
  if (step.chunk) observe(step);
  for (std::size_t i = 0; i < readers_.size(); ++i) {
    tolerate(failures_[i], [&] {
      if (step.failures[i]) std::rethrow_exception(step.failures[i]);
      if (step.chunk) {
        readers_[i]->add(step.inputs[i], step.chunk, std::move(step.processed[i]));
      } else {
        readers_[i]->end_input(step.inputs[i], [this] { report_progress(); });
      }
    });
  }
  if (step.chunk) {
    progress_.bytes_done += step.chunk->stored_bytes;
  } else {
    explain_back_end(step.inputs);
  }
  report_progress();
  if (suits_gpu(step.inputs)) consider_gpu();
}

/// Lets the sizer learn from a chunk.
void Source::observe(const Step& step) {
  const InputFile& file = *step.inputs.front()->file;
  if (step.chunk->compressed != file.source.is_bgzf() || kind_of(file) != sizer_kind_) return;
  std::size_t working_bytes = 0;
  for (const ProcessedChunk& one : step.processed) working_bytes += one.decoded.working_bytes;
  sizer_->observe(*step.chunk, step.processed.front().decoded, working_bytes);
}

/// Says why an input did not go where it was asked to, or why the GPU was given up.
void Source::explain_back_end(const Inputs& inputs) {
  if (executor_.gpu_is_demanded() && may_use_gpu_ && !suits_gpu(inputs)) {
    notices_.say_once(
        "not for the GPU",
        fmt::format("{} is read on the CPU: the GPU takes VCF of up to {} populations.",
                    inputs.front()->name(), kGpuGroups));
  }
  executor_.explain_gpu_failure(notices_);
}

/// Tells the executor how long the CPU would take over the rest.
void Source::consider_gpu() {
  // The first chunk or two are decoded with cold caches, and say little about the pace.
  constexpr std::uint64_t kLeastTimedTextBytes = 16 << 20;
  if (pace_.units() < kLeastTimedTextBytes) return;
  const double bytes_left =
      static_cast<double>(progress_.bytes_total) - static_cast<double>(progress_.bytes_done);
  // A pipe is taken to hold as much again as it has given.
  executor_.expect_work(pace_.seconds_for(progress_.bytes_total == 0
                                              ? static_cast<double>(progress_.text_bytes)
                                              : sizer_->text_per_byte() * bytes_left));
}

void Source::report_progress() {
  const ViewReader& first = *readers_.front();
  progress_.text_bytes = first.text_bytes();
  progress_.records = first.view().tally().records();
  gpu_text_bytes_ = first.gpu_text_bytes();
  if (executor_.options().on_progress) executor_.options().on_progress(progress_);
}

}  // namespace windrow
