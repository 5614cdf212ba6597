#pragma once

// One step along the Viterbi paths of many samples, in a model of two states: in a run, or outside.
//
// Whenever the best ways into both states come from the same one, the path up to there is decided.
// In between, each way stays in its state. So a sample needs no memory of the SNPs that are past.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "source/records/planes.hpp"

namespace windrow::by_sample {

/// The paths of the samples of one word. Positions and counts are whole numbers, held as reals so
/// that they share a vector's lanes with the odds.
struct alignas(64) Paths {
  using Lanes = std::array<double, kSamplesPerPlaneWord>;

  Lanes lead{};  ///< The log odds of the best way into a run against the best to the outside.
  Lanes last_position{};  ///< That of the last called SNP, or 0.
  Lanes snps{};           ///< The called SNPs so far.
  /// The same two for the last SNP whose state is known.
  Lanes decided_position{};
  Lanes decided_snps{};
  Lanes first_undecided{};  ///< The position of the called SNP after that one.
  /// If that SNP is in a run, `snps` and the position at the run's start. Otherwise they are 0.
  Lanes run_start_snps{};
  Lanes run_start{};
};

/// The logarithms of the chances of each change of state, or of none. Both states are equally
/// likely at a contig's first SNP, where all four are 0.
struct Transition {
  double stay_in = 0;
  double enter = 0;
  double leave = 0;
  double stay_out = 0;
};

/// The model's logarithms for the step to one SNP.
struct ViterbiStep {
  double position = 0;
  std::array<double, 3> odds{};  ///< Of a run against the outside, given each dose.
  Transition chances{};
};

/// Is called with a sample whose SNPs after the last decided one turn out to be in the other state,
/// before its path moves on.
using OnChange = std::function<void(Paths& paths, std::size_t lane)>;

/// Moves on the samples whose first bit is set in `chosen`. That and `copies` have a word for each
/// of `paths`.
using TakeStep = void (*)(const ViterbiStep& step, const std::uint64_t* copies,
                          const std::uint64_t* chosen, std::span<Paths> paths,
                          const OnChange& on_change);

/// Returns the kernel that goes with a name from `simd_choices`. All give the same bits.
TakeStep step_for(std::string_view instruction_set);

}  // namespace windrow::by_sample
