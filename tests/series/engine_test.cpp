#include <fmt/format.h>

#include "io/refusal.hpp"
#include "series/trial.hpp"
#include "support/gpu.hpp"

namespace windrow::series {
namespace {

template <class T>
void try_shapes(bool on_gpu, void (Trial<T>::*operation)()) {
  std::uint64_t seed = sizeof(T);
  const auto attempt = [&](std::size_t rows, std::size_t length, Flavor flavor) {
    SCOPED_TRACE(fmt::format("{} x {} of {} bytes, flavor {}", rows, length, sizeof(T),
                             static_cast<int>(flavor)));
    (Trial<T>(on_gpu, ++seed, rows, length, flavor).*operation)();
  };
  attempt(0, 5, Flavor::noise);
  // The edges of runs, chunks, strips and tiles; then of the CPU's spans and the ladder's rungs.
  for (const std::size_t length : {0,   1,   2,    31,   32,   33,   64,   255,  700,  991,
                                   992, 993, 1023, 1024, 1025, 2049, 4096, 4097, 8192, 8193}) {
    for (int i = 0; i < (on_gpu ? 3 : 1); ++i) {
      attempt(1 + seed % 2, length, static_cast<Flavor>(seed % 5));
    }
  }
  const bool scans = operation == &Trial<T>::ema || operation == &Trial<T>::cumsum;
  attempt(1, scans ? 1'100'000 / sizeof(T) : 40'000, Flavor::offset);
  for (const Flavor flavor : {Flavor::spikes, Flavor::holes}) attempt(2, 17'000, flavor);
}

#define SERIES_TEST(name, operation)              \
  TEST(SeriesCpu, name) {                         \
    try_shapes(false, &Trial<float>::operation);  \
    try_shapes(false, &Trial<double>::operation); \
  }                                               \
  TEST(SeriesGpu, name) {                         \
    REQUIRE_GPU();                                \
    try_shapes(true, &Trial<float>::operation);   \
    try_shapes(true, &Trial<double>::operation);  \
  }

SERIES_TEST(MovingSumsEqualTheTwin, moving)
SERIES_TEST(ExponentialAveragesEqualTheTwin, ema)
SERIES_TEST(CumulativeSumsEqualTheTwin, cumsum)
SERIES_TEST(ReductionsEqualTheTwin, reduce)
SERIES_TEST(RankWeightsEqualTheTwin, ranks)

TEST(SeriesCpu, ScansClimbThreeRungs) {
  constexpr std::size_t kPeriod = 3'000'000;
  std::vector<double> values(4096 * 1025 + 5, 1);
  Engine engine({.threads = 4});
  engine.cumsum(values, values);
  for (std::size_t i = values.size() - 1; i >= 997; i -= 997) ASSERT_EQ(values[i], i + 1);

  // The average of a ramp falls behind it, by (period - 1) / 2 in the end.
  engine.ema(values, Sizes{kPeriod}, values);
  for (std::size_t i = values.size() - 1; i >= 99'991; i -= 99'991) {
    const long double lag = -expm1l(i * log1pl(-2.0L / (kPeriod + 1))) * (kPeriod - 1) / 2;
    ASSERT_TRUE(is_close(values[i], i + 1 - lag, 16, 0)) << i;
  }
}

TEST(SeriesCpu, RefusesViewsThatDoNotFit) {
  std::vector<double> in(6);
  std::vector<double> out(6);
  const std::vector<std::uint64_t> falling = {0, 4, 3};
  const std::vector<std::uint64_t> beyond = {0, 7};
  const std::vector<std::int32_t> keys = {1, 1, 2, 1, 1, 3};
  const auto reduce = [&](const Segments& segments, std::size_t room) {
    Engine().reduce(in, segments, Reduction::sum, {out.data(), 1, room});
  };
  Engine engine({.backend = Backend::cpu});
  EXPECT_REFUSAL(engine.moving_sum(in, Sizes{0}, out), "at least 1");
  EXPECT_REFUSAL(engine.ema(in, Sizes(2, 5), out), "must have 2 rows of 6 values, not 1 of 6");
  EXPECT_REFUSAL(engine.moving_average(in, Sizes{2}, in), "must not overlap");
  EXPECT_REFUSAL(engine.cumsum({in.data(), 1, 5}, {&in[1], 1, 5}), "must not overlap");
  EXPECT_REFUSAL(engine.cumsum({in.data(), 2, 3, Memory::host, 2}, {out.data(), 2, 3}), "stride");
  EXPECT_REFUSAL(engine.cumsum(in, {nullptr, 1, 6}), "null pointer");
  const View<double> device(out.data(), 1, 6, Memory::device);
  EXPECT_REFUSAL(engine.cumsum(in, device), "both in device memory");
  EXPECT_REFUSAL(engine.cumsum(device, device), "An engine for the CPU");
  EXPECT_REFUSAL(reduce(Segments::of_size(0), 6), "at least 1");
  EXPECT_REFUSAL(reduce(Segments::at_offsets(falling), 6), "must not fall");
  EXPECT_REFUSAL(reduce(Segments::at_offsets(beyond), 6), "which is 6");
  EXPECT_REFUSAL(reduce(Segments::by_keys(keys), 3), "There are 4 blocks");
}

TEST(SeriesGpu, LongSeriesRepeatTheBitsOfTheCpu) {
  REQUIRE_GPU();
  Random random(2);
  Rows<double> in = random_rows<double>(random, 2, 4096 * 1100, Flavor::noise);
  const auto results = [&](Backend backend) {
    Rows<double> out = in.shaped(3, in.length);
    const auto rows = [&](std::size_t first, std::size_t count) {
      return View<double>(out.row(first), count, out.length, Memory::host, out.stride);
    };
    Engine engine({.backend = backend});
    engine.ema(in.view(), Sizes{10, 3'000'000}, rows(0, 4));
    engine.cumsum(in.view(), rows(4, 2));
    return out.values;
  };
  const std::vector<double> expected = results(Backend::cpu);
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(results(Backend::cuda) == expected);
}

TEST(SeriesGpu, DataStaysResidentBetweenCalls) {
  REQUIRE_GPU();
  Random random(1);
  Rows<float> in = random_rows<float>(random, 3, 20'001, Flavor::noise);
  const std::vector<std::uint64_t> offsets = {5, 4000, 20'001};
  Engine engine;
  const auto chain = [&](View<float> a, View<float> b, View<const std::uint64_t> edges) {
    engine.copy(in.view(), a);
    engine.ema(a, Sizes{9}, a);
    engine.cumsum(a, a);
    engine.moving_average(a, Sizes{3}, b);
    engine.reduce(b, Segments::at_offsets(edges), Reduction::mean, a);
    std::vector<float> result(6);
    engine.copy<float>({a.data, 3, 2, a.memory, a.stride}, {result.data(), 3, 2});
    return result;
  };
  DeviceMatrix<float> a(3, in.length);
  DeviceMatrix<float> b(3, in.length);
  DeviceMatrix<std::uint64_t> edges(1, 3);
  engine.copy(offsets, edges.view());
  EXPECT_EQ(chain(a.view(), b.view(), edges.view()),
            chain(in.shaped(1, in.length).view(), in.shaped(1, in.length).view(), offsets));

  engine.copy(std::vector<std::uint64_t>{9000, 3, 1'000'000'000}, edges.view());
  for (const float mean : chain(a.view(), b.view(), edges.view())) EXPECT_TRUE(std::isnan(mean));
}

TEST(SeriesGpu, TakesMoreThanFourBillionValues) {
  REQUIRE_GPU();
  constexpr std::size_t kLength = (std::size_t{1} << 32) + 4096;
  if (devices().gpus.front().memory_bytes < 11 * kLength) GTEST_SKIP() << "It needs 48 GB.";
  Engine engine;
  DeviceMatrix<float> in(1, kLength);
  DeviceMatrix<float> out(1, kLength);
  const auto part = [](DeviceMatrix<float>& matrix, std::size_t first, std::size_t length) {
    return View<float>(matrix.view().data + first, 1, length, Memory::device);
  };
  const auto result_at = [&](std::size_t position) {
    float value = 0;
    engine.copy<float>(part(out, position, 1), {&value, 1, 1});
    return value;
  };
  // Ones, and at the end 4096 threes.
  engine.copy(std::vector<float>{1}, part(in, 0, 1));
  for (std::size_t n = 1; n < kLength - 4096; n *= 2) engine.copy(part(in, 0, n), part(in, n, n));
  engine.copy(std::vector<float>(4096, 3), part(in, kLength - 4096, 4096));
  constexpr float kTotal = 0x1p32F + 3 * 4096;

  engine.cumsum(in.view(), out.view());
  EXPECT_EQ(result_at(kLength - 1), kTotal);
  engine.ema(in.view(), Sizes{3}, out.view());
  EXPECT_EQ(result_at(kLength - 4096), 2);
  engine.moving_sum(in.view(), Sizes{kLength - 1024}, out.view());
  EXPECT_EQ(result_at(kLength - 1), kTotal - 1024);
  engine.reduce(in.view(), Segments::of_size(kLength), Reduction::sum, out.view());
  EXPECT_EQ(result_at(0), kTotal);
  EXPECT_EQ(engine.reduce(in.view(), Segments::of_size(1), Reduction::max, out.view()), kLength);
  EXPECT_EQ(result_at(kLength - 1), 3);
  const View<const std::int32_t> keys(reinterpret_cast<std::int32_t*>(in.view().data), 1, kLength,
                                      Memory::device);
  EXPECT_EQ(engine.reduce(in.view(), Segments::by_keys(keys), Reduction::sum, out.view()), 2U);
  EXPECT_EQ(result_at(1), 3 * 4096);
}

}  // namespace
}  // namespace windrow::series
