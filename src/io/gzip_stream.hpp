#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace windrow {

/// Inflates ordinary gzip of any number of members, which can only be done from start to end.
class GzipStream {
 public:
  GzipStream();
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream();

  /// Takes bytes off the front of `input` until it is empty or `text` has grown to `wanted`.
  /// Throws DataError, keeping the text before the damage.
  void inflate(std::string_view& input, std::string& text, std::size_t wanted);

  /// Whether the input so far ends where a member does.
  [[nodiscard]] bool complete() const { return between_members_; }

 private:
  std::unique_ptr<z_stream_s> stream_;
  bool between_members_ = false;
};

}  // namespace windrow
