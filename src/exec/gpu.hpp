#pragma once

// Each folder declares the work that it can give a GPU, and cuda/ defines that and these. So no
// other folder includes anything of cuda/, or needs a CUDA header.

#include <cstddef>
#include <vector>

#include "windrow/devices.hpp"
#include "windrow/error.hpp"
#include "windrow/run.hpp"

namespace windrow {

/// There is no GPU, or it failed. The input is not at fault.
class GpuError : public Error {
 public:
  using Error::Error;
};

/// The machine has no GPU or no driver, or the build has no CUDA. Nothing has gone wrong.
class GpuAbsent : public GpuError {
 public:
  using GpuError::GpuError;
};

/// Throws GpuError if there is none.
std::vector<Gpu> list_gpus();

/// Makes that GPU of `list_gpus` the calling thread's, and loads a kernel on it. Throws GpuError.
void load_kernel_on(std::size_t gpu);

/// Loads a kernel on the calling thread's GPU, to see that it can be used. Throws GpuError.
void check_current_gpu();

/// The memory and streams that tasks use on one GPU. It is defined in cuda/context.cuh.
class GpuContext;

/// Memory on a GPU that outlives a task. It is defined in cuda/context.cuh too.
class KeptMemory;

/// Returns a context for each GPU that the options choose. Making one takes some tenths of a
/// second, so they are kept for the life of the process. Throws GpuError.
std::vector<GpuContext*> start_gpus(const RunOptions& options);

}  // namespace windrow
