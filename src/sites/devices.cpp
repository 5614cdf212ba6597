#include "windrow/devices.hpp"

#include "core/thread_pool.hpp"
#include "cpu/simd.hpp"
#include "gpu/gpu.hpp"

namespace windrow {

Devices devices() {
  Devices found;
  found.cpu_threads = available_threads();
  found.simd = chosen_simd().name;
  try {
    found.gpus = list_gpus();
  } catch (const GpuError& error) {
    found.no_gpu_reason = error.what();
  }
  return found;
}

}  // namespace windrow
