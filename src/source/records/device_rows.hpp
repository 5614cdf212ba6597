#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "exec/gpu.hpp"
#include "source/records/planes.hpp"
#include "source/records/site.hpp"

namespace windrow {

/// Under PlaneUse::snps a GPU has only two planes. Plane::alt holds what SnpRows::copies does, and
/// Plane::missing what SnpRows::marks does.
inline constexpr std::size_t kSnpPlanes = 2;

/// Some SNPs of a batch, as a kernel sees them.
struct SnpBits {
  const std::uint64_t* planes;
  const std::uint32_t* rows;  ///< The Site::row of each SNP.
  std::uint32_t count;
  std::uint32_t words;  ///< In a row.

  [[nodiscard]] WINDROW_HD const std::uint64_t* copies_of(std::size_t snp) const {
    return planes + std::size_t{rows[snp]} * kSnpPlanes * words;
  }
  [[nodiscard]] WINDROW_HD const std::uint64_t* marks_of(std::size_t snp) const {
    return copies_of(snp) + words;
  }
};

/// A population's copies at a site: those of the first base that any population has, and the rest.
struct TwoBaseCounts {
  std::uint32_t first;
  std::uint32_t other;
};

/// `all_bases` has a bit for each base that any population has at the site.
WINDROW_HD TwoBaseCounts two_base_counts_of(const AlleleCounts& counts, std::uint32_t all_bases) {
  const std::uint32_t first = all_bases == 0 ? 0 : counts.copies[lowest_bit(all_bases)];
  return {first, static_cast<std::uint32_t>(counts.n()) - first};
}

/// The counts and planes of a batch while they are in a GPU's memory. cuda/ implements this, and
/// its kernels can use the memory where it is. Every function may throw GpuError.
class DeviceRows {
 public:
  virtual ~DeviceRows() = default;

  [[nodiscard]] virtual GpuContext& gpu() const = 0;

  /// Copies the rows into GPU memory that this object owns. Until then they lie in the decoder's
  /// workspace, and last only until the decoder takes its next chunk.
  virtual void detach() = 0;

  /// Returns another view of the same rows. It must be called before `detach`.
  [[nodiscard]] virtual std::unique_ptr<DeviceRows> share() const = 0;

  /// Does what `counts` does in a fifth of the bytes, for rows that have at most two bases in the
  /// first `populations` groups. It gives only those groups.
  [[nodiscard]] virtual std::vector<TwoBaseCounts> two_base_counts(
      std::size_t populations) const = 0;

  /// Copies to the host what SiteBatch::counts would hold.
  [[nodiscard]] virtual std::vector<AlleleCounts> counts() const = 0;

  /// Copies only the given rows of one plane to the host, one after another.
  [[nodiscard]] virtual std::vector<std::uint64_t> gather(
      Plane plane, std::span<const std::uint32_t> rows) const = 0;
};

}  // namespace windrow
