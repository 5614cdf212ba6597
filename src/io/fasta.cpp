#include "io/fasta.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "io/side_file.hpp"
#include "io/text_file.hpp"
#include "windrow/error.hpp"

namespace windrow {
namespace {

/// Short sequences are kept from the first reading, up to a total: finding one again would cost
/// far more than its length.
constexpr std::size_t kShortBytes = std::size_t{1} << 16;
constexpr std::size_t kKeptBytes = std::size_t{1} << 26;
constexpr std::size_t kLongestTitle = std::size_t{1} << 20;

void append_bases(std::string_view lines, std::string& bases) {
  std::size_t size = bases.size();
  bases.resize(size + lines.size());
  char* const out = bases.data();
  for (const char c : lines) {
    out[size] = c;
    size += static_cast<unsigned char>(c) > ' ' ? 1 : 0;
  }
  bases.resize(size);
}

/// The contig in Ensembl's "ANCESTOR_for_chromosome:assembly:contig:start:end:strand", provided
/// that the sequence counts its positions as the contig does. Any other name is itself.
std::string_view contig_name(std::string_view name) {
  if (!name.starts_with("ANCESTOR_for_")) return name;
  std::array<std::string_view, 6> parts;
  std::string_view rest = name;
  for (std::string_view& part : parts) part = text::take_until(rest, ':');
  return !parts[2].empty() && parts[3] == "1" && parts[5] == "1" ? parts[2] : name;
}

/// Walks a file in pieces, so that a chromosome on one line needs no buffer of its length.
class Cursor {
 public:
  explicit Cursor(SideFile& file) : file_(file) {}

  /// The unread bytes of the current piece. Empty only at the end of the file.
  std::string_view peek() {
    if (used_ == piece_.size()) {
      mark_ = file_.tell();
      piece_ = file_.read();
      used_ = 0;
    }
    return piece_.substr(used_);
  }
  void skip(std::size_t bytes) { used_ += bytes; }

  /// The cursor stands `used` bytes after the SideFile's `mark`.
  [[nodiscard]] std::uint64_t mark() const { return mark_; }
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  SideFile& file_;
  std::string_view piece_;
  std::uint64_t mark_ = 0;
  std::size_t used_ = 0;
};

}  // namespace

struct FastaFile::State {
  struct Entry {
    std::uint64_t mark = 0;  ///< Its lines begin `skip` bytes after this mark and take `bytes`.
    std::size_t skip = 0;
    std::size_t bytes = 0;
    std::shared_ptr<const std::string> kept;
    std::weak_ptr<const std::string> loaded;
  };

  explicit State(const std::string& file_path) : path(file_path), file(file_path) {
    Cursor cursor(file);
    const std::string_view start = cursor.peek();
    cursor.skip(start.size() - start_of_text(start, path).size());
    while (!cursor.peek().empty() && cursor.peek().find_first_of(" \t\r\n") == 0) cursor.skip(1);
    if (!cursor.peek().starts_with('>')) {
      throw Error(fmt::format("{}: is not FASTA, which begins with '>' and a name.", path));
    }
    while (!cursor.peek().empty()) {
      read_title(cursor);
      entries.push_back(survey_sequence(cursor));
    }
  }

  void read_title(Cursor& cursor) {
    std::string title;
    for (cursor.skip(1); !cursor.peek().empty(); cursor.skip(1)) {
      const char c = cursor.peek().front();
      if (c == '\n' || c == '\r') break;
      if (title.size() < kLongestTitle) title += c;
    }
    std::string_view name = text::trim(title);
    name = name.substr(0, name.find_first_of(" \t"));
    if (name.empty()) {
      throw Error(fmt::format("{}: sequence {} has no name. Write one after the '>'.", path,
                              names.size() + 1));
    }
    const std::string& contig = names.emplace_back(contig_name(name));
    if (!numbers.try_emplace(contig, entries.size()).second) {
      throw Error(fmt::format(
          "{}: two sequences are named {}. Names end at the first space; make them differ.", path,
          text::quote(contig)));
    }
    numbers.try_emplace(std::string(name), entries.size());
  }

  /// Moves to the next '>'. That need not begin a line: cat joins files that lack a last newline.
  Entry survey_sequence(Cursor& cursor) {
    Entry entry;
    entry.mark = cursor.mark();
    entry.skip = cursor.used();
    std::string bases;
    bool keep = true;
    for (;;) {
      const std::string_view lines = cursor.peek().substr(0, cursor.peek().find('>'));
      if (lines.empty()) break;
      entry.bytes += lines.size();
      keep = !file.seekable() || (entry.bytes <= kShortBytes && kept_bytes < kKeptBytes);
      if (keep) append_bases(lines, bases);
      cursor.skip(lines.size());
    }
    if (keep) {
      kept_bytes += bases.size();
      bases.shrink_to_fit();
      entry.kept = std::make_shared<const std::string>(std::move(bases));
    }
    return entry;
  }

  std::string load(const Entry& entry) {
    std::string bases;
    bases.reserve(entry.bytes);
    file.seek(entry.mark);
    std::size_t skip = entry.skip;
    for (std::size_t left = entry.bytes; left > 0; skip = 0) {
      const std::string_view piece = file.read();
      if (piece.empty() || piece.size() < skip) {
        throw Error(fmt::format("{}: the file changed while it was in use. Run again.", path));
      }
      const std::string_view lines = piece.substr(skip, left);
      append_bases(lines, bases);
      left -= lines.size();
    }
    return bases;
  }

  std::string path;
  std::vector<std::string> names;
  std::unordered_map<std::string, std::size_t> numbers;
  std::size_t kept_bytes = 0;

  std::mutex mutex;  ///< Guards what follows.
  SideFile file;
  std::vector<Entry> entries;
  /// Threads that work on both sides of a boundary between contigs ask for them in turn.
  std::array<std::shared_ptr<const std::string>, 2> recent;
};

FastaFile::FastaFile(const std::string& path)
    : path_(path), state_(std::make_unique<State>(path)) {}

FastaFile::~FastaFile() = default;

const std::vector<std::string>& FastaFile::names() const {
  return state_->names;
}

std::shared_ptr<const std::string> FastaFile::sequence(std::string_view name) const {
  const auto number = state_->numbers.find(std::string(name));
  if (number == state_->numbers.end()) return nullptr;
  State::Entry& entry = state_->entries[number->second];
  if (entry.kept) return entry.kept;

  const std::lock_guard lock(state_->mutex);
  auto bases = entry.loaded.lock();
  auto& recent = state_->recent;
  if (!bases) {
    recent[1].reset();
    bases = std::make_shared<const std::string>(state_->load(entry));
    entry.loaded = bases;
  }
  if (recent[0] != bases) recent[1] = std::exchange(recent[0], bases);
  return bases;
}

}  // namespace windrow
