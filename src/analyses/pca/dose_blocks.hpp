#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "analyses/pca/dose_matrix.hpp"
#include "io/spill_file.hpp"

namespace windrow::components {

/// The matrix Z of all SNPs, in blocks of rows. Those that do not fit in memory wait in a file.
class DoseBlocks {
 public:
  explicit DoseBlocks(std::size_t memory_bytes) : room_(memory_bytes) {}

  [[nodiscard]] std::size_t size() const { return blocks_.size(); }

  void add(DoseMatrix doses) {
    Block& block = blocks_.emplace_back();
    block.doses = std::move(doses);
    block.is_spilled = block.doses.bytes() > room_;
    if (block.is_spilled) {
      block.codes = file_.append(std::exchange(block.doses.codes, {}));
      block.polyploids = file_.append(std::exchange(block.doses.polyploids, {}));
    } else {
      room_ -= block.doses.bytes();
    }
  }

  /// Returns a block, which it may read into `spare`. Several threads may call it at once.
  const DoseMatrix& read(std::size_t number, DoseMatrix& spare) const {
    const Block& block = blocks_[number];
    if (!block.is_spilled) return block.doses;
    spare = block.doses;
    file_.read(block.codes, spare.codes);
    file_.read(block.polyploids, spare.polyploids);
    return spare;
  }

  /// Returns the sum of a block's squared entries.
  [[nodiscard]] double squares_of(std::size_t number) const {
    return blocks_[number].doses.squares;
  }

 private:
  struct Block {
    DoseMatrix doses;
    bool is_spilled = false;
    SpillFile::Place<std::uint64_t> codes;
    SpillFile::Place<PolyploidCall> polyploids;
  };

  std::size_t room_;
  std::vector<Block> blocks_;
  SpillFile file_{"the genotypes"};
};

}  // namespace windrow::components
