#include "methods/matrix/pruning.hpp"

#include <algorithm>
#include <utility>

#include "methods/matrix/snp_pairs.hpp"

namespace windrow::matrix {
namespace {

constexpr std::size_t kPairsInPruningTask = 500'000;

/// A SNP that varies has one dose only if every call is heterozygous.
bool has_one_dose(const SnpRows& rows, std::size_t snp) {
  const auto row = rows.copies_of(snp);
  const DoseSum& sum = rows.snps[snp].sum;
  return sum.dose == sum.called && std::none_of(row.begin(), row.end(), dose_two_in);
}

}  // namespace

Pruner::Pruner(std::int64_t max_distance_bp, double max_r2, std::uint32_t samples, ThreadPool& pool,
               Keep keep)
    : reach_{max_distance_bp},
      max_r2_(max_r2),
      samples_(samples),
      keep_(std::move(keep)),
      cutter_(reach_, kPairsInPruningTask, [this](Stretch stretch) { queue(std::move(stretch)); }),
      tasks_(pool, ThreadPool::Priority::urgent) {}

void Pruner::add(std::size_t contig, Piece piece) {
  const SharedRows rows = piece.rows;
  const std::size_t known = piece.known;
  if (known > 0) known_.push_back(std::move(piece));
  cutter_.add(contig, {rows}, known);
}

void Pruner::finish() {
  cutter_.flush();
  while (!tasks_.empty()) take_oldest();
  while (!window_.empty()) close_first_window();
}

void Pruner::queue(Stretch stretch) {
  while (tasks_.should_pop()) take_oldest();
  if (stretch.is_known) {
    tasks_.push_result({stretch.contig, std::move(known_.front())});
    known_.pop_front();
  } else {
    tasks_.push([this, snps = std::move(stretch)] { return link(snps); });
  }
}

Pruner::Linked Pruner::link(const Stretch& stretch) const {
  const SnpRows rows = stretch.rows_of(0);
  const std::size_t count = stretch.own[0];
  PairList list;
  list.add_ends(positions_of(rows.snps), reach_.bases);
  list.ends.resize(count);
  const auto links = std::make_shared<Links>(list);
  links->bits.resize(links->words());
  SnpPairs(rows, samples_, false, kernels_)
      .for_each(count, reach_, [&](std::size_t i, std::size_t j, const PairSums& sums) {
        if (sums.r2() > max_r2_) links->set(i, j);
      });
  // The rows that it only reached belong to later stretches, and a window holds many of those.
  const auto own = std::make_shared<SnpRows>(SnpRows{rows.words});
  own->append(rows, 0, count);
  return {stretch.contig, {own, links, 0, count}};
}

std::size_t Pruner::partner_of(std::size_t number, std::size_t from) const {
  const Candidate& one = window_[number - passed_];
  const std::size_t place = one.from->piece.offset + one.snp;
  const std::optional<std::size_t> next = one.from->piece.links->next(place, place + from - number);
  return next ? number + *next - place : kNoPartner;
}

void Pruner::take_oldest() {
  const Linked& linked = linked_.emplace_back(tasks_.pop());
  const SnpRows& rows = *linked.piece.rows;
  for (std::size_t snp = 0; snp < linked.piece.known; ++snp) {
    while (!window_.empty() && (window_[0].from->contig != linked.contig ||
                                reach_(window_[0].facts().position) < rows.snps[snp].position)) {
      close_first_window();
    }
    const std::size_t number = passed_ + window_.size();
    if (!window_.emplace_back(Candidate{&linked, snp, !has_one_dose(rows, snp)}).survives) continue;
    const std::size_t partner = partner_of(number, number + 1);
    if (partner != kNoPartner) survivors_.push_back({number, partner});
    first_partner_ = std::min(first_partner_, partner);
  }
  while (!window_.empty() && window_[0].from != &linked_.front()) linked_.pop_front();
}

void Pruner::close_first_window() {
  if (first_partner_ < passed_ + window_.size()) drop_linked();
  if (const Candidate& first = window_.front(); first.survives)
    keep_(first.from->contig, *first.from->piece.rows, first.snp);
  window_.pop_front();
  ++passed_;
}

/// Lets the rarer of a survivor and its first surviving partner in the window go.
void Pruner::meet_partner(Survivor& survivor) {
  Candidate& one = window_[survivor.number - passed_];
  for (; survivor.partner < passed_ + window_.size();
       survivor.partner = partner_of(survivor.number, survivor.partner + 1)) {
    Candidate& other = window_[survivor.partner - passed_];
    if (!other.survives) continue;
    const bool is_rarer = one.facts().sum.minor_frequency() < other.facts().sum.minor_frequency();
    (is_rarer ? one : other).survives = false;
    return;
  }
}

/// Sweeps over the window until no SNP goes. A survivor that has gone, or has no partner left, is
/// forgotten when a sweep next comes to it.
void Pruner::drop_linked() {
  const std::size_t end = passed_ + window_.size();
  while (first_partner_ < end) {
    first_partner_ = kNoPartner;
    auto kept = survivors_.begin();
    for (Survivor survivor : survivors_) {
      if (survivor.number < passed_) continue;
      if (survivor.partner < end) {
        if (!window_[survivor.number - passed_].survives) continue;
        meet_partner(survivor);
        if (survivor.partner == kNoPartner) continue;
      }
      first_partner_ = std::min(first_partner_, survivor.partner);
      *kept++ = survivor;
    }
    survivors_.erase(kept, survivors_.end());
  }
}

}  // namespace windrow::matrix
