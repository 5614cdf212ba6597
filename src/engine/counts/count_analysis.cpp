#include "engine/counts/count_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/usage.hpp"
#include "engine/findings.hpp"

namespace windrow {

InputSpec input_spec_of(const CountSource& source) {
  Filters filters = source.filters;
  filters.biallelic = false;
  return {.inputs = source.inputs,
          .region = source.region,
          .subset = source.subset,
          .populations = source.populations,
          .population_column = source.population_column,
          .only = source.only,
          .ancestral = source.ancestral,
          .ancestral_source = source.ancestral_source,
          .filters = filters,
          .iupac_heterozygotes = source.iupac_heterozygotes};
}

void check_count_source(const CountSource& source, std::int64_t block_bp) {
  check_input_spec(input_spec_of(source));
  check_callable(source.callable, source.callable_bed);
  require_usage(block_bp >= 0 && block_bp <= limits::kPosition,
                "--block must be from 1 to 10^15 bases.");
}

shards::Job job_of_sums(const CountSource& source, decltype(shards::Job::make) make) {
  const InputSpec input = input_spec_of(source);
  std::vector<std::string> files = shards::side_files_of(input);
  files.insert(files.end(),
               {source.callable_bed, source.site_class.genes, source.site_class.reference});
  return {input, files, source.run, {.rows = shards::RowKind::sums}, std::move(make)};
}

void report_blocks(std::size_t blocks, std::int64_t block_bp, CountSummary& summary,
                   const Notices& notices) {
  summary.blocks = blocks;
  summary.block_bp = block_bp;
  if (summary.blocks >= kEnoughBlocks) return;
  notices.say(
      fmt::format("The sites fill only {} of the blocks of {} bases, so the uncertainty that comes "
                  "from them is "
                  "{}. --block sets the size; blocks should be longer than linkage reaches.",
                  summary.blocks, summary.block_bp, summary.blocks < 2 ? "unknown" : "rough"));
}

CountAnalysis::CountAnalysis(Run& run, const CountSource& source,
                             const std::optional<RegionWindows>& regions)
    : CountAnalysis(run, source, input_spec_of(source), regions) {}

CountAnalysis::CountAnalysis(Run& run, const CountSource& source, InputSpec spec,
                             const std::optional<RegionWindows>& regions)
    : Analysis(run, std::move(spec),
               {regions, source.callable == Callable::bed ? source.callable_bed : "",
                source.site_class}),
      has_mask_(source.callable == Callable::bed ||
                source.site_class.degeneracy != Degeneracy::any),
      reference_check_(source.site_class.reference) {}

Needs CountAnalysis::needs() const {
  Needs needs = Analysis::needs();
  needs.device_rows = true;
  return needs;
}

Contribution CountAnalysis::contribute(SiteBatch batch) const {
  Drops drops;
  Counted counted = count(batch, drops);
  if (selection().reference() == nullptr) batch = {std::move(batch.runs), {}, {}, batch.tally};
  if (batch.device) batch.counts = std::exchange(batch.device, nullptr)->counts();
  return {[self = self_, drops, merge = std::move(counted.merge),
           kept = std::make_shared<SiteBatch>(std::move(batch))] {
            self->enter(*kept, drops);
            merge(*kept);
          },
          counted.bytes};
}

void CountAnalysis::enter(const SiteBatch& batch, const Drops& drops) {
  if (selection().reference() != nullptr) reference_check_.observe(batch, *selection().reference());
  drops_ += drops;
  contig_of_run_.clear();
  for (const ContigRun& on_contig : batch.runs) {
    if (on_contig.first_site != 0) {
      if (contigs_.empty() || contigs_.back().name != on_contig.contig)
        contigs_.push_back({on_contig.contig, on_contig.length});
      extend_to(contigs_.back(), on_contig, notices());
    }
    contig_of_run_.push_back(contigs_.size() - 1);
  }
}

SiteAccount CountAnalysis::end_reading(CountSummary& summary, bool needs_sites) {
  const InputSpec& spec = view().spec();
  if (needs_sites || is_shard()) {
    check_input();
  } else {
    check_alleles();
    compare_contigs();
  }
  reference_check_.conclude(notices());
  if (spec.filters.min_maf > 0 && spec.planes == PlaneUse::none) {
    notices().say(
        fmt::format("--min-maf left out {} of the records. Without the rare alleles, spectra and "
                    "the sums over sites are "
                    "biased, and a sweep can be missed.",
                    tally()[RecordStatus::too_rare]));
  }
  if (spec.planes == PlaneUse::none) report_listed_sites(spec.subset, notices());
  if (tally().sites > 0 && run().source.first_header().format != InputFormat::alignment)
    report_calls(spec.filters, tally(), notices(), spec.ignores_haploids);

  SiteAccount account{{}, tally().sites + tally().dropped_sites, drops_};
  for (const Contig& contig : contigs_) {
    const Interval bases = known_bases(contig, selection().span());
    // A mask knows where a contig ends, even if the header does not.
    account.contigs.push_back(
        {contig.name,
         {contig.first_site, contig.last_site},
         bases,
         callable_bases(contig, has_mask_ ? selection().span() : bases, selection().positions())});
  }
  summary.records_read = tally().records();
  summary.records_used = tally()[RecordStatus::used];
  summary.skipped = skipped_records(tally());
  summary.masked_calls = tally().masked_calls;
  account.describe(summary);
  summary.text_bytes = run().source.progress().text_bytes;
  summary.gpu_text_bytes = run().source.gpu_text_bytes();
  return account;
}

ShardFindings CountAnalysis::findings(std::vector<std::string> notes) const {
  ShardFindings found{{}, tally().sites, std::move(notes)};
  auto with_sites = contigs_.begin();
  for (const std::string& name : view().contigs()) {
    if (selection().positions().leaves_out(name)) continue;
    found.contigs.push_back({name});
    if (with_sites == contigs_.end() || with_sites->name != name) continue;
    found.contigs.back() = {
        name, with_sites->length, {with_sites->first_site, with_sites->last_site}};
    ++with_sites;
  }
  return found;
}

}  // namespace windrow
