#pragma once

// The Viterbi paths of viterbi_step.hpp on a GPU. The steps of all SNPs are worked out in parallel.
// A thread then walks through them for each sample, with the arithmetic of the CPU.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "analyses/samples/run_model.hpp"
#include "core/warp.hpp"
#include "engine/matrix/sample_slots.hpp"
#include "methods/matrix/sample_products.hpp"

namespace windrow::by_sample {

/// The step to a SNP in one population. Its position is 0 if the SNP does not vary there.
struct PopulationStep {
  ViterbiStep step;
  double from = -1;  ///< The position that its chances are for. It is -1 if they are not known.
};

/// A run as a kernel writes it.
struct FoundRun {
  std::int64_t slot;
  std::int64_t start;
  std::int64_t end;
  std::int64_t snps;
};

/// The steps of those of 32 SNPs that vary, with one word of their codes. All lanes of a warp can
/// read them. They are followed by steps at which every call is missing.
struct StagedSteps {
  static constexpr unsigned kAtOnce = 4;

  std::array<PopulationStep, kLanes + kAtOnce> steps;
  std::array<std::uint64_t, kLanes + kAtOnce> codes;
};

/// The part of one sample's Paths that changes at most steps, for a thread to hold in registers.
struct Path {
  double lead;
  double last_position;
  double snps;
  double decided_position;
  double decided_snps;
  double first_undecided;
  bool is_in_run;

  WINDROW_HD static Path of(const Paths& all, unsigned lane) {
    return {all.lead[lane],         all.last_position[lane],
            all.snps[lane],         all.decided_position[lane],
            all.decided_snps[lane], all.first_undecided[lane],
            all.run_start[lane] > 0};
  }

  WINDROW_HD void store(Paths& all, unsigned lane) const {
    all.lead[lane] = lead;
    all.last_position[lane] = last_position;
    all.snps[lane] = snps;
    all.decided_position[lane] = decided_position;
    all.decided_snps[lane] = decided_snps;
    all.first_undecided[lane] = first_undecided;
  }

  /// Does what TakeStep does, without a branch. A `code` of 3 changes nothing. It returns whether
  /// `change_state` was due before the step.
  WINDROW_HD bool move(const ViterbiStep& step, const Transition& chances, unsigned code) {
    const bool is_called = code != 3;
    const double staying = lead + chances.stay_in;
    const double leaving = lead + chances.leave;
    const bool from_run = staying > chances.enter;
    const bool leaves_run = leaving > chances.stay_out;
    const double next = (from_run ? staying : chances.enter) -
                        (leaves_run ? leaving : chances.stay_out) + step.odds[is_called ? code : 0];
    const bool is_decided = is_called && from_run == leaves_run;
    const double position = step.position;
    decided_position = is_decided ? last_position : decided_position;
    decided_snps = is_decided ? snps : decided_snps;
    first_undecided = is_decided ? position : first_undecided;
    lead = is_called ? next : lead;
    last_position = is_called ? position : last_position;
    snps += is_called ? 1 : 0;
    return is_decided && from_run != is_in_run;
  }
};

/// The input and output of the kernels, for consecutive SNPs of a contig.
struct RunJob {
  RunModel model;
  const std::uint64_t* codes;  ///< For each SNP, a row of `dose_codes`.
  std::uint32_t words;
  const double* positions;
  std::uint32_t snps;
  const SampleSlots::Group* groups;
  const std::uint64_t* occupied;

  PopulationStep* steps;  ///< For each group, one for each SNP.
  Paths* paths;           ///< One for each word.
  FoundRun* runs;
  std::uint32_t room;    ///< For runs. Those beyond it are only counted.
  std::uint32_t* found;  ///< The number of runs, which starts as 0.

  /// Has one thread write a step, without its chances.
  WINDROW_HD void start_step(std::size_t group, std::size_t snp) const {
    const std::uint64_t* const row = codes + snp * words + groups[group].first_word;
    unsigned dose = 0;
    unsigned missing = 0;
    for (std::size_t word = 0; word < groups[group].words; ++word) {
      dose += count_wide_bits(row[word]) + count_wide_bits(row[word] & ~kFirstBits);
      missing += count_wide_bits(dose_two_in(row[word]));
    }
    const DoseSum sum{static_cast<double>(dose - 3 * missing), groups[group].samples - missing};
    PopulationStep& own = steps[group * snps + snp] = {};
    if (sum.varies()) own.step = {positions[snp], model.odds_of_calls(sum.frequency())};
  }

  /// Has one thread give a step the chances from the last SNP that varies, if that is near.
  WINDROW_HD void finish_step(std::size_t group, std::size_t snp) const {
    constexpr std::size_t kFarthest = 200;
    PopulationStep* const own = steps + group * snps + snp;
    if (own->step.position == 0) return;
    for (std::size_t back = 1; back <= snp && back <= kFarthest; ++back) {
      if ((own - back)->step.position == 0) continue;
      own->from = (own - back)->step.position;
      own->step.chances = model.transition(own->from, own->step.position);
      return;
    }
  }

  /// Has a warp move the samples of one word along all the SNPs.
  template <class Warp>
  WINDROW_HD void walk(Warp warp, std::uint32_t word, StagedSteps& staged) const {
    std::size_t group = 0;
    while (word >= groups[group].first_word + groups[group].words) ++group;
    const unsigned lane = warp.lane();
    // A slot without a sample is always missing.
    const std::uint64_t unused = ~occupied[word];
    const PopulationStep* const own_steps = steps + group * snps;
    const auto within = [this](std::size_t snp) { return snp < snps ? snp : 0; };
    PopulationStep next_step = own_steps[within(lane)];
    std::uint64_t next_codes = codes[within(lane) * words + word];
    Path path = Path::of(paths[word], lane);
    for (std::size_t first = 0; first < snps; first += kLanes) {
      const bool varies = first + lane < snps && next_step.step.position != 0;
      const std::uint32_t varying = warp.ballot(varies);
      const unsigned count = count_bits(varying);
      warp.sync();
      if (varies) {
        const unsigned place = count_bits(varying & ((1U << lane) - 1));
        staged.steps[place] = next_step;
        staged.codes[place] = next_codes | unused;
      }
      if (lane < StagedSteps::kAtOnce) {
        staged.steps[count + lane] = {};
        staged.codes[count + lane] = ~std::uint64_t{0};
      }
      warp.sync();
      next_step = own_steps[within(first + kLanes + lane)];
      next_codes = codes[within(first + kLanes + lane) * words + word];
      for (unsigned i = 0; i < count; i += StagedSteps::kAtOnce)
        move_on(path, staged, i, word, lane);
    }
    path.store(paths[word], lane);
  }

 private:
  /// Takes several steps at once. A branch at each would make a thread wait four times as long, so
  /// they are taken as if nothing unusual happened, and again with care if something did.
  WINDROW_HD void move_on(Path& path, const StagedSteps& staged, unsigned first, std::uint32_t word,
                          unsigned lane) const {
    const auto code_at = [&](unsigned i) {
      return static_cast<unsigned>(staged.codes[first + i] >> 2 * lane & 3);
    };
    Path ahead = path;
    bool needs_care = false;
    WINDROW_UNROLL
    for (unsigned i = 0; i < StagedSteps::kAtOnce; ++i) {
      const PopulationStep& to = staged.steps[first + i];
      needs_care |= (ahead.last_position != to.from) & (code_at(i) != 3);
      needs_care |= ahead.move(to.step, to.step.chances, code_at(i));
    }
    if (!needs_care) {
      path = ahead;
      return;
    }
    WINDROW_NO_UNROLL
    for (unsigned i = 0; i < StagedSteps::kAtOnce; ++i) {
      const PopulationStep& to = staged.steps[first + i];
      if (code_at(i) == 3) continue;
      const Path before = path;
      const Transition chances = path.last_position == to.from
                                     ? to.step.chances
                                     : model.transition(path.last_position, to.step.position);
      if (!path.move(to.step, chances, code_at(i))) continue;
      before.store(paths[word], lane);
      change_state(paths[word], lane, [&](const HomozygousRun& run) {
        const std::uint32_t place = bump(*found);
        if (place < room) runs[place] = {word * kLanes + lane, run.start, run.end, run.snps};
      });
      path.is_in_run = paths[word].run_start[lane] > 0;
    }
  }
};

/// Consecutive SNPs of a contig, among some whose codes are on a GPU.
struct DeviceSnps {
  matrix::DeviceCodes codes;
  std::size_t first;
  std::vector<double> positions;
};

/// Moves `paths`, which has one for each word, along the SNPs. It returns the runs that end, with
/// each sample's in order. Throws GpuError.
std::vector<FoundRun> walk_on_gpu(const DeviceSnps& snps, const RunModel& model,
                                  const SampleSlots& samples, std::vector<Paths>& paths);

}  // namespace windrow::by_sample
