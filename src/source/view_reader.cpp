#include "source/view_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "source/cpu/alignment_sites.hpp"
#include "source/cpu/cpu_decoder.hpp"

namespace windrow {
namespace {

/// Gives a batch what its input's header knows.
void attach(SiteBatch& batch, const std::shared_ptr<const Input>& input) {
  batch.input = input;
  batch.groups = input->context.rules.groups;
  batch.plane_words = input->context.planes.words();
  batch.clear_row = input->context.planes.clear_row;
  for (ContigRun& run : batch.runs) run.length = input->file->header.length_of(run.contig);
}

}  // namespace

ViewReader::ViewReader(View& view, const BatchConsumer& consumer, Executor& executor,
                       Notices& notices)
    : view_(view),
      consumer_(consumer),
      needs_(consumer.needs()),
      executor_(executor),
      notices_(notices),
      builder_(*needs_.positions),
      numbered_(executor.pool(), ThreadPool::Priority::urgent) {}

ProcessedChunk ViewReader::process(DecodedChunk decoded,
                                   const std::shared_ptr<const Input>& input) const {
  if (decoded.declined || decoded.lines == 0) return {std::move(decoded), std::nullopt};
  SiteBatch& batch = decoded.interior;
  attach(batch, input);
  if (!needs_.device_rows) batch.bring_to_host();
  if (needs_.snps_before) {
    if (batch.device) batch.device->detach();
    decoded.working_bytes += batch.sites.size() * needs_.bytes_per_site;
    return {std::move(decoded), std::nullopt};
  }
  Finished finished = contribute(std::move(batch));
  decoded.interior = std::move(finished.outline);
  decoded.working_bytes += finished.contribution.bytes;
  return {std::move(decoded), std::move(finished.contribution)};
}

void ViewReader::enter(const std::shared_ptr<const Input>& input) {
  if (input == input_) return;
  if (stitcher_ && input->format && input->context.samples == input_->context.samples) {
    stitcher_->continue_with(input);
  } else {
    if (stitcher_) stitcher_->finish();
    stitcher_.reset();
    if (input->format) {
      const auto take_seam = [this](SiteBatch batch) {
        attach(batch, input_);
        take(std::move(batch));
      };
      stitcher_.emplace(input, builder_, take_seam, input_ ? input_->name() : "");
    }
  }
  input_ = input;
}

void ViewReader::add(const std::shared_ptr<const Input>& input,
                     const std::shared_ptr<const RawChunk>& chunk, ProcessedChunk processed) {
  enter(input);
  DecodedChunk& decoded = processed.decoded;
  const std::uint64_t before = stitcher_->text_bytes();
  stitcher_->add(*chunk, decoded, [&] {
    if (processed.contribution) {
      merge({std::move(decoded.interior), std::move(*processed.contribution)});
    } else {
      take(std::move(decoded.interior), chunk);
    }
  });
  text_bytes_ += stitcher_->text_bytes() - before;
}

void ViewReader::end_input(const std::shared_ptr<const Input>& input,
                           const std::function<void()>& on_progress) {
  enter(input);
  if (!input->format) return read_alignment(on_progress);
  stitcher_->end_input();
  gpu_text_bytes_ += stitcher_->gpu_text_bytes();
  explain_ploidies();
}

void ViewReader::finish() {
  if (stitcher_) stitcher_->finish();
  while (!numbered_.empty()) merge(numbered_.pop());
}

void ViewReader::explain_ploidies() {
  if (!input_->ploidies) return;
  if (input_->ploidies->has_guessed()) {
    notices_.say_once(
        "ploidy",
        fmt::format("{}: some calls do not give their ploidy, and in a pipe only the start can be "
                    "searched for it. If a sample's ploidy differs between contigs, name the file "
                    "instead.",
                    input_->name()));
  }
  if (input_->ploidies->has_assumed_two()) {
    notices_.say_once(
        "diploid",
        fmt::format("{}: some calls do not give their ploidy, and their sample has no other GT in "
                    "the file. They are taken to be diploid; if they are not, say --haploid.",
                    input_->name()));
  }
}

void ViewReader::read_alignment(const std::function<void()>& on_progress) {
  const Header& header = input_->file->header;
  const auto& contig = *header.contig_lengths.begin();
  try {
    builder_.begin_contig(contig.first);
  } catch (const DataError&) {
    throw Error(
        fmt::format("{}: an alignment is named after its file, and an earlier input has "
                    "the name '{}' too. Rename one.",
                    input_->name(), contig.first));
  }
  const auto columns = static_cast<std::size_t>(contig.second);
  const std::size_t stride = 1 + 4096 / input_->context.rules.groups;
  for (std::size_t first = 0; first < columns; first += stride) {
    add_alignment_columns(header.sequences, first, std::min(stride, columns - first),
                          view_.spec().iupac_heterozygotes, input_->context, builder_);
    SiteBatch batch = builder_.take();
    attach(batch, input_);
    take(std::move(batch));
    on_progress();
  }
  text_bytes_ += columns * header.sequences.size();
}

void ViewReader::take(SiteBatch batch, std::shared_ptr<const RawChunk> chunk) {
  if (!needs_.snps_before) return merge(contribute(std::move(batch)));
  number_snps(batch);
  // Half of the tasks are the few sites between two chunks.
  while (numbered_.ready() || numbered_.size() >= 2 * std::size_t{executor_.threads()} + 2)
    merge(numbered_.pop());
  if (!batch.device) chunk = nullptr;
  numbered_.push([this, batch = std::move(batch), chunk = std::move(chunk)]() mutable {
    return chunk ? contribute_from_gpu(std::move(batch), *chunk) : contribute(std::move(batch));
  });
}

void ViewReader::number_snps(SiteBatch& batch) {
  for (ContigRun& run : batch.runs) {
    if (run.contig != numbered_contig_) {
      numbered_contig_ = run.contig;
      snps_ = {};
    }
    run.snps_before = snps_;
    snps_.listed += run.snps.listed;
    snps_.varying += run.snps.varying;
  }
}

ViewReader::Finished ViewReader::contribute(SiteBatch batch) const {
  SiteBatch outline = batch.outline();
  return {std::move(outline), consumer_.contribute(std::move(batch))};
}

ViewReader::Finished ViewReader::contribute_from_gpu(SiteBatch batch, const RawChunk& chunk) const {
  const SiteBatch outline = batch.outline();
  const std::shared_ptr<const Input> input = batch.input;
  if (auto finished = executor_.try_gpu_work([&] { return contribute(std::move(batch)); }))
    return std::move(*finished);

  // The rows were lost with the GPU. The CPU finds the same interior in all but the oddest files.
  SiteBatch again = decode_on_cpu(chunk, input->job()).interior;
  const auto same_records = [](const ContigRun& one, const ContigRun& two) {
    return one.contig == two.contig && one.first_record == two.first_record &&
           one.last_record == two.last_record;
  };
  if (!std::equal(again.runs.begin(), again.runs.end(), outline.runs.begin(), outline.runs.end(),
                  same_records)) {
    refuse_lost_work(GpuError("the CPU divides the input in another way"));
  }
  attach(again, input);
  for (std::size_t i = 0; i < again.runs.size(); ++i)
    again.runs[i].snps_before = outline.runs[i].snps_before;
  return contribute(std::move(again));
}

void ViewReader::merge(const Finished& finished) {
  view_.note(finished.outline);
  finished.contribution.merge();
}

}  // namespace windrow
