#include "cli/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "core/suggest.hpp"
#include "core/text.hpp"
#include "io/table_file.hpp"
#include "windrow/error.hpp"
#include "windrow/limits.hpp"

namespace windrow::cli {
namespace {

using text::trim;

struct Unit {
  std::string_view name;
  std::int64_t factor = 1;
};

constexpr std::int64_t kKilo = 1'000;
constexpr std::int64_t kMega = kKilo * kKilo;
constexpr std::int64_t kGiga = kKilo * kMega;

// clang-format off
constexpr auto kCountUnits = std::to_array<Unit>({{"", 1}, {"k", kKilo}, {"m", kMega}});
constexpr auto kBaseUnits = std::to_array<Unit>({
    {"", 1},      {"b", 1},      {"bp", 1},
    {"k", kKilo}, {"kb", kKilo}, {"kbp", kKilo},
    {"m", kMega}, {"mb", kMega}, {"mbp", kMega},
    {"g", kGiga}, {"gb", kGiga}, {"gbp", kGiga}});
constexpr auto kByteUnits = std::to_array<Unit>({
    {"", 1},      {"b", 1},
    {"k", kKilo}, {"kb", kKilo}, {"kib", 1 << 10},
    {"m", kMega}, {"mb", kMega}, {"mib", 1 << 20},
    {"g", kGiga}, {"gb", kGiga}, {"gib", 1 << 30}});
// clang-format on

/// `digits` times ten to the `exponent`. Floating point would make 1.1kb a fraction of a base.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;
};

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// Saturates, so that overflow is reported like any other number that is too large.
std::int64_t multiply(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::int64_t>::max()
                                                : product;
}

/// Takes a number off the front of `text`. Commas must group thousands: "1,5" is not 15.
std::optional<Decimal> take_decimal(std::string_view& text) {
  std::string digits(take_digits(text));
  const bool may_group = !digits.empty() && digits.size() <= 3 && digits.front() != '0';
  while (take(text, ',')) {
    const std::string_view group = take_digits(text);
    if (!may_group || group.size() != 3) return std::nullopt;
    digits += group;
  }
  Decimal number;
  if (take(text, '.')) {
    const std::string_view fraction = take_digits(text);
    // In much of the world "10.000" is ten thousand.
    if (fraction.size() == 3 && text.empty()) return std::nullopt;
    digits += fraction;
    number.exponent = -static_cast<int>(fraction.size());
  }
  if (digits.empty()) return std::nullopt;
  if (take(text, 'e')) {
    const int sign = take(text, '-') ? -1 : 1;
    if (sign > 0) take(text, '+');
    const std::string power(take_digits(text));
    if (power.empty() || power.size() > 3) return std::nullopt;
    number.exponent += sign * std::stoi(power);
  }
  for (; digits.size() > 1 && digits.back() == '0'; digits.pop_back()) ++number.exponent;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number.digits).ec !=
      std::errc{}) {
    number = {.digits = std::numeric_limits<std::int64_t>::max(), .exponent = 0};
  }
  return number;
}

/// `expected` reads on from "is not".
std::int64_t parse_whole(std::string_view text, std::span<const Unit> units, std::int64_t least,
                         std::int64_t most, std::string_view expected) {
  const auto refuse = [&] { return UsageError(fmt::format("'{}' is not {}.", text, expected)); };
  const std::string lowered = text::lower(trim(text));
  std::string_view rest = lowered;
  const std::optional<Decimal> number = take_decimal(rest);
  const auto unit = std::find_if(units.begin(), units.end(),
                                 [&](const Unit& known) { return known.name == trim(rest); });
  if (!number || unit == units.end()) throw refuse();

  int exponent = number->exponent;
  std::int64_t factor = unit->factor;
  for (; factor % 10 == 0; factor /= 10) ++exponent;
  std::int64_t value = multiply(number->digits, factor);
  for (; exponent > 0; --exponent) value = multiply(value, 10);
  for (; exponent < 0 && value % 10 == 0; ++exponent) value /= 10;
  if (exponent < 0 || value < least) throw refuse();
  if (value > most) {
    throw UsageError(fmt::format("'{}' is too large. The limit is {}.", text, most));
  }
  return value;
}

}  // namespace

std::int64_t parse_bases(std::string_view text) {
  return parse_whole(text, kBaseUnits, 1, limits::kPosition,
                     "a whole number of bases above 0, such as 2500, 10kb or 1.5Mb");
}

std::size_t parse_bytes(std::string_view text, std::int64_t most) {
  return static_cast<std::size_t>(parse_whole(
      text, kByteUnits, 1, most, "a whole number of bytes above 0, such as 64kB or 4MiB"));
}

std::int64_t parse_count(std::string_view text, std::int64_t least, std::int64_t most) {
  return parse_whole(text, kCountUnits, least, most,
                     fmt::format("a whole number of at least {}", least));
}

double parse_fraction(std::string_view text) {
  const auto value = text::to_number<double>(trim(text));
  if (value && *value >= 0 && *value <= 1) return *value;
  throw UsageError(fmt::format("'{}' is not a number from 0 to 1, such as 0.2.", text));
}

double parse_real(std::string_view text) {
  const auto value = parse_number(trim(text));
  if (value && std::isfinite(*value)) return *value;
  throw UsageError(fmt::format("'{}' is not a number, such as 2.5 or 1e-3.", text));
}

std::string parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  std::string choice = text::lower(text);
  if (std::count(choices.begin(), choices.end(), choice) > 0) return choice;
  throw UsageError(fmt::format("'{}' is unknown. {}", text, suggest_name(choice, choices)));
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> pieces;
  while (true) {
    const std::size_t comma = text.find(',');
    pieces.emplace_back(trim(text.substr(0, comma)));
    if (comma == std::string_view::npos) return pieces;
    text.remove_prefix(comma + 1);
  }
}

}  // namespace windrow::cli
