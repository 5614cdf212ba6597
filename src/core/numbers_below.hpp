#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace windrow {

/// Returns the numbers from `first` up to, but without, `end`.
inline std::vector<std::uint32_t> numbers_below(std::size_t end, std::size_t first = 0) {
  std::vector<std::uint32_t> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), static_cast<std::uint32_t>(first));
  return numbers;
}

}  // namespace windrow
