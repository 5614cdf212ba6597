#include "engine/matrix/sample_slots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "core/text.hpp"
#include "source/input.hpp"
#include "windrow/error.hpp"

namespace windrow {
namespace {

constexpr std::uint32_t kNoSlot = PlaneLayout::kNone;

}  // namespace

SampleSlots::SampleSlots(const DecodeContext& first)
    : sample_at(first.planes.sample_at.size(), kNoSlot), occupied(first.planes.words()) {
  const PlaneLayout& layout = first.planes;
  for (std::size_t column = 0; column < first.samples.size(); ++column) {
    const std::uint32_t slot = layout.slot_of[column];
    if (slot == kNoSlot) continue;
    sample_at[slot] = static_cast<std::uint32_t>(names.size());
    names.push_back(first.samples[column]);
    population_of.push_back(first.group_of[column]);
    slot_of.push_back(slot);
    set_bits_at(occupied, slot, 3);
  }
  const std::size_t count = layout.first_word.size() - 1;
  for (std::size_t group = 0; group < count; ++group) {
    groups.push_back({layout.first_word[group],
                      layout.first_word[group + 1] - layout.first_word[group],
                      count == 1 ? static_cast<std::uint32_t>(size()) : first.group_sizes[group]});
  }
}

bool SampleSlots::fits(const DecodeContext& input) const {
  return std::equal(sample_at.begin(), sample_at.end(), input.planes.sample_at.begin(),
                    input.planes.sample_at.end(), [&](std::uint32_t own, std::uint32_t column) {
                      if (own == kNoSlot || column == kNoSlot) return own == column;
                      return names[own] == input.samples[column];
                    });
}

SiteBatch SampleSlots::rearranged(const SiteBatch& batch) const {
  const DecodeContext& input = batch.input->context;
  std::unordered_map<std::string_view, std::uint32_t> slot_named;
  for (std::size_t sample = 0; sample < size(); ++sample)
    slot_named.emplace(text::trim(names[sample]), slot_of[sample]);
  std::vector<std::uint32_t> moves_to(input.planes.sample_at.size(), kNoSlot);
  std::vector<std::uint32_t> comes_from(slots(), kNoSlot);
  for (std::uint32_t slot = 0; slot < moves_to.size(); ++slot) {
    const std::uint32_t column = input.planes.sample_at[slot];
    if (column == kNoSlot) continue;
    const auto found = slot_named.find(text::trim(input.samples[column]));
    if (found == slot_named.end()) {
      throw Error(fmt::format(
          "{}: sample {} is not in the first input. Put a file that has every sample first, or "
          "choose the samples with --samples.",
          batch.input->name(), text::quote(input.samples[column])));
    }
    comes_from[moves_to[slot] = found->second] = slot;
  }

  SiteBatch moved;
  const SnpRows& from = batch.snps;
  moved.snps.words = words();
  for (std::size_t snp = 0; snp < from.size(); ++snp) {
    Snp facts = from.snps[snp];
    if (facts.unphased != kNoSlot) facts.unphased = moves_to[facts.unphased];
    const std::span<std::uint64_t> copies = moved.snps.add(facts);
    for (const std::uint32_t slot : slot_of) {
      const std::uint32_t source = comes_from[slot];
      if (source != kNoSlot) set_bits_at(copies, slot, bits_at(from.copies_of(snp), source));
      const std::uint64_t marks = source == kNoSlot ? 1 : bits_at(from.marks_of(snp), source);
      if (marks != 0) set_bits_at(moved.snps.mark_last(), slot, marks);
    }
  }
  moved.snps.polyploids = from.polyploids;
  for (PolyploidCall& call : moved.snps.polyploids) call.slot = moves_to[call.slot];
  moved.depths.resize(batch.depths.empty() ? 0 : slots());
  for (std::size_t slot = 0; slot < moved.depths.size(); ++slot) {
    if (comes_from[slot] != kNoSlot) moved.depths[slot] = batch.depths[comes_from[slot]];
  }
  return moved;
}

}  // namespace windrow
