#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analyses/samples/run_model.hpp"
#include "engine/matrix/sample_slots.hpp"
#include "source/records/snp_rows.hpp"

namespace windrow::by_sample {

/// Finds the runs of some samples of one population.
class RunFinder {
 public:
  /// It takes the samples in `words` of a row from `first_word` on, which lie within `population`.
  /// The first two arguments must outlive it.
  RunFinder(const RunModel& model, const SampleSlots& samples, SampleSlots::Group population,
            std::size_t first_word, std::size_t words);

  /// Goes on along the contig.
  void add(const SnpRows& rows);
  /// Ends the runs that reach the contig's end, and is then ready for another.
  void end_contig();
  /// Moves the runs that have ended to `runs`. Each sample's are in order.
  void take_runs(std::vector<HomozygousRun>& runs);

  /// These two let a GPU go on from where it is, and it from where the GPU has got to. `all` has
  /// the paths of every word of a row.
  void copy_paths_to(std::span<Paths> all) const;
  void resume_from(std::span<const Paths> all);

 private:
  /// Does `change_state`, and keeps the run.
  void note_change(Paths& paths, std::size_t lane);

  const RunModel& model_;
  const SampleSlots& samples_;
  SampleSlots::Group population_;
  std::size_t first_word_;
  TakeStep take_step_;
  std::vector<Paths> paths_;
  // These have a first bit for each sample, and for each that was called at the last SNP.
  std::vector<std::uint64_t> own_;
  std::vector<std::uint64_t> was_called_;
  double last_position_ = 0;
  std::vector<HomozygousRun> runs_;
};

}  // namespace windrow::by_sample
