// Runs of homozygosity.

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "analyses/samples/run_search.hpp"
#include "analyses/samples/samples.hpp"
#include "core/not_available.hpp"
#include "core/suggest.hpp"
#include "core/usage.hpp"
#include "engine/matrix/snp_analysis.hpp"
#include "io/table_output.hpp"

namespace windrow::by_sample {
namespace {

/// The runs of all samples on a contig, by sample and start.
struct ContigRuns {
  std::string name;
  std::int64_t span = 0;  ///< The bases from its first SNP to its last.
  std::vector<HomozygousRun> runs;

  static void fields(auto& self, auto& visit) { visit(self.name, self.span, self.runs); }
};

/// The value in RohState::has_calls of a sample that has calls, but is alone in its population.
constexpr std::uint8_t kAlone = 2;

/// What a shard saves.
struct RohState {
  std::vector<std::string> names;
  std::vector<std::uint8_t> has_calls;
  std::vector<ContigRuns> contigs;
  SiteAccount account;

  void append(RohState later) {
    if (later.names != names)
      throw Error("the parts have different samples. Run the shards again.");
    for (std::size_t sample = 0; sample < names.size(); ++sample)
      has_calls[sample] |= later.has_calls[sample];
    std::move(later.contigs.begin(), later.contigs.end(), std::back_inserter(contigs));
    account.append(later.account);
  }
  [[nodiscard]] bool is_sound() const {
    const auto is_known = [this](const HomozygousRun& one) { return one.sample < names.size(); };
    return has_calls.size() == names.size() &&
           std::all_of(contigs.begin(), contigs.end(), [&](const ContigRuns& contig) {
             return std::all_of(contig.runs.begin(), contig.runs.end(), is_known);
           });
  }
  static void fields(auto& self, auto& visit) {
    visit(self.names, self.has_calls, self.contigs, self.account);
  }
};

/// Writes the runs, and then their totals for each sample.
class RohTables {
 public:
  RohTables(std::span<const std::string> names, TableSink& sink, ThreadPool& pool)
      : names_(names),
        pool_(pool),
        totals_(names.size()),
        table_(sink,
               make_schema({text_field("sample"), text_field("chrom"), integer_field("start"),
                            integer_field("end"), integer_field("snps")}),
               pool) {}

  void add(ContigRuns contig) {
    bases_ += contig.span;
    if (contig.span < kShortContig) {
      ++short_contigs_;
      bases_of_short_contigs_ += contig.span;
    }
    for (const HomozygousRun& one : contig.runs) {
      ++totals_[one.sample].runs;
      totals_[one.sample].length += one.end - one.start + 1;
    }
    const std::size_t count = contig.runs.size();
    rows_ += count;
    const auto add_row = [this, shared = std::make_shared<const ContigRuns>(std::move(contig))](
                             std::size_t row, TableBuilder& rows) {
      const HomozygousRun& one = shared->runs[row];
      rows.text(names_[one.sample]).text(shared->name).integer(one.start).integer(one.end);
      rows.integer(one.snps).end_row();
    };
    table_.add_rows(count, add_row, rows_per_task(table_.schema()->size()));
  }

  /// Returns the number of runs. `totals_table` may be null.
  std::uint64_t finish(TableSink* totals_table, std::span<const std::uint8_t> has_calls,
                       const Notices& notices) {
    table_.finish();
    if (short_contigs_ >= 10 && 2 * bases_of_short_contigs_ > bases_) {
      notices.say(
          "Most of the input is on contigs whose SNPs span less than 100 kb, as in RAD data. There "
          "a few homozygotes pass for a run, so the runs and F_ROH are far too many and too high. "
          "Use the column f of samples for inbreeding.");
    }
    if (totals_table == nullptr) return rows_;
    TableOutput summary(*totals_table,
                        make_schema({text_field("sample"), integer_field("runs"),
                                     integer_field("length"), real_field("f_roh")}),
                        pool_);
    for (std::size_t sample = 0; sample < names_.size(); ++sample) {
      const Total& total = totals_[sample];
      const double share = static_cast<double>(total.length) / static_cast<double>(bases_);
      summary.text(names_[sample]).integer(total.runs).integer(total.length);
      summary.real(has_calls[sample] == 1 ? share : kNotAvailable).end_row();
    }
    summary.finish();
    return rows_;
  }

 private:
  static constexpr std::int64_t kShortContig = 100'000;

  struct Total {
    std::int64_t runs = 0;
    std::int64_t length = 0;
  };

  std::span<const std::string> names_;
  ThreadPool& pool_;
  std::vector<Total> totals_;
  std::int64_t bases_ = 0;
  std::int64_t short_contigs_ = 0;
  std::int64_t bases_of_short_contigs_ = 0;
  std::uint64_t rows_ = 0;
  TableOutput table_;
};

class Roh final : public SnpAnalysis {
 public:
  Roh(Run& run, const RohRequest& request, TableSink& sink, TableSink* totals_table)
      : SnpAnalysis(run, request.source, {.command = "roh", .ignores_haploids = true}),
        sink_(sink),
        totals_table_(totals_table),
        search_(request, samples(), pool()) {
    std::vector<std::string> alone;
    for (std::size_t population = 0; population < samples().groups.size(); ++population) {
      const SampleSlots::Group& group = samples().groups[population];
      if (group.samples == 1) alone.push_back(populations()[population]);
    }
    if (alone.empty()) return;
    notices().say(fmt::format(
        "These populations have one sample, which gives no allele frequencies, so no run can be "
        "found in them: {}. Put the sample with its closest population.",
        list_some(alone)));
  }

  void finish() override {
    end_snps();
    end_contig();
    summary_.rows = tables().finish(totals_table_, informative_samples(), notices());
  }

  ShardFindings save(shards::PartWriter& part) override {
    end_contig();
    state_.names = samples().names;
    state_.has_calls = informative_samples();
    return save_state("roh", state_, part);
  }

 private:
  /// A shard has no table, so it is begun when it is first needed.
  RohTables& tables() {
    return tables_ ? *tables_ : tables_.emplace(samples().names, sink_, pool());
  }

  [[nodiscard]] std::vector<std::uint8_t> informative_samples() const {
    std::vector<std::uint8_t> informative = samples_with_calls();
    for (std::size_t sample = 0; sample < informative.size(); ++sample) {
      if (samples().groups[samples().population_of[sample]].samples == 1 &&
          informative[sample] != 0)
        informative[sample] = kAlone;
    }
    return informative;
  }

  /// The SNPs of each contig of a batch, with the contig's place in SiteBatch::runs.
  using Pieces = std::vector<std::pair<std::size_t, RunSearch::Piece>>;

  static Pieces pieces_on_host(const SnpBatch& batch) {
    Pieces pieces;
    for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
      SnpRows rows{batch.rows.words};
      rows.append(batch.rows, on_contig.begin, on_contig.end);
      pieces.emplace_back(on_contig.number, std::move(rows));
    }
    return pieces;
  }

  static Pieces pieces_on_gpu(const SnpBatch& batch) {
    const auto codes = matrix::keep_codes_on_gpu(*batch.device(), batch.device_rows());
    Pieces pieces;
    for (const SnpBatch::ContigSnps& on_contig : batch.runs) {
      DeviceSnps snps{codes, on_contig.begin, {}};
      snps.positions.reserve(on_contig.end - on_contig.begin);
      for (std::size_t snp = on_contig.begin; snp < on_contig.end; ++snp)
        snps.positions.push_back(static_cast<double>(batch.rows.snps[snp].position));
      pieces.emplace_back(on_contig.number, std::move(snps));
    }
    return pieces;
  }

  [[nodiscard]] BatchResult process(const SnpBatch& batch) const override {
    // A GPU has a thread for each sample, and takes the contigs one by one.
    constexpr std::size_t kLeastSamples = 100;
    constexpr std::size_t kMostContigs = 8;
    const bool suits_gpu = batch.device() != nullptr && samples().size() >= kLeastSamples &&
                           batch.runs.size() <= kMostContigs;
    return {[self = self_, pieces = suits_gpu ? pieces_on_gpu(batch)
                                              : pieces_on_host(batch.on_host())]() mutable {
      for (auto& piece : pieces) self->merge(self->contig_of(piece.first), std::move(piece.second));
    }};
  }

  void merge(std::size_t contig, RunSearch::Piece piece) {
    if (contig != contig_) end_contig();
    contig_ = contig;
    search_.add(std::move(piece));
  }

  void end_contig() {
    if (!contig_) return;
    ContigRuns found{contigs()[*contig_].name, snp_span(*contig_).length(), search_.end_contig()};
    if (is_shard()) {
      state_.contigs.push_back(std::move(found));
    } else {
      tables().add(std::move(found));
    }
  }

  Roh* const self_ = this;
  TableSink& sink_;
  TableSink* totals_table_;
  RunSearch search_;
  std::optional<std::size_t> contig_;
  RohState state_;
  std::optional<RohTables> tables_;
};

}  // namespace
}  // namespace windrow::by_sample

namespace windrow {

void check_request(const RohRequest& request) {
  check_count_source(request.source);
  check_diploid(request.source.filters, "roh");
  require_usage(request.error > 0 && request.error < 1.0 / 3,
                "--error is the chance of a wrong call, above 0 and below 1/3.");
  require_usage(
      request.hw_to_az > 0 && request.az_to_hw > 0 && request.hw_to_az + request.az_to_hw < 1,
      "--hw-to-az and --az-to-hw are chances for each base. Each must be above 0, and their sum "
      "below 1.");
}

Summarised<MatrixSummary> make_analysis(Run& run, const RohRequest& request, TableSink& table,
                                        TableSink* totals_table) {
  return Summarised<MatrixSummary>(
      std::make_unique<by_sample::Roh>(run, request, table, totals_table));
}

shards::Job job_for(const RohRequest& request) {
  return checked_job_of_sums(request, nullptr);
}

void merge_runs(const std::vector<shards::Part>& parts, TableSink& table, TableSink* totals_table,
                ThreadPool& pool, const Notices& notices, CountSummary& summary) {
  auto state = merged_state<by_sample::RohState>(parts, summary);
  require_snps(state.account, true);
  explain_uncalled_samples(state.names, state.has_calls, notices);
  by_sample::RohTables tables(state.names, table, pool);
  for (auto& contig : state.contigs) tables.add(std::move(contig));
  summary.rows = tables.finish(totals_table, state.has_calls, notices);
}

}  // namespace windrow
