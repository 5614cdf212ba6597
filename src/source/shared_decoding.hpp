#pragma once

// Lets the readers of a pass share the decoding of a file, if they count its calls by the same
// rules.

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "source/input.hpp"

namespace windrow {

/// The numbers of some readers that can share a decoded chunk. The first one's rules serve all.
using ReaderGroup = std::vector<std::size_t>;

/// Divides the readers, which have these views of one file, into such groups.
std::vector<ReaderGroup> group_readers(std::span<const std::shared_ptr<const Input>> inputs);

/// Returns a copy for another reader of the group. Rows that are on a GPU are not copied.
DecodedChunk copy_for_another_reader(const DecodedChunk& decoded);

}  // namespace windrow
