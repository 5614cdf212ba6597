#pragma once

#include <cstddef>
#include <string_view>

namespace windrow {

/// Inflates DEFLATE data that is mostly long runs of a short pattern, as genotypes are. libdeflate
/// copies such a run a few bytes at a time, each waiting for the last; this fills it.
///
/// It takes only blocks with their own codes. False if the data holds another kind, is damaged, or
/// does not give exactly `size` bytes. Eight bytes after `deflated` must be readable, and
/// kTextPadding after `size` writable.
bool inflate_repetitive(std::string_view deflated, char* out, std::size_t size);

}  // namespace windrow
