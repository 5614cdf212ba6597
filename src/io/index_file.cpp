#include "io/index_file.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "core/host_device.hpp"
#include "core/interval.hpp"
#include "core/text.hpp"

namespace windrow {
namespace {

using Landmark = IndexedContig::Landmark;

void require(bool condition) {
  if (!condition) throw UnusableIndex("is damaged");
}

class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::uint32_t u32() { return load<std::uint32_t>(take(4).data()); }
  std::uint64_t u64() { return load<std::uint64_t>(take(8).data()); }

 private:
  std::string_view rest_;
};

/// The tree of bins (CSIv1). Its defaults are those of .tbi.
struct Binning {
  bool csi = false;
  std::uint32_t min_shift = 14;
  std::uint32_t depth = 5;

  /// The bases of a bin. Empty for the pseudo-bin that holds counts.
  [[nodiscard]] Interval bases(std::int64_t bin) const {
    for (std::uint32_t level = 0; level <= depth; ++level) {
      const std::int64_t bins = std::int64_t{1} << (3 * level);
      const std::int64_t size = std::int64_t{1} << (min_shift + 3 * (depth - level));
      if (bin < bins) return {bin * size + 1, (bin + 1) * size};
      bin -= bins;
    }
    return {};
  }
};

/// Reads tabix's description of the columns, and returns its contig names, each ending in zero.
std::string_view read_names(Bytes& bytes) {
  constexpr std::uint32_t kVcfPreset = 2;
  // Under another preset tabix ignores END, and would miss the blocks of a gVCF.
  if ((bytes.u32() & 0xFFFFU) != kVcfPreset) throw UnusableIndex("was not made for VCF");
  bytes.take(5 * sizeof(std::uint32_t));
  return bytes.take(bytes.u32());
}

/// Keeps the landmarks that say more than their neighbours do.
void prune(IndexedContig& contig) {
  const auto by_position = [](Landmark a, Landmark b) {
    return std::pair(a.position, a.offset) < std::pair(b.position, b.offset);
  };
  std::vector<Landmark> kept;
  std::sort(contig.floors.begin(), contig.floors.end(), by_position);
  for (const Landmark floor : contig.floors) {
    const std::uint64_t below = kept.empty() ? contig.begin : kept.back().offset;
    if (floor.offset > below && floor.offset < contig.end) kept.push_back(floor);
  }
  contig.floors = std::exchange(kept, {});

  std::sort(contig.ceilings.begin(), contig.ceilings.end(), by_position);
  for (const Landmark ceiling : contig.ceilings) {
    while (!kept.empty() && kept.back().offset >= ceiling.offset) kept.pop_back();
    kept.push_back(ceiling);
  }
  contig.ceilings = std::move(kept);
}

IndexedContig read_contig(Bytes& bytes, const Binning& binning) {
  IndexedContig contig;
  contig.begin = std::numeric_limits<std::uint64_t>::max();
  for (std::uint32_t bins = bytes.u32(); bins > 0; --bins) {
    const Interval bases = binning.bases(bytes.u32());
    const std::uint64_t first_overlap = binning.csi ? bytes.u64() : 0;
    for (std::uint32_t chunks = bytes.u32(); chunks > 0; --chunks) {
      const std::uint64_t begin = bytes.u64();
      const std::uint64_t end = bytes.u64();
      if (bases.length() == 0) continue;
      require(begin < end && end <= std::numeric_limits<std::int64_t>::max());
      contig.begin = std::min(contig.begin, begin);
      contig.end = std::max(contig.end, end);
      contig.last_chunk = std::max(contig.last_chunk, begin);
      contig.last_position = std::max(contig.last_position, bases.last);
      contig.ceilings.push_back({bases.first, begin});
    }
    if (binning.csi && bases.length() > 0) contig.floors.push_back({bases.first, first_overlap});
  }
  const std::int64_t windows = binning.csi ? 0 : bytes.u32();
  for (std::int64_t window = 0; window < windows; ++window) {
    contig.floors.push_back({(window << binning.min_shift) + 1, bytes.u64()});
  }
  prune(contig);
  if (!contig.floors.empty()) {
    contig.last_chunk = std::max(contig.last_chunk, contig.floors.back().offset);
  }
  return contig;
}

std::vector<Landmark>::const_iterator first_after(const std::vector<Landmark>& landmarks,
                                                  std::int64_t position) {
  return std::partition_point(landmarks.begin(), landmarks.end(),
                              [&](Landmark landmark) { return landmark.position <= position; });
}

}  // namespace

std::uint64_t IndexedContig::floor(std::int64_t position) const {
  const auto after = first_after(floors, position);
  return after == floors.begin() ? begin : std::prev(after)->offset;
}

std::uint64_t IndexedContig::floor_before(std::uint64_t offset) const {
  const auto after = std::partition_point(floors.begin(), floors.end(),
                                          [&](Landmark floor) { return floor.offset < offset; });
  return after == floors.begin() ? begin : std::prev(after)->offset;
}

std::uint64_t IndexedContig::ceiling(std::int64_t position) const {
  const auto after = first_after(ceilings, position);
  return after == ceilings.end() ? end : after->offset;
}

std::vector<IndexedContig> parse_index(std::string_view bytes) {
  constexpr std::uint64_t kMostBits = 62;
  Bytes input(bytes);
  const std::string_view magic = input.take(4);
  require(magic == "TBI\1" || magic == "CSI\1");
  Binning binning;
  std::string_view names;
  std::uint32_t count = 0;
  if (magic == "TBI\1") {
    count = input.u32();
    names = read_names(input);
  } else {
    binning = {true, input.u32(), input.u32()};
    require(binning.min_shift + std::uint64_t{3} * binning.depth <= kMostBits);
    if (const std::string_view tabix = input.take(input.u32()); !tabix.empty()) {
      Bytes description(tabix);
      names = read_names(description);
    }
    count = input.u32();
  }

  std::vector<IndexedContig> contigs;
  for (std::uint32_t number = 0; number < count; ++number) {
    IndexedContig contig = read_contig(input, binning);
    contig.name = text::take_until(names, '\0');
    contig.number = static_cast<std::int32_t>(number);
    if (contig.end > 0) contigs.push_back(std::move(contig));
  }
  std::sort(contigs.begin(), contigs.end(),
            [](const IndexedContig& a, const IndexedContig& b) { return a.begin < b.begin; });
  // Writers spell the offset between two blocks in two ways. One spelling keeps spans disjoint.
  for (std::size_t i = 1; i < contigs.size(); ++i) {
    require(contigs[i - 1].last_chunk < contigs[i].begin);
    contigs[i - 1].end = contigs[i].begin;
  }
  return contigs;
}

}  // namespace windrow
