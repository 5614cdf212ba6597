#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/header.hpp"
#include "io/text_file.hpp"

namespace windrow::cate {

/// The records of a VCF as text, cut down to GT, for jobs that copy them. Failures throw Error.
class VcfLines {
 public:
  explicit VcfLines(const std::string& path);

  [[nodiscard]] const std::vector<std::string>& samples() const { return header_.samples; }
  [[nodiscard]] const TextFile& file() const { return file_; }

  /// Moves to the next record, if there is one. What follows is valid until then.
  bool advance();

  [[nodiscard]] std::string_view chromosome() const { return fixed_[0]; }
  [[nodiscard]] std::int64_t position() const { return position_; }
  [[nodiscard]] std::string_view ref() const { return fixed_[3]; }
  [[nodiscard]] std::string_view alt() const { return fixed_[4]; }
  /// By sample. Empty if FORMAT has no GT.
  [[nodiscard]] const std::vector<std::string_view>& genotypes() const { return genotypes_; }

  /// These append a line with the columns of `samples` alone.
  void append_header(const std::vector<std::size_t>& samples, std::string& text) const;
  void append_record(const std::vector<std::size_t>& samples, std::string& text) const;

 private:
  void split_calls(std::string_view calls);

  TextFile file_;
  Header header_;
  std::array<std::string_view, 9> fixed_;
  std::int64_t position_ = 0;
  std::vector<std::string_view> genotypes_;
};

}  // namespace windrow::cate
