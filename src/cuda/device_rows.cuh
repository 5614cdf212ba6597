#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cuda/context.cuh"
#include "source/records/device_rows.hpp"

namespace windrow {

/// The counts and planes of a batch in device memory. Every DeviceRows is one of these.
class CudaRows final : public DeviceRows {
 public:
  /// Where the rows are, and how many.
  struct Arrays {
    const AlleleCounts* counts;
    const std::uint64_t* planes;
    std::size_t rows;
    std::size_t groups;
    std::size_t plane_words;  ///< It is 0 if there are no planes.
    std::size_t row_planes;   ///< The planes of a row, which lie one after another.
  };

  /// The arrays are in the memory of `workspace`, which the calling thread holds.
  CudaRows(GpuWorkspace& workspace, Arrays arrays)
      : gpu_(workspace.context()), decoder_(&workspace), arrays_(arrays) {}

  [[nodiscard]] GpuContext& gpu() const override { return gpu_; }
  void detach() override;
  [[nodiscard]] std::unique_ptr<DeviceRows> share() const override {
    return std::make_unique<CudaRows>(*decoder_, arrays_);
  }
  [[nodiscard]] std::vector<TwoBaseCounts> two_base_counts(std::size_t populations) const override;
  [[nodiscard]] std::vector<AlleleCounts> counts() const override;

  [[nodiscard]] std::vector<std::uint64_t> gather(
      Plane plane, std::span<const std::uint32_t> rows) const override;

 private:
  friend class RowsTask;

  GpuContext& gpu_;
  GpuWorkspace* decoder_;  ///< The workspace that holds the rows, or null once detached.
  Arrays arrays_;
  std::optional<KeptMemory> kept_;
};

/// A workspace and a stream for work on a batch's rows. It takes the decoder's workspace if
/// the rows are still there, and otherwise waits for one on their GPU.
class RowsTask {
  std::optional<WorkspaceLease> lease_;

 public:
  explicit RowsTask(const DeviceRows& rows,
                    StreamLease::Length length = StreamLease::Length::brief);

  /// Uploads a list of rows, which must be those of SNPs.
  SnpBits snps_at(const std::vector<std::uint32_t>& rows) {
    return {arrays.planes, workspace.upload(rows), static_cast<std::uint32_t>(rows.size()),
            static_cast<std::uint32_t>(arrays.plane_words)};
  }

  const CudaRows::Arrays& arrays;
  GpuWorkspace& workspace;
  StreamLease stream;
};

}  // namespace windrow
