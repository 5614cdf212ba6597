#include "sites/back_ends.hpp"

#include <fmt/core.h>

#include <chrono>

#include "cpu/cpu_decoder.hpp"
#include "cuda/gpu.hpp"

namespace windrow {
namespace {

/// Starting and ending CUDA takes 0.4 to 0.6 s, and the CPU's early pace is its slowest.
constexpr double kCudaSeconds = 0.75;

/// The first chunk or two are decoded with cold caches.
constexpr std::uint64_t kLeastTimedTextBytes = 16 << 20;

}  // namespace

BackEnds::BackEnds(Backend choice, unsigned threads) : choice_(choice), threads_(threads) {
  if (choice != Backend::cuda) return;
  try {
    start_gpu();
  } catch (const GpuError& error) {
    throw Error(
        fmt::format("the CUDA back end needs a GPU, and there is none to use: {}. Run with "
                    "--backend cpu, or see `windrow devices`.",
                    error.what()));
  }
  gpu_ready_ = true;
}

bool BackEnds::suits_gpu(const Input& input) const {
  // Text would cross the bus more slowly than the CPU counts it.
  return input.header.format == InputFormat::vcf && input.context.rules.groups <= kGpuGroups &&
         (choice_ == Backend::cuda || input.source.is_bgzf());
}

bool BackEnds::uses_gpu(const Input& input) const {
  return gpu_ready_ && suits_gpu(input);
}

void BackEnds::expect(const Input& input, double text_bytes) {
  if (choice_ != Backend::automatic || starting_.valid() || !suits_gpu(input) ||
      cpu_text_bytes_ < kLeastTimedTextBytes) {
    return;
  }
  const double seconds_a_byte =
      1e-9 * static_cast<double>(cpu_nanoseconds_) / static_cast<double>(cpu_text_bytes_);
  if (text_bytes * seconds_a_byte < kCudaSeconds * threads_) return;
  starting_ = std::async(std::launch::async, [this] {
    start_gpu();  // Without a GPU this throws, and the CPU simply goes on.
    gpu_ready_ = true;
  });
}

DecodedChunk BackEnds::decode(const RawChunk& chunk, const Input& input, const SumPlan* plan,
                              bool urgent) {
  if (uses_gpu(input) && !urgent) {
    try {
      DecodedChunk decoded = decode_on_gpu(chunk, input.context, plan);
      if (!decoded.declined) return decoded;
    } catch (const GpuError& error) {
      if (choice_ == Backend::cuda) {
        throw Error(
            fmt::format("the GPU failed: {}. Free its memory, use fewer --threads, or run "
                        "with --backend cpu.",
                        error.what()));
      }
      gpu_ready_ = false;
      const std::lock_guard lock(failure_mutex_);
      failure_ = error.what();
    }
  }
  const auto start = std::chrono::steady_clock::now();
  DecodedChunk decoded = decode_on_cpu(chunk, *input.format, input.context, plan);
  cpu_nanoseconds_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  cpu_text_bytes_ += decoded.text_bytes;
  return decoded;
}

void BackEnds::explain(const Input& input, Notices& notices) {
  if (choice_ == Backend::cuda && !suits_gpu(input)) {
    notices.say_once(
        "not for the GPU",
        fmt::format("{} is read on the CPU: the GPU takes VCF of up to {} populations.",
                    input.source.name(), kGpuGroups));
  }
  const std::lock_guard lock(failure_mutex_);
  if (!failure_.empty()) {
    notices.say_once("GPU failure",
                     fmt::format("The GPU failed ({}), so the CPU took over.", failure_));
  }
}

}  // namespace windrow
