// iHS, nSL, XP-EHH and XP-nSL: cuts the stream of markers into blocks as their flanks come in.

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "analyses/haplotype/flanks.hpp"
#include "analyses/haplotype/haplo.hpp"
#include "analyses/haplotype/haplotype_analysis.hpp"
#include "analyses/haplotype/score_parts.hpp"
#include "analyses/haplotype/score_tables.hpp"
#include "core/usage.hpp"
#include "io/genetic_map.hpp"
#include "windrow/haplo.hpp"
#include "windrow/limits.hpp"

namespace windrow {
namespace {

HaplotypeSource source_of(const IhhRequest& request) {
  HaplotypeSource source = request.source;
  if (IhhRules(request).across_populations && !request.query.empty()) {
    source.only = {request.query, request.reference};
  }
  return source;
}

bool has_core(const MarkerBuffer& markers, RowRange rows) {
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    if (markers.facts(row).is_core) return true;
  }
  return false;
}

class IhhScan final : public HaplotypeAnalysis {
 public:
  /// A shard has no sinks. Its part notes `request.window_bp`, for the merge.
  IhhScan(Run& run, const IhhRequest& request, TableSink* cores, TableSink* windows)
      : HaplotypeAnalysis(run, source_of(request)),
        request_(request),
        rules_(request),
        bins_(rules_.across_populations ? 1 : request.bins),
        map_(request.maps),
        tasks_(pool(), ThreadPool::Priority::urgent) {
    choose_tracks();
    const bool several = tracks_.size() > 1;
    if (several && request.on_populations) request.on_populations(populations());
    tables_.emplace(request_, contigs(), several, cores, windows, pool());
  }

  void finish() override {
    end_scoring();
    if (cores_ == 0) {
      refuse_empty(
          "A core is a biallelic SNP, called in every sample, whose minor allele reaches --maf.");
    }
    for (Track& track : tracks_) tables_->add(track.scores, name_of(track, 0));
    tables_->finish();

    summary_.rows = cores_;
    summary_.gpu_rows = gpu_cores_;
    summary_.unscored = tables_->unscored();
    summary_.convention = describe_score();
    explain();
    tables_->advise(notices());
  }

  void keep_to(const Shard& shard, Interval span) override {
    Analysis::keep_to(shard, span);
    owned_ = shard.owned;
    is_cut_before_ = span.first > shard.records.first;
    is_cut_after_ = span.last < shard.records.last;
  }

  ShardFindings save(shards::PartWriter& part) override {
    end_scoring();
    ScoreNotes notes{request_.score, request_.bins, request_.window_bp, request_.threshold,
                     map_.unnamed_contig()};
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
      notes.tracks.push_back(name_of(tracks_[i], 0));
      tracks_[i].scores.replay([&](std::span<const CoreScore> scores) {
        for (const CoreScore& core : scores)
          write_score(part, i, contigs()[core.contig].name, core);
      });
    }
    explain();
    return {contigs(), cores_, notes.lines()};
  }

 private:
  struct Place {
    std::size_t row;
    std::int64_t position;
  };

  /// A population, or the query and the reference.
  struct Track {
    std::vector<std::size_t> populations;
    ScoreSpool scores;
    MarkerBuffer markers{};
    std::size_t next = 0;         ///< The first marker that is in no block yet.
    std::size_t flank_begin = 0;  ///< Where its left flank starts, or earlier.
    std::uint32_t query_haplotypes = 0;
    Place first{};  ///< Of the contig's markers.
    Place last{};
    std::optional<Place> last_core{};
  };

  struct Scored {
    Track* track;
    std::vector<CoreScore> scores{};
    bool by_gpu = false;
  };

  void choose_tracks() {
    const std::vector<std::string>& names = populations();
    if (!rules_.across_populations) {
      for (std::size_t i = 0; i < names.size(); ++i) tracks_.push_back({{i}, ScoreSpool(bins_)});
      return;
    }
    if (names.size() != 2) {
      throw UsageError(
          fmt::format("XP-EHH compares two populations, and {} are chosen. Name them with --query "
                      "and --reference.",
                      names.size()));
    }
    const std::vector<std::string>& only = view().spec().only;
    const std::size_t query = !only.empty() && only.front() == names[1] ? 1 : 0;
    tracks_.push_back({{query, 1 - query}, ScoreSpool(bins_)});
  }

  void end_scoring() {
    end_reading();
    while (!tasks_.empty()) collect();
  }

  /// Checks that a shard has read far enough beyond its cores.
  void require_flank(Place from, Place to) const {
    if (!rules_.is_extended(to.row - from.row, to.position - from.position)) {
      throw shards::ShortMargin();
    }
  }

  [[nodiscard]] bool keeps_rare_markers() const {
    return request_.keep_low_freq || rules_.across_populations;
  }

  [[nodiscard]] MarkerStatus judge(const MarkerCounts& snp) const override {
    if (keeps_rare_markers()) return MarkerStatus::kept;
    for (std::size_t i = 0; i < snp.haplotypes.size(); ++i) {
      if (is_common(snp.alt_copies[i], snp.haplotypes[i], request_.maf)) return MarkerStatus::kept;
    }
    return MarkerStatus::rare;
  }

  void take(MarkerStretch stretch) override {
    for (const Track& track : tracks_) {
      for (const std::size_t population : track.populations) {
        if (stretch.haplotypes[population] == 0) refuse_absent(stretch, population);
      }
    }
    for (std::size_t marker = 0; marker < stretch.markers.size(); ++marker) {
      const std::int64_t position = stretch.markers[marker].position;
      const double centimorgans = rules_.has_map ? map_.centimorgans(contig(), position) : 0;
      for (Track& track : tracks_) add_marker(track, stretch, marker, centimorgans);
    }
    for (Track& track : tracks_) {
      if (rules_.across_populations) {
        track.query_haplotypes = stretch.haplotypes[track.populations.front()];
      }
      submit_blocks(track, false);
    }
  }

  void add_marker(Track& track, const MarkerStretch& stretch, std::size_t marker,
                  double centimorgans) const {
    MarkerFacts facts{.first_alt_copies = stretch.alt_copies(marker, track.populations.front()),
                      .centimorgans = centimorgans};
    std::size_t haplotypes = 0;
    for (const std::size_t population : track.populations) {
      haplotypes += stretch.haplotypes[population];
      facts.alt_copies += stretch.alt_copies(marker, population);
    }
    facts.is_core = is_common(facts.alt_copies, haplotypes, request_.maf);
    if (!facts.is_core && !keeps_rare_markers()) return;
    const std::int64_t position = stretch.markers[marker].position;
    facts.is_core &= position >= owned_.first && position <= owned_.last;
    track.last = {track.markers.size(), position};
    if (track.last.row == 0) track.first = track.last;
    if (facts.is_core) track.last_core = track.last;
    if (facts.is_core && is_cut_before_) require_flank(track.first, track.last);
    track.markers.append(stretch, marker, track.populations, facts);
  }

  [[noreturn]] void refuse_absent(const MarkerStretch& stretch, std::size_t population) const {
    throw Error(fmt::format(
        "{}: it has no sample of population '{}'. Leave the file out, or choose with {}.",
        stretch.input->name(), populations()[population],
        request_.query.empty() ? "--only" : "--query and --reference"));
  }

  void end_contig() override {
    for (Track& track : tracks_) {
      if (track.last_core && is_cut_after_) require_flank(*track.last_core, track.last);
      submit_blocks(track, true);
      track.markers = {};
      track.next = track.flank_begin = 0;
    }
  }

  void submit_blocks(Track& track, bool contig_is_whole) {
    const MarkerBuffer& markers = track.markers;
    while (track.next < markers.size()) {
      while (track.flank_begin < track.next &&
             rules_.is_extended(markers, track.next, track.flank_begin + 1)) {
        ++track.flank_begin;
      }
      const std::size_t rows =
          scorer().block_rows(markers.haplotypes(), track.next - track.flank_begin);
      const RowRange cores{track.next, std::min(track.next + rows, markers.size())};
      if (!contig_is_whole && !rules_.is_extended(markers, cores.end - 1, markers.size() - 1))
        return;
      RowRange all{track.flank_begin, cores.end};
      while (all.end < markers.size() && !rules_.is_extended(markers, cores.end - 1, all.end - 1)) {
        ++all.end;
      }
      if (has_core(markers, cores)) {
        submit(track, {markers.share(all), cores, all, track.query_haplotypes,
                       static_cast<std::uint32_t>(contigs().size() - 1), bins_});
      }
      track.next = cores.end;
      track.markers.release_before(track.flank_begin);
    }
  }

  void submit(Track& track, IhhBlock block) {
    while (tasks_.should_pop()) collect();
    tasks_.push([this, &track, block = std::move(block)] {
      Scored scored{&track};
      scored.scores = score_block(block, rules_, scorer(), scored.by_gpu);
      return scored;
    });
  }

  void collect() {
    const Scored scored = tasks_.pop();
    scored.track->scores.add(scored.scores);
    cores_ += scored.scores.size();
    if (scored.by_gpu) gpu_cores_ += scored.scores.size();
  }

  [[nodiscard]] const std::string& name_of(const Track& track, std::size_t which) const {
    return populations()[track.populations[which]];
  }

  [[nodiscard]] std::string describe_score() const {
    const std::string_view unit = rules_.counts_markers ? "SNPs" : rules_.has_map ? "cM" : "bases";
    const std::string_view author = rules_.voight ? "Voight" : "selscan";
    if (rules_.across_populations) {
      return fmt::format("{}({} / {}), as in {}; distance in {}", rules_.voight ? "ln" : "log10",
                         name_of(tracks_[0], 0), name_of(tracks_[0], 1),
                         rules_.voight ? "Sabeti" : author, unit);
    }
    return fmt::format("{}, as in {}{}; distance in {}",
                       rules_.voight ? "ln(ancestral / derived)" : "log10(derived / ancestral)",
                       author,
                       request_.source.ancestral == Ancestral::ref ? "; ALT is derived" : "", unit);
  }

  void explain() {
    map_.explain(notices());
    scorer().explain(notices());
  }

  const IhhRequest request_;
  const IhhRules rules_;
  std::uint32_t bins_;
  GeneticMap map_;
  std::vector<Track> tracks_;
  Interval owned_{1, limits::kPosition};  ///< Markers outside it are only flanks.
  bool is_cut_before_ = false;            ///< The contig has records that are not read.
  bool is_cut_after_ = false;

  std::uint64_t cores_ = 0;
  std::uint64_t gpu_cores_ = 0;
  std::optional<ScoreTables> tables_;
  OrderedTasks<Scored> tasks_;
};

}  // namespace

void check_request(const IhhRequest& request) {
  const IhhRules rules(request);
  const auto is_length = [](std::int64_t size) { return size > 0 && size <= limits::kPosition; };
  require_usage(request.maf >= 0 && request.maf <= 0.5, "--maf is a frequency from 0 to 0.5.");
  require_usage(rules.cutoff >= 0 && rules.cutoff < 1, "--cutoff must be from 0 to below 1.");
  require_usage(request.max_extend >= 0 && is_length(rules.max_extend) &&
                    is_length(request.gap_scale_bp) && is_length(request.max_gap_bp) &&
                    is_length(request.window_bp),
                "a length must be from 1 to the limit of 10^15.");
  require_usage(request.bins >= 1 && request.bins <= 10'000, "--bins must be from 1 to 10,000.");
  require_usage(request.threshold >= 0, "--threshold must not be negative.");
  require_usage(!rules.counts_markers || !rules.has_map,
                "nSL counts distance in SNPs and has no use for a map. Leave out --map.");
  input_spec_of(request.source);
  if (!rules.across_populations) return;
  require_usage(!request.source.populations.empty(),
                "XP-EHH compares two populations. Give a table of them with --pops.");
  require_usage(request.query.empty() == request.reference.empty(),
                "give both --query and --reference.");
  require_usage(request.query.empty() || request.query != request.reference,
                "--query and --reference must be different populations.");
}

Summarised<HaplotypeSummary> make_analysis(Run& run, const IhhRequest& request, TableSink* cores,
                                           TableSink* windows) {
  return Summarised<HaplotypeSummary>(std::make_unique<IhhScan>(run, request, cores, windows));
}

shards::Job job_for(const IhhRequest& request, bool by_window) {
  check_request(request);
  const InputSpec input = input_spec_of(request.source);
  std::vector<std::string> files = shards::side_files_of(input);
  for (const MapFile& map : request.maps) files.push_back(map.path);

  // How far a flank goes, and whether a gap or an edge ends it, depends on the SNPs.
  constexpr std::int64_t kBasesPerMarker = 2'000;
  const IhhRules rules(request);
  const std::int64_t margin =
      rules.counts_markers ? rules.max_extend * kBasesPerMarker : rules.max_extend * 5 / 4;

  IhhRequest of_shard = request;
  of_shard.on_populations = {};
  if (!by_window) of_shard.window_bp = 0;
  return {input,
          files,
          request.source.run,
          {.rows = shards::RowKind::state, .can_cut = true, .margin = margin},
          [of_shard](Run& run, TableSink& /*table*/) {
            return make_analysis(run, of_shard, nullptr, nullptr).analysis;
          }};
}

}  // namespace windrow
