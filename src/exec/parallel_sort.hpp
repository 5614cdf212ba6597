#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "exec/thread_pool.hpp"

namespace windrow {

/// Does `std::sort` on the pool's threads, without more memory. Each round splits every part at its
/// median, until there is a part for each thread. The order of equal values may depend on those.
template <class Value, class Less>
void sort_on(ThreadPool& pool, std::span<Value> values, Less less) {
  constexpr std::size_t kLeastInPart = 10'000;
  std::size_t parts = 1;
  // Returns the start of a part, if there were `count` of them.
  const auto start_of = [values](std::size_t part, std::size_t count) {
    return values.data() + values.size() * part / count;
  };
  for (; parts < pool.size() && values.size() / parts > kLeastInPart; parts *= 2) {
    for_each_on(pool, parts, [&](std::size_t part) {
      std::nth_element(start_of(part, parts), start_of(2 * part + 1, 2 * parts),
                       start_of(part + 1, parts), less);
    });
  }
  for_each_on(pool, parts, [&](std::size_t part) {
    std::sort(start_of(part, parts), start_of(part + 1, parts), less);
  });
}

}  // namespace windrow
