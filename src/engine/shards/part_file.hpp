#pragma once

// A part is the file that one shard writes. It is text, with a first line that names the format,
// the rows, an empty line, a line for each fact about the shard, and a checksum. The facts come
// last because they are known last.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "engine/shard.hpp"
#include "windrow/run.hpp"

namespace windrow::shards {

/// The CRC-32 of all the bytes that it has been given.
class Checksum {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::string text() const;

 private:
  std::uint32_t crc_ = 0;
};

/// How the rows of parts make a table.
enum class RowKind {
  whole,  ///< They follow one another, under a header.
  /// As `whole`, but the windows before a contig's first site and after its last are dropped.
  grid,
  /// The first part has a row for every region, in order. The rows of a contig that another part
  /// read are replaced by that part's.
  regions,
  /// They are no table yet, but what Analysis::save wrote. The analysis merges them itself.
  state,
  /// They are sums that engine/counts/saved_state.hpp wrote. Only such parts have format 2.
  sums,
};

/// What a part says about its shard, below the rows.
struct PartFacts : ShardFindings {
  std::string fingerprint{};
  std::size_t number = 0;  ///< Shards are numbered from 1.
  std::size_t shards = 0;
  RowKind kind = RowKind::whole;
  bool continues = false;  ///< Whether its contig is that of the shard before.

  /// Returns what follows `key` in the first note that has it, or nothing.
  [[nodiscard]] std::string_view note(std::string_view key) const {
    for (std::string_view line : notes) {
      if (text::take_until(line, '\t') == key) return line;
    }
    return {};
  }

  [[nodiscard]] bool has_table() const { return kind != RowKind::state && kind != RowKind::sums; }
};

/// Writes one part to a TextSink, which must outlive it.
class PartWriter {
 public:
  PartWriter(const TextSink& write, RowKind kind);

  /// Adds rows, in pieces of any size. No row may be empty.
  void write(std::string_view text);
  /// Adds the facts and the checksum. It is the last call.
  void finish(const PartFacts& facts);

 private:
  const TextSink& write_;
  Checksum checksum_;
};

/// Whether a file begins as a part of RowKind::sums does. It does not read from a pipe.
bool holds_sums(const std::string& path);

/// A part on disk. Failures throw Error.
class Part {
 public:
  /// Reads the whole file once, to check that it is complete and undamaged.
  explicit Part(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const PartFacts& facts() const { return facts_; }
  /// Returns the line of column names, which is empty if the rows are no table.
  [[nodiscard]] const std::string& header() const { return header_; }

  /// Visits each row below the header, without its ending.
  void read_rows(const std::function<void(std::string_view)>& visit) const;

  /// Takes the next of a row's `cells` as a number, and throws Error if it is not one.
  template <class Number>
  void take_number(std::string_view& cells, Number& number) const {
    const auto value = text::to_number<Number>(text::take_until(cells, '\t'));
    if (!value) refuse_damaged();
    number = *value;
  }

  /// Does the same for the number of an enumerator, which may be at most that of `last`.
  template <class Enum>
  void take_enum(std::string_view& cells, Enum& value, Enum last) const {
    unsigned number = 0;
    take_number(cells, number);
    if (number > static_cast<unsigned>(last)) refuse_damaged();
    value = static_cast<Enum>(number);
  }

  [[noreturn]] void refuse_damaged() const;

 private:
  void check_format(std::string_view line) const;
  void take_fact(std::string_view line);

  std::string path_;
  std::string header_;
  PartFacts facts_;
};

}  // namespace windrow::shards
