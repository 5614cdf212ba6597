// The logic of the GPU's kernels for the genotype matrix, run on the host beside plain loops.

#include <gtest/gtest.h>

#include <random>

#include "analyses/ld/decay_bins.hpp"
#include "analyses/samples/run_finder.hpp"
#include "analyses/samples/run_kernels.hpp"
#include "analyses/samples/slot_sums.hpp"
#include "core/numbers_below.hpp"
#include "methods/matrix/pruning.hpp"
#include "methods/matrix/sample_tiles.hpp"
#include "methods/matrix/snp_pairs.hpp"
#include "support/host_warp.hpp"

namespace windrow::matrix {
namespace {

using test::HostWarp;
using test::run_warp;

/// Random SNPs of two populations, of which the second starts at word 1.
struct RandomSnps {
  static constexpr std::uint32_t kWords = 3;
  static constexpr std::array<SampleSlots::Group, 2> kGroups{{{0, 1, 7}, {1, 2, 39}}};

  RandomSnps(std::uint32_t count, bool has_marks)
      : planes(std::size_t{count} * kSnpPlanes * kWords),
        rows(numbers_below(count)),
        occupied(kWords),
        bits{planes.data(), rows.data(), count, kWords} {
    std::mt19937_64 random(count);
    for (std::size_t snp = 0; snp < count; ++snp) {
      const std::span<std::uint64_t> row(&planes[snp * kSnpPlanes * kWords], kSnpPlanes * kWords);
      const std::uint64_t rarity = 1 + random() % 40;
      const std::uint64_t usual = snp % 5 == 0 ? 3 : 0;
      for (const SampleSlots::Group& group : kGroups) {
        for (std::size_t i = 0; i < group.samples; ++i) {
          const std::size_t slot = group.first_word * kSamplesPerPlaneWord + i;
          const std::uint64_t marks = has_marks && random() % 8 == 0 ? 1 + random() % 2 : 0;
          const std::uint64_t copies = random() % rarity == 0 ? random() % 4 : usual;
          set_bits_at(row, slot, marks == 1 ? 0 : marks == 2 ? copies % 2 * 3 : copies);
          set_bits_at(row.subspan(kWords), slot, marks);
          set_bits_at(occupied, slot, 3);
        }
      }
    }
  }

  /// Returns the value of each haplotype that a sample has, or its dose, or nothing.
  [[nodiscard]] std::vector<int> values(std::size_t snp, std::size_t slot, bool phased) const {
    const auto copies = static_cast<int>(bits_at({bits.copies_of(snp), kWords}, slot));
    const std::uint64_t marks = bits_at({bits.marks_of(snp), kWords}, slot);
    if (marks == 1 || bits_at(occupied, slot) == 0) return {};
    if (!phased) return {copies % 2 + copies / 2};
    return marks == 2 ? std::vector{copies % 2} : std::vector{copies % 2, copies / 2};
  }

  /// Returns the SNPs as the CPU has them, 10 bases apart. A haploid's call counts as missing.
  [[nodiscard]] SnpRows on_host(std::size_t begin, std::size_t end) const {
    SnpRows found{kWords};
    for (std::size_t snp = begin; snp < end; ++snp) {
      const std::span<std::uint64_t> copies = found.add({static_cast<std::int64_t>(10 * snp + 1)});
      const std::span<std::uint64_t> marks = found.mark_last();
      for (std::size_t word = 0; word < kWords; ++word) {
        const std::uint64_t any = bits.marks_of(snp)[word];
        marks[word] = missing_in(any) | haploid_in(any);
        copies[word] = bits.copies_of(snp)[word] & ~(3 * marks[word]);
      }
    }
    return found;
  }

  std::vector<std::uint64_t> planes;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint64_t> occupied;
  SnpBits bits;
};

TEST(Tiles, MultiplySamplesWithAndWithoutWeights) {
  constexpr std::uint32_t kSnps = 150;
  constexpr std::uint32_t kFirst = 9;
  const RandomSnps snps(kSnps, true);
  std::vector<std::uint64_t> codes;
  for (std::size_t snp = 0; snp < kSnps; ++snp) {
    for (std::size_t word = 0; word < RandomSnps::kWords; ++word)
      codes.push_back(dose_codes(snps.bits.copies_of(snp)[word], snps.bits.marks_of(snp)[word]));
  }
  std::array<std::vector<std::uint32_t>, kOperands> memory;
  std::array<CodeTiles, kOperands> operands;
  for (std::size_t i = 0; i < kOperands; ++i) {
    memory.at(i).assign(CodeTiles::size(2, 2), ~0U);
    operands.at(i) = {memory.at(i).data(), 2};
  }
  for (std::uint32_t i = 0; i < 16 * 8; ++i)
    turn_codes(codes.data(), {kSnps, 3, 3, 1}, kFirst, i / 8, i % 8, operands);
  const auto value = [&](std::size_t snp, std::size_t slot, Operand operand) {
    if (slot >= 96 || bits_at(snps.occupied, slot) == 0) return 0;
    const std::vector<int> dose = snps.values(snp, slot, false);
    if (dose.empty())
      return operand == Operand::missing || operand == Operand::dose_or_missing ? 1 : 0;
    return operand == Operand::missing        ? 0
           : operand == Operand::heterozygous ? dose[0] % 2
                                              : dose[0];
  };
  std::vector<std::uint8_t> digits(std::size_t{2} * kStepCodes);
  const auto weight = [](std::size_t column) { return column * 37 % 128; };
  for (std::size_t i = 0; i < digits.size(); ++i) digits[place_of_weight(i)] = weight(i);

  const auto check = [&]<bool kWeighted>(Operand left, Operand right) {
    std::vector<std::uint32_t> expected(PairTiles::kCells);
    for (std::size_t cell = 0; cell < expected.size(); ++cell) {
      for (std::size_t snp = kFirst; snp < kSnps; ++snp) {
        expected[cell] += value(snp, cell / 64, left) * value(snp, 64 + cell % 64, right) *
                          (kWeighted ? weight(snp - kFirst) : 1);
      }
    }
    std::vector<std::uint32_t> found(expected.size(), ~0U);
    run_warp(kWeighted, [&](HostWarp warp) {
      multiply_tiles<kWeighted>(
          warp, operands.at(static_cast<std::size_t>(left)).tile(0),
          operands.at(static_cast<std::size_t>(right)).tile(1), 2, digits.data(),
          [&](unsigned i, unsigned j, std::uint32_t sum) { found.at(i * 64 + j) = sum; });
    });
    EXPECT_EQ(found, expected);
  };
  check.operator()<true>(Operand::dose, Operand::dose_or_missing);
  check.operator()<false>(Operand::heterozygous, Operand::missing);
}

PairSums plain_sums(const RandomSnps& snps, std::size_t i, std::size_t j, bool phased) {
  PairSums sums{};
  for (std::size_t slot = 32; slot < 96; ++slot) {
    const std::vector<int> xs = snps.values(i, slot, phased);
    const std::vector<int> ys = snps.values(j, slot, phased);
    for (std::size_t copy = 0; copy < std::min(xs.size(), ys.size()); ++copy) {
      const std::int64_t x = xs[copy];
      const std::int64_t y = ys[copy];
      sums = {sums.n + 1,      sums.x + x,      sums.y + y,
              sums.xx + x * x, sums.yy + y * y, sums.xy + x * y};
    }
  }
  return sums;
}

TEST(Tiles, FindLinksAndSumThePairsThatHaveAnInnerSnp) {
  constexpr std::uint32_t kSnps = 70;
  constexpr std::int64_t kReach = 200;
  constexpr std::uint32_t kBinBases = 30;
  for (const unsigned kind : {0, 1, 2, 3}) {
    PairList list{1, 39, kind % 2 == 0, kind >= 2};
    const RandomSnps snps(kSnps, list.has_marks);
    std::vector<std::int64_t> positions;
    std::vector<linkage::DecaySnp> facts;
    for (std::uint32_t snp = 0; snp < kSnps; ++snp) {
      positions.push_back((std::int64_t{1} << 32) - 300 + std::int64_t{snp} * 9 + snp % 4);
      facts.push_back({static_cast<std::uint32_t>(positions.back()), snp % 3 == 0 ? 1U : 0U});
    }
    list.add_ends(positions, kReach);
    std::vector<std::pair<Sum, std::uint64_t>> expected(7);
    Links expected_links(list);
    expected_links.bits.resize(expected_links.words());
    for (std::uint32_t j = 0; j < kSnps; ++j) {
      for (std::uint32_t i = 0; i < j; ++i) {
        const PairSums sums = plain_sums(snps, i, j, list.phased);
        const std::int64_t distance = positions[j] - positions[i];
        if (distance > kReach || !sums.is_defined()) continue;
        if (sums.r2() > 0.02) expected_links.set(i, j);
        if (i % 3 != 0 && j % 3 != 0) continue;
        expected[(distance - 1) / kBinBases].first += to_fixed(sums.r2());
        ++expected[(distance - 1) / kBinBases].second;
      }
    }

    PairTiles tiles{snps.bits, list.first_word, list.samples, list.phased, list.has_marks};
    std::vector<std::uint32_t> memory(CodeTiles::size(6, tiles.steps()), ~0U);
    for (std::size_t i = 0; i < tiles.kinds(); ++i)
      tiles.operands.at(i) = {&memory[i * memory.size() / 3], tiles.steps()};
    std::vector<PairTiles::Totals> totals(kSnps);
    tiles.totals = totals.data();
    for (std::uint32_t i = 0; i < 128 * tiles.steps() * kStepWords; ++i)
      tiles.write_codes(i % 128, i / 128);
    std::vector<linkage::DecayBin> bins(expected.size());
    std::vector<std::uint32_t> cells(std::size_t{tiles.products()} * PairTiles::kCells);
    std::vector<std::uint64_t> links;
    for (const TilePair pair : tile_pairs_of(list)) {
      run_warp(false, [&](HostWarp warp) {
        for (unsigned product = 0; product < tiles.products(); ++product)
          tiles.multiply(warp, pair, product, cells.data());
      });
      for (std::uint32_t i = pair.left * 64; i < std::min(kSnps, pair.left * 64 + 64); ++i) {
        linkage::add_pairs_to_bins(tiles, cells.data(), facts.data(), i, pair.right, list.ends[i],
                                   kBinBases, bins.data());
        links.push_back(tiles.links_of(i, pair.right, list.ends[i], cells.data(), 0.02));
      }
    }
    links.resize(expected_links.words());
    EXPECT_EQ(links, expected_links.bits);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      EXPECT_GT(bins[bin].pairs, 0U);
      EXPECT_TRUE(std::pair(bins[bin].r2.whole(), bins[bin].pairs) == expected[bin]) << kind;
    }
  }
}

TEST(Tiles, SumEachSamplesCalls) {
  using namespace by_sample;
  constexpr std::uint32_t kSnps = 300;
  const RandomSnps snps(kSnps, true);
  std::vector<WholeDoseSum> sums;
  for (std::size_t i = 0; i < std::size_t{2} * kSnps; ++i)
    sums.push_back(sum_in_group(snps.bits, i / 2, RandomSnps::kGroups.at(i % 2)));
  std::vector<SlotSums> by_slot(96);
  std::array<SplitSum, 2> of_groups{};
  const SlotSumsJob job{snps.bits,
                        RandomSnps::kGroups.data(),
                        2,
                        snps.occupied.data(),
                        sums.data(),
                        by_slot.data(),
                        of_groups.data()};
  for (std::uint32_t snp = 0; snp < kSnps; ++snp) add_singletons(job, snp);
  for (std::uint32_t i = 0; i < 9; ++i) add_calls(job, i / 3 * SlotSumsJob::kSnpsAtOnce, i % 3);

  std::uint64_t all_singletons = 0;
  for (std::size_t slot = 0; slot < by_slot.size(); ++slot) {
    if (bits_at(snps.occupied, slot) == 0) continue;
    std::array<std::uint64_t, 3> counts{};
    Sum expected = 0;
    for (std::size_t snp = 0; snp < kSnps; ++snp) {
      const std::vector<int> own = snps.values(snp, slot, true);
      std::array<int, 2> copies{};
      DoseSum in_group;
      for (std::size_t other = 0; other < by_slot.size(); ++other) {
        for (const int base : snps.values(snp, other, true)) ++copies.at(base);
        if ((other < 32) != (slot < 32)) continue;
        for (const int dose : snps.values(snp, other, false))
          in_group = {in_group.dose + dose, in_group.called + 1};
      }
      counts[0] += own.empty() ? 1 : 0;
      counts[1] += own.size() == 2 && own[0] != own[1] ? 1 : 0;
      counts[2] +=
          std::any_of(own.begin(), own.end(), [&](int base) { return copies.at(base) == 1; });
      if (!own.empty()) expected += expected_heterozygosity(in_group);
    }
    const SlotSums& found = by_slot[slot];
    EXPECT_EQ((std::array{found.missing, found.heterozygous, found.singletons}), counts) << slot;
    EXPECT_TRUE(of_groups.at(slot < 32 ? 0 : 1).whole() - found.expected_where_missing.whole() ==
                expected);
    all_singletons += found.singletons;
  }
  EXPECT_GT(all_singletons, 10U);
}

TEST(Pruner, KeepsTheSameSnpsWhenSomeLinksAreKnown) {
  constexpr std::size_t kSnps = 900;
  const Reach reach{700};
  const RandomSnps snps(kSnps, true);
  const auto kept_with_pieces_of = [&](std::size_t size, bool has_links) {
    ThreadPool pool(2);
    std::vector<std::int64_t> kept;
    Pruner pruner(reach.bases, 0.1, 39, pool, [&](auto, const SnpRows& rows, std::size_t snp) {
      kept.push_back(rows.snps[snp].position);
    });
    for (std::size_t first = 0; first < kSnps; first += size) {
      const SnpRows all = snps.on_host(first, std::min(first + size, kSnps));
      const auto rows = std::make_shared<SnpRows>(SnpRows{2});
      for (std::size_t i = 0; i < all.size(); ++i) rows->add_part(all, i, 1, all.sum_of(i, 1, 39));
      PairList list;
      list.add_ends(positions_of(rows->snps), reach.bases);
      const auto links = std::make_shared<Links>(list);
      links->bits.resize(links->words());
      SnpPairs(*rows, 39, false, chosen_kernels())
          .for_each(rows->size(), reach, [&](std::size_t i, std::size_t j, const PairSums& sums) {
            if (sums.r2() > 0.1) links->set(i, j);
          });
      const std::size_t known = rows->count_to(rows->snps.back().position - reach.bases);
      pruner.add(0, {rows, links, 0, has_links && first != 2 * size ? known : 0});
    }
    pruner.finish();
    return kept;
  };
  const std::vector<std::int64_t> expected = kept_with_pieces_of(kSnps, false);
  EXPECT_GT(expected.size(), 50U);
  EXPECT_LT(expected.size(), kSnps / 2);
  for (const std::size_t size : {72, 200, 900})
    EXPECT_EQ(kept_with_pieces_of(size, true), expected);
}

TEST(Tiles, WalkThePathsThatTheCpuWalks) {
  using namespace by_sample;
  constexpr std::uint32_t kSnps = 400;
  constexpr std::uint32_t kFirst = 50;
  constexpr std::uint32_t kEnd = 370;
  const RandomSnps snps(kSnps, true);
  DecodeContext context{{.populations = 2, .groups = 2}, {}, {}, {7, 39}};
  for (int sample = 0; sample < 46; ++sample) {
    context.samples.push_back(std::to_string(sample));
    context.group_of.push_back(sample < 7 ? 0 : 1);
  }
  context.planes = PlaneLayout(context.group_of, 2);
  const SampleSlots samples(context);
  RunModel model{0.01, 2e-3, 1e-3};
  const std::vector<Transition> table = model.tabulate();
  model.table = table.data();

  const auto runs_with = [&](const auto& walk_the_middle) {
    std::vector<RunFinder> finders;
    std::vector<HomozygousRun> runs;
    for (const auto& group : samples.groups)
      finders.emplace_back(model, samples, group, group.first_word, 2).add(snps.on_host(0, kFirst));
    walk_the_middle(finders, runs);
    for (RunFinder& finder : finders) {
      finder.add(snps.on_host(kEnd, kSnps));
      finder.end_contig();
      finder.take_runs(runs);
    }
    std::vector<std::array<std::int64_t, 4>> rows;
    rows.reserve(runs.size());
    for (const HomozygousRun& run : runs)
      rows.push_back({run.sample, run.start, run.end, run.snps});
    std::sort(rows.begin(), rows.end());
    return rows;
  };
  const SnpRows middle = snps.on_host(kFirst, kEnd);
  const auto expected = runs_with([&](auto& finders, auto& /*runs*/) {
    for (RunFinder& finder : finders) finder.add(middle);
  });
  EXPECT_GT(expected.size(), 50U);

  std::vector<std::uint64_t> codes(middle.copies.size());
  std::transform(middle.copies.begin(), middle.copies.end(), middle.marks.begin(), codes.begin(),
                 dose_codes);
  const std::vector<std::int64_t> whole = positions_of(middle.snps);
  const std::vector<double> positions(whole.begin(), whole.end());
  std::vector<PopulationStep> steps(2 * middle.size());
  std::vector<Paths> paths(3);
  std::vector<FoundRun> found(5000);
  std::uint32_t count = 0;
  const RunJob job{model,
                   codes.data(),
                   3,
                   positions.data(),
                   kEnd - kFirst,
                   samples.groups.data(),
                   samples.occupied.data(),
                   steps.data(),
                   paths.data(),
                   found.data(),
                   5000,
                   &count};
  for (std::size_t i = 0; i < steps.size(); ++i) job.start_step(i % 2, i / 2);
  for (std::size_t i = 0; i < steps.size(); ++i) job.finish_step(i % 2, i / 2);
  const auto with_warps = [&](auto& finders, auto& runs) {
    for (const RunFinder& finder : finders) finder.copy_paths_to(paths);
    StagedSteps staged;
    for (std::uint32_t word = 0; word < 3; ++word)
      run_warp(word == 1, [&](HostWarp warp) { job.walk(warp, word, staged); });
    for (const FoundRun& run : std::span(found).first(count))
      runs.push_back({samples.sample_at[run.slot], run.start, run.end, run.snps});
    for (RunFinder& finder : finders) finder.resume_from(paths);
  };
  EXPECT_EQ(runs_with(with_warps), expected);
}

}  // namespace
}  // namespace windrow::matrix
