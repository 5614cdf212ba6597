#include "windrow/mk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "core/false_discovery.hpp"
#include "core/number_format.hpp"
#include "core/usage.hpp"
#include "mk/gene_counts.hpp"
#include "mk/mk_statistics.hpp"
#include "scan/findings.hpp"
#include "sites/input_checks.hpp"

namespace windrow {
namespace {

using coding::CountedGenes;
using coding::Gene;
using coding::GeneStatus;

void check_mk_request(const MkRequest& request) {
  check_inputs(request.inputs, request.filters, request.callable, request.callable_bed);
  require_usage(request.genes.empty() == request.reference.empty(),
                "variants need both --genes and --reference, and alignments neither.");
  require_usage(request.genes.empty() || !request.populations.empty(),
                "variants need a table of populations. Give it with --pops.");
  require_usage(!request.outgroup.empty(), "the test needs an outgroup. Name it with --outgroup.");
  require_usage(!request.ingroup.empty() || request.populations.empty(),
                "the test needs an ingroup. Name it with --ingroup.");
  require_usage(
      std::find_first_of(request.ingroup.begin(), request.ingroup.end(), request.outgroup.begin(),
                         request.outgroup.end()) == request.ingroup.end(),
      "the ingroup and the outgroup have a name in common. Keep it in one of them.");
  require_usage(request.min_frequency >= 0 && request.min_frequency <= 0.5,
                "--min-freq is the frequency of a minor allele, from 0 to 0.5.");
  require_usage(request.min_called > 0, "--min-called must be at least 1.");
  require_usage(!request.genes.empty() || request.callable != Callable::bed,
                "a BED file cannot mask codon alignments. Write N for the bases to leave out.");
}

/// Each with a tab before it.
std::string real_cells(std::initializer_list<double> values) {
  std::string cells;
  for (const double value : values) {
    std::array<char, kNumberBytes> digits{};
    cells.append("\t").append(digits.data(), write_real(digits.data(), value));
  }
  return cells;
}

std::string count_cells(const MkCounts& counts) {
  return fmt::format("\t{}\t{}\t{}\t{}", counts.dn, counts.ds, counts.pn, counts.ps);
}

void write_gene_table(const CountedGenes& counted, std::span<const MkCounts> tested,
                      const TextSink& write) {
  std::vector<double> p_values;
  p_values.reserve(tested.size());
  for (const MkCounts& counts : tested) p_values.push_back(counts.p_value());
  const std::vector<double> adjusted = benjamini_hochberg(p_values);

  write(
      "chrom\tstart\tend\tname\ttranscript\tstatus\tcodons\tdn\tds\tpn\tps\tni\talpha\tdos\tp\tq"
      "\n");
  for (std::size_t index = 0, test = 0; index < counted.genes.size(); ++index) {
    const Gene& gene = counted.genes[index];
    std::string row = fmt::format(
        "{}\t{}\t{}\t{}\t{}\t{}\t", gene.contig, gene.span.first, gene.span.last, gene.name,
        gene.transcript.empty() ? "NA" : gene.transcript, coding::status_name(gene.status));
    if (gene.status == GeneStatus::ok) {
      const MkCounts& counts = tested[test];
      const double neutrality = counts.neutrality_index();
      row += std::to_string(counted.counts[index].codons) + count_cells(counts) +
             real_cells({neutrality, 1 - neutrality, counts.direction_of_selection(),
                         p_values[test], adjusted[test]});
      ++test;
    } else {
      row += "NA\tNA\tNA\tNA\tNA\tNA\tNA\tNA\tNA\tNA";
    }
    write(row + '\n');
  }
}

}  // namespace

MkSummary mk(const MkRequest& request, const TextSink& write) {
  check_mk_request(request);
  const coding::GeneticCode code(request.code);
  Notices notices(request.run.on_notice);
  const CountedGenes counted = request.genes.empty()
                                   ? coding::count_alignments(request, code, notices)
                                   : coding::count_variants(request, code, notices);
  MkSummary summary;
  summary.genes = counted.genes.size();
  summary.skipped = coding::count_skipped(counted.genes);
  summary.records_read = counted.tally.records();
  summary.skipped_records = skipped_records(counted.tally);
  std::vector<MkCounts> tested;
  for (std::size_t index = 0; index < counted.genes.size(); ++index) {
    if (counted.genes[index].status != GeneStatus::ok) continue;
    tested.push_back(counted.counts[index].changes);
    summary.codons_used += counted.counts[index].codons;
    summary.codons_uncalled += counted.counts[index].uncalled_codons;
  }
  if (tested.empty()) {
    throw Error(fmt::format("no gene could be tested: {}.{}",
                            coding::describe_skipped(summary.skipped),
                            request.genes.empty() && summary.genes > 1
                                ? " Each file is one gene, and must hold both groups."
                                : ""));
  }
  summary.pooled = coding::pool_genes(tested);
  write_gene_table(counted, tested, write);
  return summary;
}

std::string pooled_table(const MkPooled& pooled) {
  return fmt::format("genes\tdn\tds\tpn\tps\tni\talpha\talpha_low\talpha_high\tp\n{}{}{}\n",
                     pooled.genes, count_cells(pooled.counts),
                     real_cells({pooled.neutrality_index, 1 - pooled.neutrality_index,
                                 pooled.alpha_low, pooled.alpha_high, pooled.p_value}));
}

}  // namespace windrow
