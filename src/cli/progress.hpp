#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "windrow/run.hpp"

namespace windrow::cli {

/// Formats a progress bar such as "[=====>    ]  52%  21.0 GB/s  0:12 left", in at most `width`
/// characters. If the size of the input is unknown, it shows how much has been read instead.
std::string format_progress(const Progress& progress, double seconds, std::size_t width);

/// Formats a size with three significant digits, as in "11.2 GB".
std::string format_bytes(double bytes);

/// Formats a time as "8 ms", "1.25 s", "2:05" or "1:02:05", according to its length.
std::string format_duration(double seconds);

/// Formats a count with its noun, as in "1 window" or "2 windows".
std::string format_count(std::uint64_t count, std::string_view noun);

/// Returns "cpu", "cuda" or, say, "cuda for 12 of them", when a GPU did `by_gpu` of `total` items.
std::string format_back_end(std::uint64_t by_gpu, std::uint64_t total);

/// Does the same for a run in which a GPU decoded `gpu_text_bytes` of the inputs' `text_bytes`.
std::string format_text_back_end(std::uint64_t gpu_text_bytes, std::uint64_t text_bytes);

}  // namespace windrow::cli
