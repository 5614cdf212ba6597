#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "core/false_discovery.hpp"
#include "core/fixed_point.hpp"
#include "core/harmonic.hpp"
#include "core/number_format.hpp"
#include "core/text.hpp"
#include "support/random.hpp"

namespace windrow::test {
namespace {

using Limits = std::numeric_limits<double>;

std::string written(double value) {
  std::array<char, kNumberBytes> text{};
  return {text.data(), write_real(text.data(), value)};
}

void expect_as_printf(double value) {
  std::array<char, kNumberBytes> text{};
  std::snprintf(text.data(), text.size(), "%.9g", value);
  EXPECT_EQ(written(value), text.data()) << std::hexfloat << value;
}

/// The double nearest to digits * 10^exponent, its neighbours, and their negatives.
void expect_as_printf_around(const std::string& digits, int exponent) {
  const double value = std::strtod((digits + "e" + std::to_string(exponent)).c_str(), nullptr);
  for (const double near : {std::nextafter(value, 0), value, std::nextafter(value, 2 * value)}) {
    expect_as_printf(near);
    expect_as_printf(-near);
  }
}

TEST(WriteReal, SpellsZeroAndWhatIsUndefined) {
  EXPECT_EQ(written(0.0), "0");
  EXPECT_EQ(written(-0.0), "0");
  EXPECT_EQ(written(Limits::quiet_NaN()), "NA");
  EXPECT_EQ(written(Limits::infinity()), "NA");
  EXPECT_EQ(written(-Limits::infinity()), "NA");
}

TEST(WriteReal, MatchesPrintfAroundPowersOfTenAndTwo) {
  for (int exponent = -20; exponent <= 20; ++exponent) {
    for (const char* digits : {"1", "1.000000005", "1.00000001", "1.5", "1.23456789", "9.99999998",
                               "9.99999999", "9.999999994", "9.999999995", "9.999999996"}) {
      expect_as_printf_around(digits, exponent);
    }
  }
  for (int exponent = -1074; exponent <= 1023; ++exponent) {
    expect_as_printf(std::ldexp(1.0, exponent));
    expect_as_printf(-std::nextafter(std::ldexp(1.0, exponent), Limits::infinity()));
  }
  expect_as_printf(-Limits::max());
}

TEST(WriteReal, MatchesPrintfAtAndNearTies) {
  Random random(1);
  for (int round = 0; round < 10'000 && !HasFailure(); ++round) {
    const char* tail = random.pick({"5", "5", "5000011", "4999989", "5000001", "4999999"});
    expect_as_printf_around(std::to_string(random.between(100'000'000, 999'999'999)) + "." + tail,
                            random.between(-23, 1));
    // These ties are exact in binary, and go to the even digit.
    expect_as_printf(random.between(1'000'000, 9'999'999) + random.pick({0.125, 0.375, 0.625}));
  }
}

TEST(WriteReal, MatchesPrintfOnRandomValues) {
  std::mt19937_64 bits(2);
  Random random(3);
  for (int round = 0; round < 100'000 && !HasFailure(); ++round) {
    expect_as_printf(std::ldexp(static_cast<double>(bits() | 1), random.between(-112, -36)));
    expect_as_printf(-random.between(1, 99'999) / std::pow(10.0, random.between(-3, 18)));
    const auto any = std::bit_cast<double>(bits());
    if (std::isnormal(any)) expect_as_printf(any);
  }
}

TEST(WriteInteger, HasRoomForTheExtremes) {
  using Integers = std::numeric_limits<std::int64_t>;
  for (const std::int64_t value : {Integers::min(), std::int64_t{0}, Integers::max()}) {
    std::array<char, kNumberBytes> text{};
    EXPECT_EQ(std::string(text.data(), write_integer(text.data(), value)), std::to_string(value));
  }
}

TEST(Harmonic, MatchesTheSumsTermByTerm) {
  long double a = 0;
  long double b = 0;
  for (std::uint64_t n = 1; n <= 200'000; ++n) {
    ASSERT_NEAR(harmonic_a(n), static_cast<double>(a), 1e-15 * static_cast<double>(a)) << n;
    ASSERT_NEAR(harmonic_b(n), static_cast<double>(b), 1e-15 * static_cast<double>(b)) << n;
    a += 1.0L / n;
    b += 1.0L / n / n;
  }
}

TEST(Harmonic, HoldsForTheLargestCohort) {
  EXPECT_NEAR(harmonic_a(4'000'000'001), std::log(4e9) + 0.5772156649015329 + 0.5 / 4e9, 1e-14);
}

TEST(BenjaminiHochberg, KeepsTheOrderAndPassesOverNan) {
  EXPECT_THAT(benjamini_hochberg(std::vector{0.5, 0.0625, Limits::quiet_NaN(), 0.75, 0.625}),
              testing::ElementsAre(0.75, 0.25, testing::IsNan(), 0.75, 0.75));
}

TEST(FixedPoint, KeepsSixtyBinaryPlacesAndTheSign) {
  for (const double value : {0.0, 1.0, 1.0 / 3, 0x1p-60, 7.999999999999999}) {
    EXPECT_EQ(fixed_value(to_fixed(value)), value);
    EXPECT_EQ(fixed_value(to_fixed(-value)), -value);
  }
  EXPECT_EQ(fixed_value(to_fixed(0x1p-61)), 0);
  EXPECT_EQ(fixed_value(to_fixed(-0x1p-61)), 0);
}

TEST(FixedPoint, SumsBeyondSixtyFourBits) {
  const Sum bases = 1'000'000'000'000'000;
  EXPECT_EQ(fixed_value(bases * to_fixed(7.5)), 7.5e15);
  EXPECT_EQ(fixed_value(bases * to_fixed(-7.5)), -7.5e15);
  EXPECT_EQ(integer_value(Sum{1} << 63), 0x1p63);
  EXPECT_EQ(integer_value(-(Sum{1} << 100)), -0x1p100);
}

TEST(FixedPoint, DifferencesOfPrefixSumsAreExactEvenWhenTheyWrap) {
  Random random(4);
  const Sum start = ~Sum{0} / 2 - to_fixed(1);
  Sum prefix = start;
  long double plain = 0;
  for (int i = 0; i < 1'000; ++i) {
    const double term = random.between(-1'000, 2'000) / 997.0;
    prefix += to_fixed(term);
    plain += term;
  }
  EXPECT_DOUBLE_EQ(fixed_value(prefix - start), static_cast<double>(plain));
  EXPECT_EQ(fixed_value(prefix + to_fixed(0x1p-60) - prefix), 0x1p-60);
}

TEST(ToNumber, TakesOnlyAWholeTextThatFitsTheType) {
  EXPECT_EQ(text::to_number<double>("2.5e-1"), 0.25);
  EXPECT_EQ(text::to_number<std::uint8_t>("255"), 255);
  for (const char* wrong : {"", "1 ", "1x", "x", "1e999"})
    EXPECT_EQ(text::to_number<double>(wrong), std::nullopt) << wrong;
  for (const char* wrong : {"256", "-1", "1.0"})
    EXPECT_EQ(text::to_number<std::uint8_t>(wrong), std::nullopt) << wrong;
}

}  // namespace
}  // namespace windrow::test
