#include "analyses/scan/scan.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>
#include <utility>

#include "analyses/scan/columns.hpp"
#include "analyses/scan/genome_blocks.hpp"
#include "analyses/scan/neutral_null.hpp"
#include "analyses/scan/size_fitter.hpp"
#include "analyses/scan/table_writer.hpp"
#include "analyses/scan/undefined_columns.hpp"
#include "core/usage.hpp"
#include "engine/denominator.hpp"
#include "engine/findings.hpp"
#include "engine/nulls/simulated_windows.hpp"
#include "engine/windows/snp_windows.hpp"
#include "engine/windows/window_choice.hpp"
#include "engine/windows/window_engine.hpp"
#include "methods/coding/reference_check.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

InputSpec input_spec_of(const ScanRequest& request) {
  return {.inputs = request.inputs,
          .region = request.region,
          .subset = request.subset,
          .populations = request.populations,
          .population_column = request.population_column,
          .only = request.only,
          .ancestral = request.ancestral,
          .ancestral_source = request.ancestral_source,
          .filters = request.filters,
          .iupac_heterozygotes = request.iupac_heterozygotes};
}

SelectionFiles selection_files_of(const ScanRequest& request) {
  const auto* regions = std::get_if<RegionWindows>(&request.windows);
  return {regions != nullptr ? std::optional(*regions) : std::nullopt,
          request.callable == Callable::bed ? request.callable_bed : "", request.site_class};
}

void check_mutation_rate(double rate) {
  require_usage(
      rate > 0 && rate <= 0.01,
      "fitting sizes needs --mutation-rate, for each base and generation, such as 1.25e-8.");
}

void check_nulls(const ScanRequest& request) {
  const NullModel& null = request.null;
  require_usage(null.replicates <= limits::kReplicates,
                "--null takes at most 100,000,000 replicates.");
  require_usage(null.replicates > 0 ||
                    (null.demography.empty() && !null.fits_sizes && null.constant_size == 0),
                "--demography goes only with --null.");
  require_usage(null.replicates > 0 || !null.recombination.is_given(),
                "--recombination goes only with --null.");
  require_usage(null.demography.empty() || !null.fits_sizes,
                "--demography is either a table or fit.");
  require_usage(null.fits_sizes || null.mutation_rate == 0,
                "--mutation-rate goes only with --demography fit.");
  if (null.fits_sizes) check_mutation_rate(null.mutation_rate);
  coalescent::check_history(null.recombination, null.constant_size,
                            null.fits_sizes || !null.demography.empty());
  require_usage(
      !null.recombination.is_given() || !std::holds_alternative<GenomeWindow>(request.windows),
      "--recombination needs windows that lie on one contig.");
  const SimulatedWindows& simulated = request.simulated;
  check_simulated_windows(simulated, request.windows);
  require_usage(null.replicates == 0 || (simulated.table.empty() && !simulated.as_null),
                "--null cannot be combined with a null table.");
  require_usage(!simulated.as_null || !request.long_format,
                "--as-null cannot be combined with --long.");
}

/// Returns a scan that does nothing but fit the sizes.
ScanRequest scan_for(const DemographyRequest& request) {
  const CountSource& source = request.source;
  return {.inputs = source.inputs,
          .windows = ContigWindows{},
          .region = source.region,
          .populations = source.populations,
          .population_column = source.population_column,
          .only = source.only,
          .statistics = {"sites"},
          .callable = source.callable,
          .callable_bed = source.callable_bed,
          .ancestral = source.ancestral,
          .ancestral_source = source.ancestral_source,
          .filters = source.filters,
          .iupac_heterozygotes = source.iupac_heterozygotes,
          .run = source.run,
          .site_class = source.site_class,
          .null = {.demography = "", .fits_sizes = true, .mutation_rate = request.mutation_rate},
          .subset = source.subset};
}

}  // namespace

void check_request(const DemographyRequest& request) {
  check_input_spec(input_spec_of(scan_for(request)));
  check_callable(request.source.callable, request.source.callable_bed);
  check_mutation_rate(request.mutation_rate);
}

void check_request(const ScanRequest& request) {
  check_input_spec(input_spec_of(request));
  check_callable(request.callable, request.callable_bed);
  check_windows(request.windows);
  require_usage(request.jackknife.block_bp >= 0 && request.jackknife.block_bp <= limits::kPosition,
                "the jackknife's blocks must be from 1 to 10^15 bases.");
  require_usage(
      !request.jackknife.in_table || std::holds_alternative<GenomeWindow>(request.windows),
      "--jackknife goes only with --window genome.");
  check_nulls(request);
  require_usage(request.min_sites >= 0, "--min-sites cannot be negative.");
  check_statistic_names(request.statistics);
}

namespace {

Callable denominator_of_job(ScanRequest request);

/// What a worker makes of one batch.
struct ScanPartial {
  SummedBatch summed;
  std::optional<SnpMarks> marks;  ///< Only windows of SNPs have them.
  SizeFitter spectra;             ///< It is empty unless sizes are to be fitted.
};

class Scan final : public AnalysisOf<ScanPartial> {
 public:
  /// If `shows_fit`, the table is that of the fitted sizes in place of the windows.
  Scan(Run& run, const ScanRequest& request, TableSink& sink, bool shows_fit = false)
      : AnalysisOf(run, input_spec_of(request), selection_files_of(request)),
        request_(request),
        fit_sink_(shows_fit ? &sink : nullptr),
        sink_(shows_fit ? unshown_
                        : ranked_if_asked(request.simulated, request.windows, true, sink)),
        is_alignment_(run.source.first_header().format == InputFormat::alignment),
        callable_(request.callable),
        format_{choose_columns(request.statistics, populations()), {}},
        blocks_(request_.jackknife, format_),
        reference_check_(request.site_class.reference),
        spectra_(request.null.fits_sizes ? populations().size() : 0) {
    if (callable_ == Callable::automatic && is_alignment_) callable_ = Callable::listed;
    choose_windows(nullptr);
    plan_.edges = maker_->edges();
    plan_.populations = static_cast<std::uint32_t>(populations().size());
    plan_.groups = view().cohort().groups();
    plan_.needs = needs_of(format_.columns);
    plan_.needs.listed = callable_ == Callable::automatic || callable_ == Callable::listed;

    format_.named = std::holds_alternative<RegionWindows>(request.windows);
    format_.long_format = request.long_format;
    if (request.jackknife.in_table) format_.extras = blocks_.columns();
    require_usage(!request.jackknife.in_table || !format_.extras.empty(),
                  "--jackknife needs pi, dxy, fst or fst_wc among --stats.");
    if (request.null.replicates > 0)
      null_.emplace(request_, format_, run.executor, notices(), sink);
  }

  [[nodiscard]] const ScanSummary& summary() const { return summary_; }

  [[nodiscard]] Needs needs() const override {
    Needs needs = Analysis::needs();
    needs.device_rows = !request_.null.fits_sizes;
    needs.least_bytes = plan_.row_bytes();
    if (snp_windows_ == nullptr) return needs;
    needs.snps_before = true;
    needs.bytes_per_site = static_cast<std::size_t>(
        std::ceil(snp_windows_->edges_per_snp() * static_cast<double>(plan_.row_bytes())));
    return needs;
  }

  void finish() override {
    end_reading();
    compare_contigs();
    if (tally().sites == 0) explain_no_sites();
    reference_check_.conclude(notices());
    engine_->finish(run().source.indexed_contigs());
    NullSummary null = finish_null();
    if (null_) null_->explain_fit();

    report_counting();
    if (selection().regions().empty()) {
      report_contigs(chosen_contigs(), callable_ == Callable::all && !detector_.has_short_loci(),
                     notices());
    }
    report_undefined(table_->undefined_columns(), request_, tally(), notices());
    blocks_.explain(notices());
    summary_ = {tally().records(),
                tally()[RecordStatus::used],
                skipped_records(tally()),
                tally().sites,
                tally().masked_calls,
                table_->windows(),
                run().source.progress().text_bytes,
                run().source.gpu_text_bytes(),
                callable_,
                blocks_.summary(),
                std::move(null),
                tally().failed_calls,
                tally().zero_depth_bases};
  }

  /// Reads only until the denominator is chosen, and returns that.
  Callable find_denominator() {
    stops_at_table_ = true;
    run().preview(*this, [this] { end_reading(); });
    return callable_;
  }

  void check_job(std::span<const std::string> contigs) override {
    Analysis::check_job(contigs);
    find_denominator();
  }

  void keep_to(const Shard& shard, Interval span) override {
    Analysis::keep_to(shard, span);
    choose_windows(&shard);
    if (callable_ != Callable::automatic) return;
    callable_ = denominator_of_job(request_);
    plan_.needs.listed = callable_ == Callable::listed;
  }

  /// Leaves out the complaints that only the whole input can justify.
  ShardFindings save(shards::PartWriter& /*part*/) override {
    end_reading();
    reference_check_.conclude(notices());
    engine_->finish(run().source.indexed_contigs());
    finish_null();
    if (tally().sites > 0) report_counting();

    ShardFindings findings{{}, tally().sites};
    // Regions without a site still have rows; see explain_no_sites.
    if (format_.named) findings.used += tally()[RecordStatus::outside_regions];
    for (const Contig& contig : chosen_contigs()) {
      findings.contigs.push_back(
          {contig.name, contig.length,
           contig.first_site == 0 ? Interval{} : Interval{contig.first_site, contig.last_site}});
    }
    return findings;
  }

 private:
  void choose_windows(const Shard* shard) {
    Windows windows = request_.windows;
    if (auto* const snps = std::get_if<SnpWindows>(&windows))
      snps->varying = request_.counts_varying_snps();
    const bool has_blocks = request_.jackknife.in_summary || request_.jackknife.in_table;
    maker_ = std::holds_alternative<GenomeWindow>(windows)
                 ? make_genome_window(selection().span(), has_blocks ? &blocks_ : nullptr)
                 : make_windows(windows, selection(), shard);
    snp_windows_ = dynamic_cast<const SnpWindowMaker*>(maker_.get());
  }

  [[nodiscard]] ScanPartial process(SiteBatch batch) const override {
    ScanPartial partial;
    if (request_.null.fits_sizes) partial.spectra = {batch, populations().size()};
    if (snp_windows_ != nullptr) partial.marks = snp_windows_->mark(batch);
    partial.summed = sum_batch(std::move(batch), partial.marks ? partial.marks->edges : plan_.edges,
                               plan_, selection().reference() != nullptr);
    return partial;
  }

  [[nodiscard]] std::size_t bytes_of(const ScanPartial& partial) const override {
    return partial.summed.row_bytes;
  }

  void merge(ScanPartial partial) override {
    spectra_.add(std::exchange(partial.spectra, SizeFitter()));
    if (selection().reference() != nullptr)
      reference_check_.observe(partial.summed.batch, *selection().reference());
    if (engine_) return add_to_windows(std::move(partial));
    // Sums are kept for both kinds of denominator until the opening records have decided.
    detector_.observe(partial.summed.batch);
    constexpr std::size_t kMostHeldBytes = 16 << 20;
    held_bytes_ += partial.summed.sums.rows.size() * sizeof(Sum);
    if (held_bytes_ > kMostHeldBytes) plan_.keeps_sites = true;
    held_.push_back(std::move(partial));
    if (callable_ != Callable::automatic || detector_.has_seen_enough() ||
        run().source.skipped_opening()) {
      start_table();
    }
  }

  void add_to_windows(ScanPartial partial) {
    engine_->add(std::move(partial.summed), partial.marks ? &*partial.marks : nullptr);
  }

  void choose_denominator() {
    callable_ = detector_.choose(run().source, view(), selection().positions());
    plan_.not_listed = callable_ != Callable::listed;
    if (!request_.subset.sites.empty()) return;  // That has a notice of its own.
    if (tally().sites > 0 || detector_.has_seen_enough() || run().source.skipped_opening()) {
      notices().say(detector_.explain(request_));
    }
  }

  void start_table() {
    if (callable_ == Callable::automatic) choose_denominator();
    if (stops_at_table_) throw ReadEnough();
    plan_.keeps_sites = false;
    format_.layout = plan_.layout();
    format_.denominator = {callable_ == Callable::listed, request_.uncalled, request_.min_sites};
    table_.emplace(format_, pool(), null_ ? null_->sink() : sink_);
    engine_.emplace(*maker_, plan_, selection().positions(),
                    null_ ? null_->extend(*table_) : *table_, notices());
    for (ScanPartial& partial : std::exchange(held_, {})) add_to_windows(std::move(partial));
  }

  void end_reading() {
    if (!engine_) start_table();
    check_alleles();
  }

  /// Fits the sizes and gives the tests their p-values, as far as either was asked for.
  NullSummary finish_null() {
    std::vector<FittedHistory> fits;
    if (request_.null.fits_sizes) {
      fits = spectra_.fit(populations(), request_.null.mutation_rate, bases_near_sites(),
                          format_.denominator, pool(), notices());
    }
    if (fit_sink_ != nullptr) write_histories(fits, *fit_sink_);
    NullSummary summary = null_ ? null_->write(fits) : NullSummary{};
    summary.histories = std::move(fits);
    return summary;
  }

  /// Returns the callable bases from a little before each contig's first site to a little after its
  /// last. A file often holds only a part of a contig, though its header gives the whole length.
  [[nodiscard]] std::int64_t bases_near_sites() const {
    constexpr std::int64_t kMargin = 10'000;
    std::int64_t bases = 0;
    for (const Contig& contig : chosen_contigs()) {
      if (contig.first_site == 0) continue;
      const Interval near{contig.first_site - kMargin, contig.last_site + kMargin};
      bases += callable_bases(contig, known_bases(contig, selection().span()).overlap(near),
                              selection().positions());
      bases = std::min(bases, limits::kPosition);
    }
    return bases;
  }

  void report_counting() {
    report_filters(request_.filters, tally(), notices());
    report_min_maf(request_.filters, tally(), notices());
    report_listed_sites(request_.subset, notices());
    if (!is_alignment_) report_calls(request_.filters, tally(), notices());
    if (callable_ != Callable::listed && request_.uncalled == Uncalled::share) {
      report_uncalled(table_->uncalled_shares(), populations(), notices());
    }
  }

  /// Returns the contigs that were read, less those that the subset leaves out.
  [[nodiscard]] std::vector<Contig> chosen_contigs() const {
    std::vector<Contig> chosen(engine_->contigs().begin(), engine_->contigs().end());
    std::erase_if(
        chosen, [this](const Contig& one) { return selection().positions().leaves_out(one.name); });
    return chosen;
  }

  /// Regions without a site still have their rows, if only the regions kept the sites out.
  void explain_no_sites() {
    const bool elsewhere = tally()[RecordStatus::outside_regions] > 0 ||
                           (tally().records() == 0 && !run().source.indexed_contigs().empty());
    if (!elsewhere || !std::holds_alternative<RegionWindows>(request_.windows))
      refuse_unusable(view().spec(), tally());
    notices().say("No site of the input lies in any of the regions. Check their coordinates.");
  }

  const ScanRequest request_;
  TableSink* fit_sink_;
  TableCollector unshown_;
  TableSink& sink_;
  const bool is_alignment_;  ///< Whether the first input is one.
  Callable callable_;
  bool stops_at_table_ = false;
  TableFormat format_;
  GenomeBlocks blocks_;
  std::unique_ptr<WindowMaker> maker_;
  const SnpWindowMaker* snp_windows_ = nullptr;  ///< The maker, if it is of that kind.
  coding::ReferenceCheck reference_check_;
  SizeFitter spectra_;
  SumPlan plan_;
  AllSitesDetector detector_;
  std::vector<ScanPartial> held_;  ///< These wait for the denominator to be chosen.
  std::size_t held_bytes_ = 0;     ///< The memory that their sums take.
  std::optional<NeutralNull> null_;
  std::optional<TableWriter> table_;
  std::optional<WindowEngine> engine_;
  ScanSummary summary_;
};

/// Returns the denominator that the whole job would choose, from the opening of its first inputs.
Callable denominator_of_job(ScanRequest request) {
  request.site_class = {};  // It takes long to load, and has no say.
  Run run(request.inputs, shards::for_preview(request.run));
  TableCollector unused;
  return Scan(run, request, unused).find_denominator();
}

}  // namespace

Summarised<ScanSummary> make_analysis(Run& run, const ScanRequest& request, TableSink& table) {
  return Summarised<ScanSummary>(std::make_unique<Scan>(run, request, table));
}

Summarised<ScanSummary> make_analysis(Run& run, const DemographyRequest& request,
                                      TableSink& table) {
  return Summarised<ScanSummary>(std::make_unique<Scan>(run, scan_for(request), table, true));
}

shards::Job job_for(const ScanRequest& request) {
  check_request(request);
  require_usage(!request.null.fits_sizes,
                "a shard cannot fit sizes to the whole genome. Run windrow demography first, and "
                "give its table to --demography.");
  const InputSpec input = input_spec_of(request);
  std::vector<std::string> files = shards::side_files_of(input);
  files.insert(files.end(),
               {request.callable_bed, request.null.demography, request.site_class.genes,
                request.site_class.reference, request.simulated.table});
  for (const MapFile& map : request.null.recombination.maps) files.push_back(map.path);
  const shards::Division division = shards::division_of(request.windows, files);
  return {input, files, request.run, division, [request](Run& run, TableSink& table) {
            return make_analysis(run, request, table).analysis;
          }};
}

}  // namespace windrow
