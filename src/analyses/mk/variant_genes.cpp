// Genes are counted as the stream of sites passes their ends, so memory follows the longest gene.

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "analyses/mk/gene_counts.hpp"
#include "analyses/mk/mk.hpp"
#include "engine/denominator.hpp"
#include "engine/findings.hpp"
#include "io/exclusions.hpp"
#include "methods/coding/reference_check.hpp"
#include "methods/coding/transcripts.hpp"
#include "windrow/limits.hpp"

namespace windrow::coding {
namespace {

InputSpec input_spec_of(const MkRequest& request) {
  InputSpec spec;
  spec.inputs = request.inputs;
  spec.populations = request.populations;
  spec.population_column = request.population_column;
  spec.only = request.ingroup;
  spec.only.insert(spec.only.end(), request.outgroup.begin(), request.outgroup.end());
  spec.ancestral = Ancestral::ref;
  spec.filters = request.filters;
  spec.subset = request.subset;
  return spec;
}

struct CodingSite {
  Interval span;
  bool snp;
  Column column;
};

/// A column in which every copy is `base`.
Column all_of_base(Base base, std::uint32_t ingroup, std::uint32_t outgroup) {
  Column column;
  if (base == kNoBase) return column;
  column.ingroup[base] = ingroup;
  column.outgroup[base] = outgroup;
  return column;
}

class VariantGenes final : public AnalysisOf<SiteBatch> {
 public:
  VariantGenes(Run& run, const MkRequest& request, TableSink& sink)
      : AnalysisOf(run, input_spec_of(request)),
        request_(request),
        sink_(sink),
        code_(request.code),
        callable_(request.callable),
        reference_(request.reference),
        check_(request.reference) {
    if (run.source.first_header().format == InputFormat::alignment) {
      throw Error(fmt::format(
          "{}: is an alignment, which is read as codons from its first column. Leave out --genes "
          "and --reference.",
          request.inputs.front()));
    }
    result_.genes = read_coding_genes(request.genes, request.feature);
    const auto& excluded = selection().positions().excluded;
    if (excluded) {
      std::erase_if(result_.genes,
                    [&](const Gene& gene) { return excluded->leaves_out(gene.contig); });
      if (result_.genes.empty()) excluded->refuse_all_left_out(request.genes);
    }
    result_.counts.resize(result_.genes.size());
    require_common_contig(result_.genes, request.genes, reference_.names(), request.reference);
    if (callable_ == Callable::bed) mask_ = read_callable_mask(request.callable_bed, notices());
    for (const std::string& name : populations()) {
      is_ingroup_.push_back(std::count(request.ingroup.begin(), request.ingroup.end(), name) > 0);
    }
    queue_genes();
    positions_.exclude(excluded);
  }

  [[nodiscard]] Needs needs() const override { return {&positions_, wanted_}; }
  [[nodiscard]] const MkSummary& summary() const { return summary_; }

  void finish() override {
    result_.tally = tally();
    release_batches();
    count_genes_before(limits::kPosition + 1);
    for (const auto& contig : run().source.indexed_contigs()) {
      if (with_records_.contains(contig.first)) continue;
      enter(contig.first);
      count_genes_before(limits::kPosition + 1);
    }
    for (const auto& contig : waiting_) {
      for (const std::size_t gene : contig.second) {
        result_.genes[gene].status = GeneStatus::no_records;
      }
    }
    report();
    summary_ = test_genes(result_, request_, notices(), pool(), sink_);
  }

 private:
  void queue_genes() {
    const std::vector<Gene>& genes = result_.genes;
    for (std::size_t index = 0; index < genes.size(); ++index) {
      if (genes[index].status == GeneStatus::ok) waiting_[genes[index].contig].push_back(index);
    }
    CallableMask coding;
    for (auto& [contig, here] : waiting_) {
      std::stable_sort(here.begin(), here.end(), [&genes](std::size_t a, std::size_t b) {
        return genes[a].span.first > genes[b].span.first;
      });
      std::vector<Interval> pieces;
      for (const std::size_t gene : here) {
        pieces.insert(pieces.end(), genes[gene].pieces.begin(), genes[gene].pieces.end());
      }
      const BaseSet& bases = coding[contig] = BaseSet(std::move(pieces));
      wanted_.push_back({contig, contig, bases.intervals()});
    }
    positions_.kept = positions_.regions = std::move(coding);
  }

  [[nodiscard]] SiteBatch process(SiteBatch batch) const override { return batch; }

  void merge(SiteBatch batch) override {
    detector_.observe(batch);
    held_.push_back(std::move(batch));
    if (callable_ != Callable::automatic || detector_.has_seen_enough()) release_batches();
  }

  /// Batches wait until the opening records have shown what an unlisted position means.
  void release_batches() {
    if (callable_ == Callable::automatic) {
      callable_ = detector_.choose(run().source, view(), positions_);
      notices().say(callable_ == Callable::listed
                        ? "Using --callable listed, since the input lists invariant sites: a codon "
                          "counts only if all its bases are in it."
                        : "Assuming --callable all, since the input does not list every site: both "
                          "groups have the reference base wherever it has no SNP. If the outgroup "
                          "was not callable everywhere, give --callable FILE.bed.");
    }
    for (const SiteBatch& batch : std::exchange(held_, {})) {
      for (const ContigRun& run : batch.runs) add_run(batch, run);
    }
  }

  void add_run(const SiteBatch& batch, const ContigRun& run) {
    if (!with_records_.contains(run.contig)) {
      count_genes_before(limits::kPosition + 1);
      enter(run.contig);
    }
    for (std::size_t index = run.begin; index < run.end; ++index) {
      const Site& site = batch.sites[index];
      count_genes_before(site.first);
      Column column;
      unsigned called = 0;
      for (std::size_t group = 0; group < is_ingroup_.size(); ++group) {
        const AlleleCounts& counts = batch.counts[site.row * is_ingroup_.size() + group];
        Copies& copies = is_ingroup_[group] ? column.ingroup : column.outgroup;
        for (Base base = 0; base < 4; ++base) copies[base] += counts.copies[base];
        called |= counts.bases;
      }
      most_ingroup_ = std::max(most_ingroup_, total(column.ingroup));
      most_outgroup_ = std::max(most_outgroup_, total(column.outgroup));
      sites_.push_back({{site.first, site.last}, site.snp, column});
      if (sequence_) check_.observe(run.contig, site, called, *sequence_);
    }
  }

  void enter(const std::string& contig) {
    with_records_.insert(contig);
    sites_.clear();
    auto genes = waiting_.extract(contig);
    if (genes.empty()) return;
    ahead_ = std::move(genes.mapped());
    sequence_ = reference_.sequence(contig);
  }

  /// Counts the next genes of this contig, as long as they end before `position`.
  void count_genes_before(std::int64_t position) {
    for (; !ahead_.empty(); ahead_.pop_back()) {
      Gene& gene = result_.genes[ahead_.back()];
      if (gene.span.last >= position) return;
      while (!sites_.empty() && sites_.front().span.last < gene.span.first) sites_.pop_front();
      const ReadingFrame frame = read_frame(gene, sequence_.get(), code_);
      const BaseSet* const mask = callable_ == Callable::bed ? &mask_[gene.contig] : nullptr;
      const auto& excluded = positions_.excluded;
      std::vector<Column> columns;
      columns.reserve(frame.positions.size());
      for (const std::int64_t at : frame.positions) {
        const bool callable = (mask == nullptr || mask->count({at, at}) > 0) &&
                              !(excluded && excluded->touches(gene.contig, {at, at}));
        columns.push_back(callable ? column_at(at) : Column{});
      }
      result_.counts[ahead_.back()] = count_gene(gene, frame, columns, code_, request_);
    }
  }

  [[nodiscard]] Column column_at(std::int64_t position) const {
    const Base reference = base_of((*sequence_)[static_cast<std::size_t>(position - 1)]);
    const auto site = std::partition_point(
        sites_.begin(), sites_.end(),
        [position](const CodingSite& other) { return other.span.last < position; });
    if (site == sites_.end() || site->span.first > position) {
      return callable_ == Callable::listed ? Column{}
                                           : all_of_base(reference, request_.min_called, 1);
    }
    if (site->snp) return site->column;
    // A gVCF block names only its first base.
    return all_of_base(reference, total(site->column.ingroup), total(site->column.outgroup));
  }

  void report() const {
    const RecordTally& tally = result_.tally;
    if (with_records_.empty()) refuse_unusable(view().spec(), tally);
    const std::vector<std::string> contigs(with_records_.begin(), with_records_.end());
    if (positions_.excluded) positions_.excluded->compare_contigs(contigs, notices());
    require_common_contig(result_.genes, request_.genes, contigs, "the input");
    if (tally.sites == 0 && tally.records() > 0 && tally[RecordStatus::outside_regions] == 0) {
      refuse_unusable(view().spec(), tally);
    }
    if (tally.sites == 0) notices().say("No usable site of the input lies in a coding sequence.");
    if (tally.sites > 0 && (most_ingroup_ < request_.min_called || most_outgroup_ == 0)) {
      throw Error(fmt::format(
          "no coding site has more called copies than {} in the ingroup and {} in the outgroup, "
          "where a codon needs {} and 1. Check the groups, the filters and --min-called.",
          most_ingroup_, most_outgroup_, request_.min_called));
    }
    if (callable_ == Callable::bed) check_mask();
    require_real_bases(tally, "the test");
    check_.conclude(notices());
    report_filters(request_.filters, tally, notices());
    report_calls(request_.filters, tally, notices());
  }

  void check_mask() const {
    std::vector<std::string> contigs;
    for (const auto& contig : mask_) {
      if (!contig.second.intervals().empty()) contigs.push_back(contig.first);
    }
    require_common_contig(result_.genes, request_.genes, contigs, request_.callable_bed);
  }

  const MkRequest request_;
  TableSink& sink_;
  const GeneticCode code_;
  Callable callable_;
  PositionRules positions_;
  std::vector<Region> wanted_;

  FastaFile reference_;
  ReferenceCheck check_;
  CallableMask mask_;
  std::vector<bool> is_ingroup_;  ///< For each population that the reader counts.
  AllSitesDetector detector_;
  std::vector<SiteBatch> held_;
  std::set<std::string> with_records_;
  /// The genes of the contigs that are still to come, by descending start.
  std::map<std::string, std::vector<std::size_t>> waiting_;
  std::uint32_t most_ingroup_ = 0;  ///< Called copies at any one site.
  std::uint32_t most_outgroup_ = 0;
  CountedGenes result_;
  MkSummary summary_;

  // Of the current contig.
  std::vector<std::size_t> ahead_;  ///< Its genes that are not yet counted.
  std::shared_ptr<const std::string> sequence_;
  std::deque<CodingSite> sites_;
};

}  // namespace
}  // namespace windrow::coding

namespace windrow {

Summarised<MkSummary> make_analysis(Run& run, const MkRequest& request, TableSink& table) {
  return Summarised<MkSummary>(std::make_unique<coding::VariantGenes>(
      run, coding::with_maf_of_ingroup(request, run.notices), table));
}

}  // namespace windrow
