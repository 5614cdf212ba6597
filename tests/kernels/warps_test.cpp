// The kernels' warp-wide logic, run on the host beside zlib and the CPU back end.

#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "source/cpu/cpu_decoder.hpp"
#include "source/gpu/block_check.hpp"
#include "source/gpu/deflate_expand.hpp"
#include "source/gpu/line_reports.hpp"
#include "source/gpu/plane_lines.hpp"
#include "source/gpu/text_blocks.hpp"
#include "support/caller_habits.hpp"
#include "support/compression.hpp"
#include "support/host_warp.hpp"
#include "support/random_vcf.hpp"

namespace windrow::test {
namespace {

RawChunk chunk_of(std::string bytes, bool compressed) {
  RawChunk chunk;
  chunk.end = bytes.size();
  chunk.compressed = compressed;
  chunk.bytes = std::move(bytes);
  return chunk;
}

std::string records_of(const Vcf& vcf) {
  return vcf.text().substr(vcf.header().size());
}

std::vector<std::uint64_t> newlines_of(std::string_view text) {
  std::vector<std::uint64_t> found;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') found.push_back(i);
  }
  return found;
}

struct Inflated {
  std::string text;
  std::vector<std::uint64_t> newlines;
  std::size_t bad_crcs = 0;
};

Inflated inflate_with_warps(const std::string& file, bool falling) {
  static const CrcTables tables = CrcTables::compute();
  std::string loaded(file.size(), ' ');
  const BlockLayout layout = load_blocks(chunk_of(file, true), loaded.data()).value();
  EXPECT_TRUE(loaded == file);
  std::vector<Token> tokens(layout.tokens);
  std::vector<char> text(layout.text_bytes + sizeof(Quad), '\n');
  Inflated inflated;
  for (const TextBlock& block : layout.blocks) {
    std::vector<std::uint16_t> table(kHuffmanTableEntries);
    const std::uint32_t count =
        tokenize_block(file.data(), block, tokens.data(), HuffmanTable<1>{table.data()});
    EXPECT_NE(count, kBadBlock);
    run_warp(falling,
             [&](HostWarp warp) { expand_block(warp, block, tokens.data(), count, text.data()); });
  }
  for (const TextBlock& block : layout.blocks) {
    std::vector<std::uint16_t> newlines(block.text_bytes);
    BlockCheck check{};
    run_warp(falling, [&](HostWarp warp) {
      check = check_block(warp, block, text.data(), tables, newlines.data(), block.text_bytes);
    });
    if (!check.crc_matches) ++inflated.bad_crcs;
    for (std::uint32_t i = 0; i < check.newlines; ++i)
      inflated.newlines.push_back(block.text + newlines[i]);
  }
  inflated.text.assign(text.data(), layout.text_bytes);
  return inflated;
}

TEST(Warps, InflateCheckAndIndexBlocksOfAnySizeAndAlignment) {
  Random random(1);
  const std::string rare = records_of(
      random_vcf({.samples = 700, .contigs = 1, .contig_bp = 900, .alt_frequency = 0.005}, random));
  const std::string rich = records_of(random_vcf({.contig_bp = 300, .rich_format = 0.5}, random));
  ASSERT_GT(rare.size(), 65'536);
  const std::vector<std::pair<std::string, BgzfStyle>> cases{
      {rare, {.block_bytes = 65'536}},
      {rare.substr(0, 20'000), {.block_bytes = 4'099, .level = 1}},
      {rich, {.block_bytes = 511, .level = 9}},
      {rich, {.block_bytes = 1'021, .level = 0}},
      {rich, {.block_bytes = 2'048, .strategy = Z_FIXED}},
      {rich.substr(0, 100), {.block_bytes = 3}},
      {std::string(1'500, '\n'), {.block_bytes = 777}},
  };
  bool falling = false;
  for (const auto& [text, style] : cases) {
    SCOPED_TRACE(style.block_bytes);
    const Inflated inflated = inflate_with_warps(bgzf(text, style), falling = !falling);
    EXPECT_TRUE(inflated.text == text);
    EXPECT_EQ(inflated.newlines, newlines_of(text));
    EXPECT_EQ(inflated.bad_crcs, 0);
  }
}

TEST(Warps, GetEveryBlockOfAChunkThatIsLoadedInPieces) {
  const std::string text(1'500'000, 'x');
  const std::string file = bgzf(text, {.block_bytes = 60'001, .level = 0});
  std::string loaded(file.size(), ' ');
  const BlockLayout layout = load_blocks(chunk_of(file, true), loaded.data()).value();
  EXPECT_EQ(layout.text_bytes, text.size());
  EXPECT_EQ(layout.range.end, file.size());
  EXPECT_TRUE(loaded == file);
}

TEST(Warps, CrcSeesAChangeInAnyByte) {
  const std::string text(600, 'x');
  const std::string file = bgzf("abc") + bgzf(text, {.level = 0});
  for (const std::size_t offset : {0, 1, 12, 13, 14, 300, 508, 509, 598, 599}) {
    std::string damaged = file;
    damaged[file.find(text) + offset] ^= 1;
    EXPECT_EQ(inflate_with_warps(damaged, false).bad_crcs, 1) << offset;
  }
}

/// Completes the rows of a batch's SNPs, as a GPU does. Returns false if the chunk is declined.
bool add_snps_with_warps(const LineTable& table, SnpTable snps, const LaterReports& later,
                         bool falling, SiteBatch& batch) {
  snps.later_sites = later.sites.data();
  snps.later_reports = later.reports.data();
  snps.rows = table.lines + static_cast<std::uint32_t>(later.sites.size());
  std::vector<MergedSample> merged(table.samples);
  for (std::uint32_t row = 0; row < snps.rows; ++row) {
    if (!report_snp_row(table, snps, row)) continue;
    run_warp(falling,
             [&](HostWarp warp) { fill_other_snp_row(warp, table, snps, row, merged.data()); });
  }
  if (!index_snps({snps.reports, snps.rows}, snps.half_words / 2, batch)) return false;
  batch.depths.resize(batch.snps.words * kSamplesPerPlaneWord);
  std::vector<std::uint8_t> is_known(table.samples, 1);
  for (const Snp& snp : batch.snps.snps) {
    const std::uint32_t row = batch.sites[snp.site].row;
    const std::uint32_t* bits = snps.planes_of(row);
    for (auto* words : {&batch.snps.copies, &batch.snps.marks}) {
      for (std::size_t i = 0; i < batch.snps.words; ++i, bits += 2)
        words->push_back(bits[0] | std::uint64_t{bits[1]} << 32);
    }
    run_warp(falling, [&](HostWarp warp) {
      EXPECT_TRUE(add_depths_of_row(warp, table, snps, row, batch.depths.data(), is_known.data()));
    });
  }
  return true;
}

/// The interior of `text`, or none if it is declined.
std::optional<SiteBatch> decode_with_warps(std::string_view records, const DecodeContext& context,
                                           bool falling) {
  std::vector<char> text(records.begin(), records.end());
  text.resize(text.size() + kTextPadding);
  const std::vector<std::uint64_t> newlines = newlines_of(records);
  const auto lines = static_cast<std::uint32_t>(newlines.size() - 1);
  std::vector<VcfHead> heads(lines);
  std::vector<LineReport> reports(lines);
  std::vector<AlleleCounts> counts(std::size_t{lines} * context.rules.groups);
  std::vector<std::uint32_t> shared_sites(lines);
  std::vector<std::uint32_t> other_lines(lines);
  std::string names(100, ' ');
  LineCounters counters{};
  const LineTable table{text.data(),
                        newlines.data(),
                        lines,
                        context.rules,
                        static_cast<std::uint32_t>(context.samples.size()),
                        context.group_of.data(),
                        context.group_sizes.data(),
                        heads.data(),
                        reports.data(),
                        counts.data(),
                        shared_sites.data(),
                        names.data(),
                        100,
                        &counters,
                        other_lines.data()};
  std::vector<CallTally> tallies(context.rules.groups + 1);
  std::vector<MergedCall> merged(context.samples.size());
  for (std::uint32_t line = 0; line < lines; ++line) read_line_head(table, line);
  const bool has_snps = context.rules.planes == PlaneUse::snps;
  const std::size_t half_words = 2 * context.planes.words();
  const std::size_t rows = (has_snps ? 10 : 1) * std::size_t{lines};  // Later sites have rows too.
  const std::uint32_t row_planes = has_snps ? kSnpPlanes : kPlanes;
  std::vector<std::uint32_t> bits(rows * row_planes * half_words);
  const PlaneTable planes{context.planes.slot_of.data(), static_cast<std::uint32_t>(half_words),
                          row_planes, bits.data()};
  std::vector<SnpReport> snp_reports(rows);
  const SnpTable snps{planes, context.group_sizes[0] + context.group_sizes[1], snp_reports.data()};
  run_warp(falling, [&](HostWarp warp) {
    for (std::uint32_t line = 0; line < lines; ++line) {
      half_words > 0 ? count_line_calls(warp, table, line, tallies.data(), PlainRow(planes, line))
                     : count_line_calls(warp, table, line, tallies.data());
    }
    warp.sync();
    for (std::uint32_t i = 0; i < counters.other_lines; ++i)
      count_other_line(warp, table, other_lines[i], tallies.data());
    for (std::uint32_t i = 0; i < counters.shared_sites; ++i) {
      count_shared_site(warp, table, shared_sites[i], tallies.data(), merged.data());
    }
  });
  if (keeps_records_apart(context.rules.planes)) {
    run_warp(falling, [&](HostWarp warp) {
      for (std::uint32_t line = 0; line < lines; ++line) fill_planes(warp, table, planes, line);
      warp.sync();
      for (std::uint32_t i = 0; i < counters.plane_lines; ++i)
        fill_other_planes(warp, table, planes, other_lines[i]);
    });
  }
  const IndexRange interior = interior_of(reports);
  const std::optional<std::vector<LaterSite>> later_sites = list_later_sites(reports, interior);
  if (!later_sites) return std::nullopt;
  LaterReports later{*later_sites, std::vector<SiteReport>(later_sites->size())};
  std::vector<AlleleCounts> later_counts(later.sites.size() * context.rules.groups);
  run_warp(falling, [&](HostWarp warp) {
    for (std::size_t i = 0; i < later.sites.size(); ++i) {
      count_later_site(warp, table, later.sites[i], tallies.data(), merged.data(),
                       &later_counts[i * context.rules.groups], later.reports[i]);
    }
  });
  std::optional<SiteBatch> batch = index_sites(reports, interior, names, context, later);
  if (!batch) return batch;
  batch->counts = counts;
  batch->counts.insert(batch->counts.end(), later_counts.begin(), later_counts.end());
  if (has_snps && !add_snps_with_warps(table, snps, later, falling, *batch)) return std::nullopt;
  for (std::size_t i = 0; i < bits.size() && !has_snps; i += 2) {
    batch->planes[i / half_words % kPlanes].push_back(bits[i] | std::uint64_t{bits[i + 1]} << 32);
  }
  return batch;
}

/// Two populations, an outgroup, and samples in none.
DecodeContext context_of(int samples, const PositionRules& positions) {
  DecodeContext context{{.populations = 2, .groups = 3}, {}, {}, {0, 0, 0}, &positions};
  for (int sample = 0; sample < samples; ++sample) {
    context.samples.push_back(std::to_string(sample));
    context.group_of.push_back(sample % 7 % 4);
    if (context.group_of.back() < 3) ++context.group_sizes[context.group_of.back()];
  }
  return context;
}

std::vector<std::vector<std::int64_t>> flattened(const SiteBatch& batch, std::size_t groups) {
  std::vector<std::vector<std::int64_t>> rows;
  for (const Site& site : batch.sites) {
    auto& row = rows.emplace_back(std::vector<std::int64_t>{site.first, site.last, site.snp});
    row.push_back(site.seen & ~seen::kBases);
    if (!site.snp) {  // Which base an invariant site has makes no difference.
      for (std::size_t group = 0; group < groups; ++group) {
        row.push_back(static_cast<std::int64_t>(batch.counts[site.row * groups + group].n()));
      }
      continue;
    }
    row.insert(row.end(), {site.ancestral, site.seen});
    for (std::size_t group = 0; group < groups; ++group) {
      const AlleleCounts& counts = batch.counts[site.row * groups + group];
      row.insert(row.end(), counts.copies.begin(), counts.copies.end());
      row.insert(row.end(), counts.paired.begin(), counts.paired.end());
      row.insert(row.end(), {counts.heterozygotes, counts.bases});
    }
  }
  return rows;
}

std::vector<std::vector<std::uint64_t>> planes_of(const SiteBatch& batch,
                                                  const DecodeContext& context) {
  const std::size_t words = context.planes.words();
  std::vector<std::vector<std::uint64_t>> rows;
  for (std::size_t i = 0; i < batch.plane_rows.size(); ++i) {
    auto& row = rows.emplace_back();
    for (const auto& plane : batch.planes) {
      for (std::size_t word = 0; word < words; ++word) {
        row.push_back(plane.empty() ? 0 : plane.at(batch.sites[i].row * words + word));
      }
    }
    row.insert(row.end(), {batch.plane_rows[i].alt, batch.plane_rows[i].has_haploids ? 1U : 0U});
  }
  return rows;
}

/// Lists each SNP with its bits, and then the depths.
std::vector<std::vector<std::uint64_t>> snps_of(const SiteBatch& batch) {
  std::vector<std::vector<std::uint64_t>> rows;
  for (std::size_t i = 0; i < batch.snps.size(); ++i) {
    const Snp& snp = batch.snps.snps[i];
    auto& row = rows.emplace_back(std::vector<std::uint64_t>{
        static_cast<std::uint64_t>(snp.position), static_cast<std::uint64_t>(snp.sum.dose),
        snp.sum.called, snp.site, snp.unphased, snp.counted, snp.has_marks});
    for (const auto bits : {batch.snps.copies_of(i), batch.snps.marks_of(i)})
      row.insert(row.end(), bits.begin(), bits.end());
  }
  for (std::size_t slot = 0; slot < batch.depths.size(); ++slot) {
    const DepthSum& depth = batch.depths[slot];
    if (depth.snps > 0) rows.push_back({slot, depth.reads, depth.snps});
  }
  return rows;
}

/// Returns false if the warps leave the records to the CPU.
bool expect_as_cpu(const std::string& records, const DecodeContext& context, bool falling) {
  const DecodedChunk expected =
      decode_on_cpu(chunk_of(records, false), DecodeJob{make_vcf_format(context).get(), &context});
  const std::optional<SiteBatch> found = decode_with_warps(records, context, falling);
  if (!found) return false;
  EXPECT_FALSE(expected.declined);
  if (expected.declined) return true;
  const SiteBatch& batch = expected.interior;
  EXPECT_EQ(flattened(*found, 3), flattened(batch, 3));
  EXPECT_EQ(planes_of(*found, context), planes_of(batch, context));
  EXPECT_EQ(snps_of(*found), snps_of(batch));
  EXPECT_EQ(found->tally.by_status, batch.tally.by_status);
  EXPECT_EQ(found->tally.masked_calls, batch.tally.masked_calls);
  EXPECT_EQ(found->tally.failed_calls, batch.tally.failed_calls);
  EXPECT_EQ(found->tally.zero_depth_bases, batch.tally.zero_depth_bases);
  EXPECT_EQ(found->runs.back().contig, batch.runs.back().contig);
  return true;
}

void choose_rules(std::uint64_t seed, DecodeContext& context) {
  SiteRules& rules = context.rules;
  rules.ancestral_from_info = true;
  if (seed % 4 == 1) rules.min_depth = rules.min_gq = 8;
  if (seed % 4 == 2) rules.outgroup = 2;
  if (seed % 4 == 3) rules.max_depth = 25;
  if (seed % 5 == 1) rules.max_incomplete = static_cast<std::uint32_t>(context.samples.size() / 12);
  rules.biallelic = seed % 5 == 2;
  if (seed % 5 == 3) rules.min_maf = 0.1;
  rules.haploid = seed % 7 == 4;
  rules.keep_zero_depth = seed % 7 == 5;
}

TEST(Warps, CountTheSameSitesAsTheCpu) {
  const PositionRules positions;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool messy = seed % 3 != 0;
    const bool blocks = seed % 8 == 7;
    const VcfShape shape{.samples = random.pick({1, 3, 4, 5, 127, 128, 129, 300}),
                         .contig_bp = blocks ? 150 : 400,
                         .layout = blocks ? Layout::blocks : Layout::snps,
                         .ploidy = messy ? random.pick({2, 2, 0, 1}) : 2,
                         .alt_frequency = random.pick({0.02, 0.6}),
                         .missing_calls = messy ? 0.1 : 0,
                         .half_calls = messy ? 0.05 : 0,
                         .extra_alleles = messy ? 0.2 : 0,
                         .split_sites = 0.2,
                         .skipped_records = blocks ? 0 : 0.1,  // Some are sites within a block.
                         .rich_format = messy ? 0.4 : 0};
    DecodeContext context = context_of(shape.samples, positions);
    choose_rules(seed, context);
    const CallerHabits habits{
        .snp_runs = 0.3, .sample_filters = 0.2, .ref_calls = 0.1, .zero_depths = 0.3};
    const Vcf vcf = random_vcf(shape, random);
    std::string records = records_of(seed % 2 == 1 ? with_habits(vcf, habits, random) : vcf);
    if (seed % 6 == 3) records = replace_all(records, "\n", "\r\n");
    EXPECT_TRUE(expect_as_cpu(records, context, seed % 4 < 2));
  }
}

TEST(Warps, FillTheSamePlanesAsTheCpu) {
  const PositionRules positions;
  for (std::uint64_t seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool messy = seed % 2 == 1;
    const VcfShape shape{.samples = random.pick({1, 5, 64, 129, 1300}),
                         .contig_bp = 150,
                         .ploidy = messy ? random.pick({2, 2, 1}) : 2,
                         .missing_calls = messy ? 0.02 : 0,
                         .half_calls = messy ? 0.01 : 0,
                         .extra_alleles = messy ? 0.2 : 0,
                         .split_sites = 0.2,
                         .skipped_records = 0.1,
                         .rich_format = messy ? 0.4 : 0};
    DecodeContext context = context_of(shape.samples, positions);
    context.planes = PlaneLayout(context.group_of, 2);
    context.rules.single_bases = true;
    context.rules.planes = std::array{PlaneUse::genotypes, PlaneUse::haplotypes,
                                      PlaneUse::haplotypes_as_written}[seed % 3];
    if (seed % 4 == 1) context.rules.min_depth = 8;
    std::string records = records_of(random_vcf(shape, random));
    if (context.rules.planes == PlaneUse::haplotypes) records = replace_all(records, "/", "|");
    EXPECT_TRUE(expect_as_cpu(records, context, seed % 4 < 2));
  }
}

/// Three SNPs on a contig of their own, so that no record reaches out of the interior.
std::string margin(const std::string& contig, int samples) {
  std::string lines;
  for (const char* position : {"1", "2", "3"}) {
    lines += contig + "\t" + position + "\t.\tA\tC\t.\t.\t.\tGT\t" +
             join(Strings(static_cast<std::size_t>(samples), "0/1"), "\t") + "\n";
  }
  return lines;
}

TEST(Warps, CountOverlappingRecordsAsTheCpuOrDeclineRareOnes) {
  const PositionRules positions;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool rare = seed % 3 == 2;
    const VcfShape shape{.samples = random.pick({2, 5, 33}),
                         .contig_bp = 40,
                         .mean_gap_bp = 2,
                         .layout = random.pick({Layout::snps, Layout::all_sites,
                                                rare ? Layout::blocks : Layout::snps}),
                         .ploidy = random.pick({2, 2, 0}),
                         .missing_calls = 0.15,
                         .half_calls = 0.05,
                         .extra_alleles = 0.2,
                         .split_sites = 0.2,
                         .skipped_records = 0.1,
                         .rich_format = 0.4};
    CallerHabits habits{.snp_runs = 0.4,
                        .runs_overlap = true,
                        .repeated_sites = 0.2,
                        .spanning_deletions = 0.3,
                        .sample_filters = 0.2};
    DecodeContext context = context_of(shape.samples, positions);
    choose_rules(seed, context);
    if (rare) {
      *random.pick({&habits.blocks_without_gt, &habits.zero_depths, &habits.lengths_at_variants,
                    &habits.unknown_bases, &habits.coded_alleles}) = 0.1;
      context.rules.missing_as_ref = random.chance(0.5);
    }
    const std::string records = margin("first", shape.samples) +
                                records_of(with_habits(random_vcf(shape, random), habits, random)) +
                                margin("last", shape.samples);
    const bool counted = expect_as_cpu(records, context, seed % 2 == 0);
    EXPECT_TRUE(counted || rare);
  }
}

TEST(Warps, MakeTheSameRowsOfSnpsAsTheCpu) {
  const PositionRules positions;
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool messy = seed % 3 != 0;
    const VcfShape shape{.samples = seed % 8 == 0 ? 300 : random.pick({2, 5, 9, 70}),
                         .contig_bp = 60,
                         .mean_gap_bp = 3,
                         .layout = seed % 11 == 10 ? Layout::all_sites : Layout::snps,
                         .ploidy = seed % 16 == 13 ? 0 : 2,
                         .missing_calls = messy ? 0.15 : 0,
                         .half_calls = messy ? 0.1 : 0,
                         .extra_alleles = 0.3,
                         .split_sites = 0.2,
                         .skipped_records = 0.1,
                         .rich_format = messy ? 0.5 : 0};
    const CallerHabits habits{.snp_runs = 0.3,
                              .runs_overlap = true,
                              .repeated_sites = messy ? 0.2 : 0,
                              .spanning_deletions = 0.3,
                              .sample_filters = messy ? 0.2 : 0,
                              .haploid_samples = seed % 3 == 2 ? 0.2 : 0};
    DecodeContext context = context_of(shape.samples, positions);
    choose_rules(seed, context);
    context.planes = PlaneLayout(context.group_of, 2);
    context.rules.planes = PlaneUse::snps;
    context.rules.sums_depths = true;
    context.rules.ignores_haploids = seed % 2 == 1;
    std::string records = margin("first", shape.samples) +
                          records_of(with_habits(random_vcf(shape, random), habits, random)) +
                          margin("last", shape.samples);
    if (seed % 9 < 4) records = replace_all(records, "/", "|");
    if (seed % 9 > 5) records = replace_all(records, "|", "/");
    if (seed % 10 == 3) records = replace_all(records, "\n", "\r\n");
    EXPECT_TRUE(expect_as_cpu(records, context, seed % 4 < 2) || shape.ploidy == 0);
  }
}

TEST(Warps, DeclineDamagedAndUnusualLines) {
  const PositionRules positions;
  const DecodeContext context = context_of(3, positions);
  const auto line = [](const char* position, const char* rest) {
    return std::string("1\t") + position + "\t.\tA\t" + rest + "\n";
  };
  const char* good = "C\t.\t.\t.\tGT\t0|0\t0|1\t1|1";
  const auto around = [&](const std::string& middle) {
    return line("1", good) + line("2", good) + line("3", good) + middle + line("9", good) +
           line("10", good);
  };
  EXPECT_TRUE(decode_with_warps(around(line("5", good) + "\n"), context, false).has_value());
  for (const std::string& middle : {
           line("5", "C\t.\t.\t.\tGT\t0|0\t0|1"),
           line("5", "C\t.\t.\t.\tGT\t0|0\t0|1\t1\t1"),
           line("5", "C\t.\t.\t.\tGT\t0|0\t0|2\t1|1"),
           line("5", "C\t.\t.\t.\tGT\t0|0 0|1\t1|1"),
           line("5", "CT\t.\t.\t.\tGT\t0|0\t0|1"),
           line("5", good) + line("5", "G\t.\t.\t.\tGT\t0|0\t0|1\tx|1"),
           line("5", good) + line("05", good),
           line("5", good) + "\n" + line("5", good),
           line("5", ".\t.\t.\tEND=9\tGT\t0|0\t0|0\t0|0"),
           line("5", "<*>\t.\t.\t.\tGT:LEN\t0|0:1\t0|0:2\t0|0:1"),
           line("2", good),
           line("five", good),
       }) {
    EXPECT_FALSE(decode_with_warps(around(middle), context, false).has_value()) << middle;
  }
}

}  // namespace
}  // namespace windrow::test
