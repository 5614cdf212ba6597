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

/// The steps of 32 SNPs and one word of their codes, where all lanes of a warp can read them.
struct StagedSteps {
  std::array<PopulationStep, kLanes> steps;
  std::array<std::uint64_t, kLanes> codes;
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
    Walker walker(paths[word], lane);
    const auto take_run = [&](const HomozygousRun& run) {
      const std::uint32_t place = bump(*found);
      if (place < room) runs[place] = {word * kLanes + lane, run.start, run.end, run.snps};
    };
    PopulationStep next_step;
    std::uint64_t next_codes = 0;
    const auto fetch = [&](std::size_t snp) {
      next_step = snp < snps ? steps[group * snps + snp] : PopulationStep();
      next_codes = snp < snps ? codes[snp * words + word] : 0;
    };
    fetch(lane);
    for (std::size_t first = 0; first < snps; first += kLanes) {
      warp.sync();
      staged.steps[lane] = next_step;
      staged.codes[lane] = next_codes | unused;
      std::uint32_t varying = warp.ballot(next_step.step.position != 0);
      warp.sync();
      fetch(first + kLanes + lane);
      for (; varying != 0; varying &= varying - 1) {
        const unsigned i = lowest_bit(varying);
        const auto dose = static_cast<unsigned>(staged.codes[i] >> 2 * lane & 3);
        if (dose != 3) walker.move(model, staged.steps[i], dose, take_run);
      }
    }
    walker.store();
  }

 private:
  /// One sample's part of a Paths, in registers.
  class Walker {
   public:
    WINDROW_HD Walker(Paths& all, unsigned lane)
        : all_(all),
          lane_(lane),
          lead_(all.lead[lane]),
          last_position_(all.last_position[lane]),
          snps_(all.snps[lane]),
          decided_position_(all.decided_position[lane]),
          decided_snps_(all.decided_snps[lane]),
          first_undecided_(all.first_undecided[lane]),
          is_in_run_(all.run_start[lane] > 0) {}

    /// Does what TakeStep does.
    template <class Take>
    WINDROW_HD void move(const RunModel& model, const PopulationStep& to, unsigned dose,
                         Take take) {
      const double position = to.step.position;
      const double odds = to.step.odds[dose];
      Transition chances = to.step.chances;
      if (last_position_ != to.from) chances = model.transition(last_position_, position);
      const double staying = lead_ + chances.stay_in;
      const double leaving = lead_ + chances.leave;
      const bool from_run = staying > chances.enter;
      const bool leaves_run = leaving > chances.stay_out;
      lead_ =
          (from_run ? staying : chances.enter) - (leaves_run ? leaving : chances.stay_out) + odds;
      const bool is_decided = from_run == leaves_run;
      if (is_decided && from_run != is_in_run_) {
        store();
        change_state(all_, lane_, take);
        is_in_run_ = all_.run_start[lane_] > 0;
      }
      decided_position_ = is_decided ? last_position_ : decided_position_;
      decided_snps_ = is_decided ? snps_ : decided_snps_;
      first_undecided_ = is_decided ? position : first_undecided_;
      last_position_ = position;
      snps_ += 1;
    }

    WINDROW_HD void store() const {
      all_.lead[lane_] = lead_;
      all_.last_position[lane_] = last_position_;
      all_.snps[lane_] = snps_;
      all_.decided_position[lane_] = decided_position_;
      all_.decided_snps[lane_] = decided_snps_;
      all_.first_undecided[lane_] = first_undecided_;
    }

   private:
    Paths& all_;
    unsigned lane_;
    double lead_;
    double last_position_;
    double snps_;
    double decided_position_;
    double decided_snps_;
    double first_undecided_;
    bool is_in_run_;
  };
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
