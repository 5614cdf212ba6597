#include "analyses/sfs/sfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <memory>

#include "analyses/sfs/results.hpp"
#include "core/usage.hpp"
#include "engine/counts/count_analysis.hpp"
#include "engine/denominator.hpp"

namespace windrow {
namespace {

using spectra::Histogram;

Callable denominator_of_job(SfsRequest request);

class Sfs final : public CountAnalysis {
 public:
  Sfs(Run& run, const SfsRequest& request, SpectrumSinks sinks)
      : CountAnalysis(run, request.source),
        request_(request),
        sinks_(std::move(sinks)),
        callable_(request.source.callable) {
    if (callable_ == Callable::automatic &&
        run.source.first_header().format == InputFormat::alignment)
      callable_ = Callable::listed;
    choose_populations();
    spectra::Settings& settings = state_.settings;
    settings.joint = request.joint;
    settings.fold = request.fold;
    settings.project = request.project;
    if (settings.project.size() == 1) settings.project.resize(places_.size(), request.project[0]);
    settings.auto_project = request.auto_project;
    settings.format = request.format;
    settings.bootstrap = request.bootstrap;
    settings.seed = request.seed;
    if (!settings.project.empty() && settings.project.size() != places_.size()) {
      throw UsageError(fmt::format(
          "--project has {} numbers for {} populations. Give one for all, or one for each.",
          settings.project.size(), places_.size()));
    }
    if (settings.joint && (places_.size() < 2 || places_.size() > spectra::kMostAxes)) {
      throw UsageError(
          fmt::format("--joint combines two or three populations, and there are {}. Choose them "
                      "with --pops and --only.",
                      places_.size()));
    }
    if (settings.joint) spectra::count_cells(settings.project);
    spectra::check_sinks(settings, sinks_);
    state_.blocks = Blocks<Histogram>(request.block_bp);
    if (request.bootstrap > 0) start_cells(state_.blocks);
  }

  [[nodiscard]] const SfsSummary& summary() const { return summary_; }

  void finish() override {
    state_.account = end_reading(summary_);
    choose_denominator();
    summary_.callable = callable_;
    spectra::write_spectra(std::move(state_), sinks_, pool(), notices(), summary_);
  }

  /// Reads only until the denominator is chosen, and returns that.
  Callable find_denominator() {
    stops_when_chosen_ = true;
    run().preview(*this, [this] { choose_denominator(); });
    return callable_;
  }

  void check_job(std::span<const std::string> contigs) override {
    Analysis::check_job(contigs);
    if (callable_ == Callable::automatic) find_denominator();
  }

  void keep_to(const Shard& shard, Interval span) override {
    Analysis::keep_to(shard, span);
    if (callable_ == Callable::automatic) callable_ = denominator_of_job(request_);
  }

  ShardFindings save(shards::PartWriter& part) override {
    choose_denominator();
    ShardFindings found = save_state("sfs", state_, part);
    if (request_.format != SpectrumFormat::tsv) found.notes.emplace_back("format\tnot a table");
    return found;
  }

 private:
  void choose_populations() {
    const std::vector<std::string>& known = populations();
    for (const std::string& name : request_.source.only.empty() ? known : request_.source.only) {
      const auto place =
          static_cast<std::size_t>(std::find(known.begin(), known.end(), name) - known.begin());
      if (place == known.size() || std::count(places_.begin(), places_.end(), place) > 0) continue;
      places_.push_back(place);
      state_.settings.populations.push_back(shown_name(name));
    }
  }

  /// Returns how many bases of an invariant record or block have a known ancestral base. REF and a
  /// FASTA file are not compared with a block's bases, which it does not give.
  [[nodiscard]] std::uint64_t with_ancestor(const Site& site, const std::string* sequence) const {
    if (request_.source.ancestral == Ancestral::ref)
      return static_cast<std::uint64_t>(site.last - site.first + 1);
    if (sequence == nullptr || site.first > std::ssize(*sequence)) return 0;
    return static_cast<std::uint64_t>(
        std::count_if(sequence->begin() + site.first - 1,
                      sequence->begin() + std::min(site.last, std::ssize(*sequence)),
                      [](char letter) { return base_of(letter) != kNoBase; }));
  }

  void add_site(const Site& site, std::span<const AlleleCounts> counts, const std::string* sequence,
                spectra::Tallies& tallies, Drops& drops) const {
    auto bases = static_cast<std::uint64_t>(site.last - site.first + 1);
    const unsigned called = site.seen & seen::kBases;
    const unsigned later = called & (called - 1);
    if (called == 0 || (later & (later - 1)) != 0) {
      drops[called == 0 ? Drop::uncalled : Drop::three_bases] += bases;
      return;
    }
    auto uncounted = static_cast<Base>(std::countr_zero(called));
    if (!request_.fold && site.ancestral != kNoBase) {
      uncounted = site.ancestral;
      if (later != 0 && (called >> uncounted & 1U) == 0) {
        drops[Drop::third_ancestor] += bases;
        return;
      }
    } else if (!request_.fold) {
      const std::uint64_t known = site.snp ? 0 : with_ancestor(site, sequence);
      drops[site.snp ? Drop::no_ancestor : Drop::invariant_without_ancestor] += bases - known;
      bases = known;
      if (known == 0) return;
    }
    spectra::Counts key;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const AlleleCounts& one = counts[places_[i]];
      const auto n = static_cast<std::uint32_t>(one.n());
      const spectra::Counts::Axis axis{n, n - one.copies[uncounted]};
      if (request_.joint) {
        key.axes[i] = axis;
      } else {
        tallies.add(static_cast<std::uint32_t>(i), axis, bases);
      }
    }
    if (request_.joint) tallies.add(key, bases);
  }

  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const override {
    spectra::Tallies tallies(places_.size());
    BiallelicCounts counts = counts_of(batch);
    std::uint64_t listed = 0;
    const FastaFile* const fasta =
        request_.fold ? nullptr : selection().positions().ancestral.get();
    const ContigRun* sequence_run = nullptr;
    std::shared_ptr<const std::string> sequence;
    const auto add = [&](const Site& site, const ContigRun& on_contig) {
      if (fasta != nullptr && !site.snp && std::exchange(sequence_run, &on_contig) != &on_contig)
        sequence = fasta->sequence(on_contig.contig);
      listed += static_cast<std::uint64_t>(site.last - site.first + 1);
      add_site(site, counts.at(site), sequence.get(), tallies, drops);
    };
    auto cells =
        sum_cells(batch, cell_bp(), add, [&] { return tallies.take(std::exchange(listed, 0)); });
    const std::size_t bytes = bytes_of(cells);
    return {[self = self_, counted = std::move(cells)](const SiteBatch& merged) mutable {
              self->merge(merged, counted);
            },
            bytes};
  }

  void merge(const SiteBatch& batch, std::vector<CellSums<Histogram>>& cells) {
    detector_.observe(batch);
    if (detector_.has_seen_enough() || run().source.skipped_opening()) choose_denominator();
    if (request_.bootstrap > 0) return add_cells(cells, state_.blocks);
    for (auto& cell : cells) state_.whole.add(std::move(cell.sums));
  }

  void choose_denominator() {
    if (callable_ == Callable::automatic) {
      callable_ = detector_.choose(run().source, view(), selection().positions());
      if (request_.source.subset.sites.empty()) notices().say(explain_denominator());
    }
    state_.settings.only_listed = callable_ == Callable::listed;
    if (stops_when_chosen_) throw ReadEnough();
  }

  [[nodiscard]] const char* explain_denominator() const {
    if (callable_ == Callable::listed)
      return "Using --callable listed, since the input lists invariant sites: the spectrum's first "
             "cell has only those.";
    if (detector_.has_short_loci()) {
      return "Assuming --callable all, but the contigs are short loci, as in RAD data. A locus "
             "without a SNP is not in the input, so the spectrum's first cell is too low. Give an "
             "all-sites VCF, or mask that cell when you fit a model.";
    }
    return "Assuming --callable all, since the input does not list every site: the spectrum's "
           "first cell gains every base that is not listed. Where some were not callable, it is "
           "too high; give --callable FILE.bed or an all-sites VCF.";
  }

  Sfs* const self_ = this;
  const SfsRequest request_;
  const SpectrumSinks sinks_;
  std::vector<std::size_t> places_;  ///< The populations in the order of the spectra.
  Callable callable_;
  bool stops_when_chosen_ = false;
  AllSitesDetector detector_;
  spectra::State state_;
  SfsSummary summary_;
};

/// A shard writes no spectrum, but its sinks must pass the check.
SpectrumSinks unused_sinks() {
  return {nullptr, [](std::string_view) {}, [](const std::string&, std::string_view) {}};
}

/// Returns the denominator that the whole job would choose, from the opening of its first inputs.
Callable denominator_of_job(SfsRequest request) {
  request.source.site_class = {};  // It takes long to load, and has no say.
  Run run(request.source.inputs, shards::for_preview(request.source.run));
  return Sfs(run, request, unused_sinks()).find_denominator();
}

}  // namespace

void check_request(const SfsRequest& request) {
  check_count_source(request.source, request.block_bp);
  require_usage(request.project.empty() || !request.auto_project,
                "--project takes numbers or auto, and not both.");
  require_usage(std::count(request.project.begin(), request.project.end(), 0) == 0,
                "--project needs at least one copy of each population.");
  require_usage(request.block_bp == 0 || request.bootstrap > 0,
                "--block goes only with --bootstrap.");
}

Summarised<SfsSummary> make_analysis(Run& run, const SfsRequest& request,
                                     const SpectrumSinks& sinks) {
  return Summarised<SfsSummary>(std::make_unique<Sfs>(run, request, sinks));
}

shards::Job job_for(const SfsRequest& request) {
  check_request(request);
  return job_of_sums(request.source, [request](Run& run, TableSink&) {
    return make_analysis(run, request, unused_sinks()).analysis;
  });
}

void merge_spectra(const std::vector<shards::Part>& parts, const SpectrumSinks& sinks,
                   ThreadPool& pool, const Notices& notices, SfsSummary& summary) {
  spectra::write_spectra(merged_state<spectra::State>(parts, summary), sinks, pool, notices,
                         summary);
}

}  // namespace windrow
