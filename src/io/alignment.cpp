#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "io/fasta.hpp"
#include "io/text_file.hpp"
#include "windrow/error.hpp"

namespace windrow {
namespace {

/// What each byte of a sequence stands for: a space if nothing, zero if it is not allowed.
constexpr std::array<char, 256> kMeanings = [] {
  std::array<char, 256> meanings{};
  const auto set = [&](char written, char meaning) {
    meanings[static_cast<unsigned char>(written)] = meaning;
    meanings[static_cast<unsigned char>(text::lower(written))] = meaning;
  };
  for (const char code : std::string_view("ACGTRYSWKMBDHVN-? ")) set(code, code);
  set('\t', ' ');
  set('U', 'T');
  set('X', 'N');
  set('~', '-');  // BioEdit's padding
  set('!', '-');  // MACSE's frameshift
  return meanings;
}();

class AlignmentParser {
 public:
  explicit AlignmentParser(TextFile& file) : file_(file) {}

  Alignment parse() {
    while (const auto next = file_.next_line()) {
      const std::string_view line = text::trim(*next);
      if (line.starts_with('>')) {
        begin_sequence(text::trim(line.substr(1)));
      } else if (!line.empty() && !line.starts_with(';')) {
        append(line);
      }
    }
    if (alignment_.names.empty()) {
      throw Error(fmt::format("{}: there are no sequences. Give a FASTA alignment.", file_.path()));
    }
    check_length();
    return std::move(alignment_);
  }

 private:
  void begin_sequence(std::string_view title) {
    if (!alignment_.names.empty()) check_length();
    const std::string name(title.substr(0, title.find_first_of(" \t")));
    if (name.empty()) file_.fail("the sequence has no name. Write one after the '>'.");
    const auto [earlier, is_new] = lines_.try_emplace(name, file_.line_number());
    if (!is_new) {
      file_.fail(fmt::format(
          "the name {} is also on line {}. Names end at the first space; make them differ.",
          text::quote(name), earlier->second));
    }
    alignment_.names.push_back(name);
    alignment_.sequences.emplace_back();
    alignment_.sequences.back().reserve(alignment_.sequences.front().size());
  }

  void append(std::string_view line) {
    if (alignment_.names.empty()) {
      file_.fail("there is text before the first name. FASTA begins with '>' and a name.");
    }
    std::string& sequence = alignment_.sequences.back();
    for (const char written : line) {
      const char meaning = kMeanings[static_cast<unsigned char>(written)];
      if (meaning != ' ') sequence += meaning != 0 ? meaning : unusual(written);
    }
  }

  char unusual(char written) {
    if (written != '.') {
      const auto byte = static_cast<unsigned char>(written);
      const bool visible = byte > ' ' && byte <= '~';
      file_.fail(fmt::format(
          "{} in {} is not a nucleotide code. Give aligned DNA or RNA, not protein.",
          visible ? fmt::format("'{}'", written) : fmt::format("the byte 0x{:02X}", byte),
          text::quote(alignment_.names.back())));
    }
    // The first sequence cannot refer to itself, so dots there are gaps.
    dots_are_gaps_ |= alignment_.names.size() == 1;
    if (!dots_are_gaps_) {
      file_.fail(fmt::format(
          "'.' in {} could be a gap or the base of the first sequence. Write '-' for gaps, and "
          "save the alignment with every base spelt out.",
          text::quote(alignment_.names.back())));
    }
    return '-';
  }

  void check_length() const {
    const std::string& name = alignment_.names.back();
    const std::size_t length = alignment_.sequences.back().size();
    const std::size_t expected = alignment_.sequences.front().size();
    if (length == 0) {
      fail_at(file_.path(), lines_.at(name),
              fmt::format("{} has no bases. Complete or remove it.", text::quote(name)));
    }
    if (length != expected) {
      fail_at(
          file_.path(), lines_.at(name),
          fmt::format("{} has length {}, but {} has length {}. Align the sequences first.",
                      text::quote(name), length, text::quote(alignment_.names.front()), expected));
    }
  }

  TextFile& file_;
  Alignment alignment_;
  std::unordered_map<std::string, std::int64_t> lines_;
  bool dots_are_gaps_ = false;
};

}  // namespace

Alignment parse_alignment(std::string_view text, const std::string& path) {
  TextFile file(text, path);
  return AlignmentParser(file).parse();
}

}  // namespace windrow
