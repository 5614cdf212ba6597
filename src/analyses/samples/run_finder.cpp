#include "analyses/samples/run_finder.hpp"

#include <algorithm>
#include <utility>

#include "source/cpu/simd.hpp"

namespace windrow::by_sample {

RunFinder::RunFinder(const RunModel& model, const SampleSlots& samples,
                     SampleSlots::Group population, std::size_t first_word, std::size_t words)
    : model_(model),
      samples_(samples),
      population_(population),
      first_word_(first_word),
      take_step_(step_for(chosen_simd().name)),
      paths_(std::min(words, population.first_word + population.words - first_word)),
      own_(paths_.size()) {
  for (std::size_t word = 0; word < own_.size(); ++word)
    own_[word] = samples.occupied[first_word + word] & kFirstBits;
  was_called_ = own_;
}

void RunFinder::note_change(Paths& paths, std::size_t lane) {
  change_state(paths, lane, [&](const HomozygousRun& run) {
    const auto word = first_word_ + static_cast<std::size_t>(&paths - paths_.data());
    runs_.emplace_back(run).sample = samples_.sample_at[word * kSamplesPerPlaneWord + lane];
  });
}

void RunFinder::add(const SnpRows& rows) {
  const OnChange on_change = [this](Paths& paths, std::size_t lane) { note_change(paths, lane); };
  std::vector<std::uint64_t> regular(own_.size());
  for (std::size_t snp = 0; snp < rows.size(); ++snp) {
    const DoseSum sum = samples_.sum_in(population_, rows, snp);
    if (!sum.varies()) continue;
    ViterbiStep step{static_cast<double>(rows.snps[snp].position),
                     model_.odds_of_calls(sum.frequency())};
    const std::uint64_t* const copies = &rows.copies_of(snp)[first_word_];
    const auto marks = rows.marks_of(snp);
    for (std::size_t word = 0; word < own_.size(); ++word) {
      const std::uint64_t called = own_[word] & ~(marks.empty() ? 0 : marks[first_word_ + word]);
      regular[word] = called & std::exchange(was_called_[word], called);
      for_each_slot(0, called & ~regular[word], [&](std::size_t lane) {
        step.chances = model_.transition(paths_[word].last_position[lane], step.position);
        const std::uint64_t alone = std::uint64_t{1} << 2 * lane;
        take_step_(step, copies + word, &alone, std::span(paths_).subspan(word, 1), on_change);
      });
    }
    step.chances = model_.transition(std::exchange(last_position_, step.position), step.position);
    take_step_(step, copies, regular.data(), paths_, on_change);
  }
}

void RunFinder::end_contig() {
  for (Paths& paths : paths_) {
    for (std::size_t lane = 0; lane < kSamplesPerPlaneWord; ++lane) {
      if ((paths.run_start[lane] > 0) != (paths.lead[lane] > 0)) note_change(paths, lane);
      paths.decided_position[lane] = paths.last_position[lane];
      paths.decided_snps[lane] = paths.snps[lane];
      if (paths.run_start[lane] > 0) note_change(paths, lane);
    }
    paths = {};
  }
  was_called_ = own_;
  last_position_ = 0;
}

void RunFinder::take_runs(std::vector<HomozygousRun>& runs) {
  runs.insert(runs.end(), runs_.begin(), runs_.end());
  runs_.clear();
}

void RunFinder::copy_paths_to(std::span<Paths> all) const {
  std::copy(paths_.begin(), paths_.end(), all.subspan(first_word_).begin());
}

void RunFinder::resume_from(std::span<const Paths> all) {
  std::copy_n(all.subspan(first_word_).begin(), paths_.size(), paths_.begin());
  // Every sample then takes its next step from its own last SNP.
  std::fill(was_called_.begin(), was_called_.end(), 0);
}

}  // namespace windrow::by_sample
