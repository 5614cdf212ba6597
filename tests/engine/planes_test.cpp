// Genotype planes, beside the calls that the file was written from.

#include <gmock/gmock.h>

#include "api/analysis.hpp"
#include "scan/fixture.hpp"
#include "source/input.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"
#include "support/random.hpp"

namespace windrow::test {
namespace {

/// Spells the planes of each site as calls, for the samples of the populations in their order in
/// the file. An unphased call has its copies in no order, so it is written in ascending order.
class SpellCalls final : public AnalysisOf<Strings> {
 public:
  SpellCalls(Run& run, const InputSpec& input) : AnalysisOf(run, input) {}
  void finish() override {}

  Strings sites;

 private:
  [[nodiscard]] Strings process(SiteBatch batch) const override {
    Strings found;
    for (const Site& site : batch.sites) {
      std::string& calls = found.emplace_back(std::to_string(site.first));
      for (const std::size_t slot : batch.input->context.planes.slot_of) {
        if (slot == PlaneLayout::kNone) continue;
        const auto has = [&](Plane plane, std::size_t copy) {
          const std::size_t bit = 2 * slot + copy;
          return (batch.plane_at(site, plane)[bit / 64] >> bit % 64 & 1) != 0;
        };
        std::string copies;
        for (std::size_t copy = 0; copy < 2 && !has(Plane::absent, copy); ++copy) {
          copies += has(Plane::missing, copy) ? '.' : has(Plane::alt, copy) ? '1' : '0';
        }
        if (has(Plane::unphased, 0)) std::sort(copies.begin(), copies.end());
        if (copies.size() == 2) copies.insert(1, has(Plane::unphased, 1) ? "/" : "|");
        calls += ' ' + copies;
      }
    }
    return found;
  }

  void merge(Strings found) override { sites.insert(sites.end(), found.begin(), found.end()); }
};

std::string as_spelled(std::string call) {
  if (call.size() == 3 && call[1] == '/' && call[0] > call[2]) std::swap(call[0], call[2]);
  if (call.size() == 3 && call[0] == call[2]) call[1] = '|';
  return call;
}

class Planes : public ScanTest {};
WINDROW_SCAN_SUITE(Planes);

TEST_P(Planes, HoldEveryCallOfTheChosenSamples) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::string letters = "A";
    for (int more = random.pick({0, 6, 63, 64, 300, 1'500}); more > 0; --more) {
      letters += random.pick({'A', 'A', 'B', '-'});
    }
    set_populations(letters);

    Strings records;
    Strings expected;
    for (int row = 0; row < 60; ++row) {
      const std::string position = std::to_string(1 + row - row % 7 / 6);  // Some come twice.
      const int kind = random.between(0, 3);
      std::string& record = records.emplace_back("1 " + position + " A G . . GT");
      std::string& calls = expected.emplace_back(position);
      const bool has_depth = random.chance(0.2);
      if (has_depth) record += ":DP";
      for (const char letter : letters) {
        const std::string call =
            kind == 0   ? random.pick({"0|0", "0|0", "0|1", "1|0", "1|1"})
            : kind == 1 ? random.pick({"0/0", "0/0", "0/1", "1/0", "1/1"})
            : kind == 2 ? random.pick({"0|0", "0/1", "1|0", "./.", ".|1", "0/.", "1/1"})
                        : random.pick({"0", "1", "0|1", "1|1", "./."});
        record += ' ' + call + (has_depth ? ":9" : "");
        if (letter != '-') calls += ' ' + as_spelled(call);
      }
    }
    const std::string text = make_vcf({"1"}, records).text();
    const std::string path = dir.write("in.vcf.gz", bgzf(text, {.block_bytes = 5'000}));

    RunOptions options;
    options.backend = backend();
    options.chunk_bytes = random.pick<std::size_t>({0, 3'000});
    const std::vector inputs{seed % 4 == 3 ? dir.write("in.bcf", to_bcf(text)) : path};
    windrow::Run pass(inputs, options);
    SpellCalls spelled(
        pass,
        {.inputs = inputs, .populations = request.populations, .planes = PlaneUse::genotypes});
    pass.complete(spelled);
    EXPECT_EQ(spelled.sites, expected);
  }
}

/// Two rows of one group, in which each word spells its plane and its row.
struct NumberedRows final : DeviceRows {
  [[nodiscard]] std::unique_ptr<DeviceRows> share() const override { return nullptr; }
  [[nodiscard]] std::vector<TwoBaseCounts> two_base_counts(std::size_t) const override {
    return {};
  }
  [[nodiscard]] GpuContext& gpu() const override { throw GpuError("there is none"); }
  void detach() override {}
  [[nodiscard]] std::vector<AlleleCounts> counts() const override { return {{}, {}}; }
  [[nodiscard]] std::vector<std::uint64_t> gather(
      Plane plane, std::span<const std::uint32_t> rows) const override {
    std::vector<std::uint64_t> words;
    for (const std::uint32_t row : rows)
      words.insert(words.end(), 3, 10 * static_cast<unsigned>(plane) + row);
    return words;
  }
};

TEST(PlanesOnADevice, ComeToTheHostInTheirPlaces) {
  SiteBatch batch;
  batch.device = std::make_unique<NumberedRows>();
  batch.groups = 1;
  batch.plane_words = 3;
  batch.bring_to_host();
  EXPECT_EQ(batch.device, nullptr);
  EXPECT_THAT(batch.plane_at({5, 5, 1, kNoBase, true}, Plane::absent),
              testing::ElementsAre(21, 21, 21));
}

}  // namespace
}  // namespace windrow::test
