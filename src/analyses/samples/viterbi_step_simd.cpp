// Highway compiles the kernel in this file once for each instruction set.

#include "analyses/samples/viterbi_step.hpp"

#define WINDROW_X86_TARGETS (HWY_AVX3 | HWY_AVX2)
#define HWY_TARGET_INCLUDE "analyses/samples/viterbi_step_simd.cpp"
#include "core/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace windrow::by_sample::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 8>;

/// A masked store would be slow on some processors.
HWY_INLINE void store_where(hn::Mask<Tag> mask, hn::Vec<Tag> value, double* lanes) {
  hn::Store(hn::IfThenElse(mask, value, hn::Load(Tag(), lanes)), Tag(), lanes);
}

}  // namespace

void take_step(const ViterbiStep& given, const std::uint64_t* copies, const std::uint64_t* chosen,
               std::span<Paths> all_paths, const OnChange& on_change) {
  const Tag tag;
  const hn::RebindToUnsigned<decltype(tag)> words;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  static constexpr std::uint64_t kFirstBitOfLane[] = {1, 4, 16, 64, 256, 1024, 4096, 16384};
  const auto first_bits = hn::LoadU(words, kFirstBitOfLane);
  const ViterbiStep step = given;  // The compiler can see that no store changes a copy.
  for (Paths& paths : all_paths) {
    const std::uint64_t calls = *copies++;
    const std::uint64_t called = *chosen++;
    for (std::size_t lane = 0; lane < kSamplesPerPlaneWord; lane += kLanes) {
      if ((called >> 2 * lane) % (1U << 2 * kLanes) == 0) continue;
      const auto moves =
          hn::RebindMask(tag, hn::TestBit(hn::Set(words, called >> 2 * lane), first_bits));
      const auto first =
          hn::RebindMask(tag, hn::TestBit(hn::Set(words, calls >> 2 * lane), first_bits));
      const auto second =
          hn::RebindMask(tag, hn::TestBit(hn::Set(words, calls >> 2 * lane >> 1), first_bits));
      const auto odds = hn::IfThenElse(
          hn::Xor(first, second), hn::Set(tag, step.odds[1]),
          hn::IfThenElse(first, hn::Set(tag, step.odds[2]), hn::Set(tag, step.odds[0])));

      const auto lead = hn::Load(tag, &paths.lead[lane]);
      const auto staying = hn::Add(lead, hn::Set(tag, step.chances.stay_in));
      const auto leaving = hn::Add(lead, hn::Set(tag, step.chances.leave));
      const auto entering = hn::Set(tag, step.chances.enter);
      const auto outside = hn::Set(tag, step.chances.stay_out);
      // Ties go to the outside.
      const auto from_run = hn::Gt(staying, entering);
      const auto decided = hn::AndNot(hn::Xor(from_run, hn::Gt(leaving, outside)), moves);
      const auto was_in_run = hn::Gt(hn::Load(tag, &paths.run_start[lane]), hn::Zero(tag));
      const auto changes = hn::And(decided, hn::Xor(from_run, was_in_run));
      if (!hn::AllFalse(tag, changes)) {
        std::uint8_t bits[8] = {};
        hn::StoreMaskBits(tag, changes, bits);
        for (std::size_t i = 0; i < kLanes; ++i) {
          if ((bits[0] >> i & 1) != 0) on_change(paths, lane + i);
        }
      }

      const auto snps = hn::Load(tag, &paths.snps[lane]);
      const auto position = hn::Set(tag, step.position);
      store_where(decided, hn::Load(tag, &paths.last_position[lane]),
                  &paths.decided_position[lane]);
      store_where(decided, snps, &paths.decided_snps[lane]);
      store_where(decided, position, &paths.first_undecided[lane]);
      store_where(moves,
                  hn::Add(hn::Sub(hn::Max(staying, entering), hn::Max(leaving, outside)), odds),
                  &paths.lead[lane]);
      store_where(moves, position, &paths.last_position[lane]);
      store_where(moves, hn::Add(snps, hn::Set(tag, 1)), &paths.snps[lane]);
    }
  }
}

}  // namespace windrow::by_sample::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace windrow::by_sample {

TakeStep step_for([[maybe_unused]] std::string_view instruction_set) {
#if defined(__x86_64__)
  if (instruction_set == "AVX-512") return N_AVX3::take_step;
  if (instruction_set == "AVX2") return N_AVX2::take_step;
#endif
  return HWY_STATIC_DISPATCH(take_step);
}

}  // namespace windrow::by_sample
#endif
