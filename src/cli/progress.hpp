#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "windrow/run.hpp"

namespace windrow::cli {

/// "[=====>    ]  52%  21.0 GB/s  0:12 left", in at most `width` characters. If the size of the
/// input is unknown, what has been read so far.
std::string format_progress(const Progress& progress, double seconds, std::size_t width);

/// "11.2 GB", with three significant digits.
std::string format_bytes(double bytes);

/// "8 ms", "1.25 s", "2:05" or "1:02:05".
std::string format_duration(double seconds);

/// "1 window" or "2 windows".
std::string format_count(std::uint64_t count, std::string_view noun);

/// "cpu", "cuda" or "cuda for 12 of them", when the GPU did `by_gpu` of `total`.
std::string format_back_end(std::uint64_t by_gpu, std::uint64_t total);

}  // namespace windrow::cli
