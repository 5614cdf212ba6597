#include "source/shared_decoding.hpp"

#include <algorithm>
#include <utility>

namespace windrow {
namespace {

bool keep_the_same_sites(const PositionRules& one, const PositionRules& other) {
  const auto path_of = [](const auto& fasta) { return fasta ? fasta->path() : std::string(); };
  return one.regions == other.regions && one.kept == other.kept && one.excluded == other.excluded &&
         path_of(one.ancestral) == path_of(other.ancestral);
}

bool decode_alike(const DecodeContext& one, const DecodeContext& other) {
  // Depths are no harm to a reader that does not want them.
  SiteRules rules = one.rules;
  rules.sums_depths = other.rules.sums_depths;
  return rules == other.rules && one.group_of == other.group_of &&
         one.planes.slot_of == other.planes.slot_of &&
         keep_the_same_sites(*one.positions, *other.positions);
}

}  // namespace

std::vector<ReaderGroup> group_readers(std::span<const std::shared_ptr<const Input>> inputs) {
  std::vector<ReaderGroup> groups;
  for (std::size_t reader = 0; reader < inputs.size(); ++reader) {
    const DecodeContext& context = inputs[reader]->context;
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const ReaderGroup& one) {
      return decode_alike(inputs[one.front()]->context, context);
    });
    if (group == groups.end()) {
      groups.push_back({reader});
    } else {
      group->insert(context.rules.sums_depths ? group->begin() : group->end(), reader);
    }
  }
  return groups;
}

DecodedChunk copy_for_another_reader(const DecodedChunk& decoded) {
  const SiteBatch& batch = decoded.interior;
  SiteBatch copy{batch.runs,
                 batch.sites,
                 batch.counts,
                 batch.tally,
                 batch.plane_rows,
                 batch.planes,
                 batch.device ? batch.device->share() : nullptr,
                 batch.snps,
                 batch.depths};
  return {decoded.declined,
          decoded.by_gpu,
          decoded.blocks,
          decoded.text_bytes,
          decoded.lead,
          decoded.lines,
          std::move(copy),
          decoded.trail,
          batch.device ? batch.sites.size() * sizeof(Site) : decoded.working_bytes};
}

}  // namespace windrow
