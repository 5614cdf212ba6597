#include "analyses/pca/components.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "analyses/pca/vectors.hpp"
#include "core/numbers_below.hpp"
#include "io/table_output.hpp"

namespace windrow::components {

Components::Components(std::size_t words, std::size_t memory_bytes, PcaTables tables,
                       ThreadPool& pool)
    : tables_(tables),
      pool_(pool),
      // A block is what a worker takes at a time. Its size must not depend on the threads, since
      // it decides the order of the sums.
      block_snps_(std::clamp<std::size_t>((1 << 21) / words / 32 * 32, 256, 2048)),
      open_{words},
      memory_bytes_(memory_bytes),
      blocks_(memory_bytes),
      making_(pool, ThreadPool::Priority::urgent) {}

void Components::add(std::size_t contig, const SnpRows& rows, std::size_t snp) {
  const Snp& facts = rows.snps[snp];
  if (tables_.loadings != nullptr)
    labels_.push_back({facts.position, static_cast<std::uint32_t>(contig), facts.counted});
  open_.append(rows, snp, snp + 1);
  ++snps_;
  if (open_.size() == block_snps_) close_block();
}

void Components::allow_gpus(Executor& executor, std::size_t samples) {
  if (!matrix::SampleProducts::can_hold(samples) ||
      samples * samples * sizeof(double) > memory_bytes_) {
    return;
  }
  executor_ = &executor;
  gram_ = std::make_unique<GramMatrix>(samples, open_.words, pool_);
}

std::function<void()> Components::prepare(const SnpBatch& batch,
                                          std::span<const std::uint32_t> snps) {
  // The loadings need Z again.
  if (!gram_ || tables_.loadings != nullptr) return {};
  return [this, addition = gram_->prepare(batch, snps)]() mutable {
    snps_ += addition.codes.layout.snps;
    gram_->add(std::move(addition));
  };
}

void Components::divide_blocks() {
  const auto prepare_block = [this](std::size_t number) -> std::optional<GramMatrix::Addition> {
    DoseMatrix spare;
    const DoseMatrix& block = blocks_.read(number, spare);
    if (!block.polyploids.empty()) return std::nullopt;
    return executor_->try_on_gpu([&](GpuContext& gpu) { return gram_->prepare(gpu, block); });
  };
  if (gram_ && executor_->gpus() > 0) {
    std::uint32_t number = 0;
    map_in_order(pool_, blocks_.size(), prepare_block,
                 [&](std::optional<GramMatrix::Addition> addition) {
                   addition ? gram_->add(std::move(*addition)) : cpu_blocks_.push_back(number);
                   ++number;
                 });
  } else {
    cpu_blocks_ = numbers_below(blocks_.size());
  }
  if (has_gram()) squares_ = gram_->finish();
  for (const std::uint32_t number : cpu_blocks_) squares_ += blocks_.squares_of(number);
}

void Components::find(std::size_t samples, std::size_t wanted, const RunOptions& run,
                      MatrixSummary& summary) {
  if (open_.size() > 0) close_block();
  while (!making_.empty()) blocks_.add(making_.pop());
  divide_blocks();
  components_ = std::min<std::size_t>({wanted, snps_, samples - 1});
  found_ = matrix::leading_eigenpairs(samples, components_, kVectors,
                                      [&](auto in, auto out) { multiply(in, out, run); });
  while (has_gram() && found_.values.size() > 1 &&
         found_.values.back() < GramMatrix::kRoundingNoise * found_.values.front()) {
    found_.values.pop_back();
    found_.vectors.pop_back();
  }
  explain_components(Notices(run.on_notice));
  for (std::size_t number = 0; number < found_.values.size(); ++number)
    summary.explained.push_back(explained(number));
  summary.rows = samples;
}

void Components::write(const SampleLabels& samples, std::span<const std::string> contigs) const {
  write_components(samples);
  if (tables_.variance != nullptr) write_variance();
  if (tables_.loadings != nullptr) write_loadings(contigs);
}

double Components::explained(std::size_t number) const {
  return found_.values[number] * static_cast<double>(snps_) / squares_;
}

void Components::close_block() {
  while (making_.should_pop()) blocks_.add(making_.pop());
  making_.push([snps = std::exchange(open_, {open_.words})] { return DoseMatrix(snps, true); });
  open_.copies.reserve(block_snps_ * open_.words);
}

/// Multiplies by ZᵀZ/M.
void Components::multiply(std::span<const double> in, std::span<double> out,
                          const RunOptions& run) {
  std::vector<double> by_slot(in.begin(), in.end());
  by_slot.resize(slots() * kVectors);
  // It is not known how many passes there will be, so each has a progress of its own.
  Progress progress{.bytes_total = cpu_blocks_.size()};
  if (has_gram()) gram_->multiply(in, out);
  map_in_order(
      pool_, cpu_blocks_.size(),
      [&](std::size_t number) {
        DoseMatrix spare;
        const DoseMatrix& block = blocks_.read(cpu_blocks_[number], spare);
        std::vector<double> sums(by_slot.size());
        block.add_transposed_times(block.times(by_slot, kernels_), sums, kernels_);
        return sums;
      },
      [&](const std::vector<double>& sums) {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] += sums[i];
        ++progress.bytes_done;
        if (run.on_progress) run.on_progress(progress);
      });
  for (double& entry : out) entry /= static_cast<double>(snps_);
}

void Components::explain_components(const Notices& notices) const {
  if (squares_ < 1e-9 || found_.values.empty()) {
    throw Error(
        "all samples have the same calls at every common SNP, so there are no components. Check "
        "that the samples are not copies of one.");
  }
  if (found_.values.size() < components_) {
    notices.say(fmt::format("The samples differ along only {} components, so the others are NA.",
                            found_.values.size()));
  }
  if (!found_.converged) {
    notices.say(
        "The last components have nearly equal variances, and were not found to full precision.");
  }
}

SchemaPtr Components::with_components(std::vector<TableField> fields) const {
  for (std::size_t number = 1; number <= components_; ++number)
    fields.push_back(real_field(fmt::format("pc{}", number)));
  return make_schema(std::move(fields));
}

void Components::write_components(const SampleLabels& samples) const {
  TableOutput table(*tables_.components,
                    with_components({text_field("sample"), text_field("population")}), pool_);
  for (std::size_t sample = 0; sample < samples.names.size(); ++sample) {
    table.text(samples.names[sample]).text(samples.populations[sample]);
    const std::size_t known = samples.has_calls[sample] != 0 ? found_.values.size() : 0;
    for (std::size_t number = 0; number < known; ++number)
      table.real(found_.vectors[number][sample]);
    table.missing(components_ - known).end_row();
  }
  table.finish();
}

void Components::write_variance() const {
  TableOutput table(
      *tables_.variance,
      make_schema({integer_field("component"), real_field("eigenvalue"), real_field("explained")}),
      pool_);
  for (std::size_t number = 0; number < components_; ++number) {
    const bool is_known = number < found_.values.size();
    table.integer(number + 1).real(is_known ? found_.values[number] : 0);
    table.real(is_known ? explained(number) : 0).end_row();
  }
  table.finish();
}

void Components::write_loadings(std::span<const std::string> contigs) const {
  const std::size_t known = found_.values.size();
  std::vector<std::vector<double>> scaled((known + kVectors - 1) / kVectors,
                                          std::vector<double>(slots() * kVectors));
  for (std::size_t number = 0; number < known; ++number) {
    const double length = std::sqrt(static_cast<double>(snps_) * found_.values[number]);
    for (std::size_t sample = 0; sample < found_.vectors[number].size(); ++sample)
      scaled[number / kVectors][sample * kVectors + number % kVectors] =
          found_.vectors[number][sample] / length;
  }
  TableOutput table(
      *tables_.loadings,
      with_components({text_field("chrom"), integer_field("pos"), text_field("allele")}), pool_);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    table.add([&, block] {
      DoseMatrix spare;
      const DoseMatrix& doses = blocks_.read(block, spare);
      std::vector<std::vector<double>> products;
      products.reserve(scaled.size());
      for (const auto& vectors : scaled) products.push_back(doses.times(vectors, kernels_));
      TableBuilder rows(table.schema());
      for (std::size_t snp = 0; snp < std::min(block_snps_, labels_.size() - block * block_snps_);
           ++snp) {
        const Label& label = labels_[block * block_snps_ + snp];
        rows.text(contigs[label.contig])
            .integer(label.position)
            .text(std::string_view("ACGT").substr(label.counted, 1));
        for (std::size_t number = 0; number < known; ++number)
          rows.real(products[number / kVectors][snp * kVectors + number % kVectors]);
        rows.missing(components_ - known).end_row();
      }
      return rows.take();
    });
  }
  table.finish();
}

}  // namespace windrow::components
