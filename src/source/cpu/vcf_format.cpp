#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "core/data_error.hpp"
#include "source/cpu/group_masks.hpp"
#include "source/cpu/record_alleles.hpp"
#include "source/cpu/record_format.hpp"
#include "source/cpu/simd.hpp"
#include "source/records/vcf_call.hpp"
#include "source/records/vcf_head.hpp"

namespace windrow {
namespace {

constexpr std::size_t kFixedColumns = 9;

/// Where the line that holds `text[at]`, or would, starts.
std::size_t line_start(std::string_view text, std::size_t at) {
  const void* newline = memrchr(text.data(), '\n', at);
  return newline == nullptr ? 0 : static_cast<const char*>(newline) + 1 - text.data();
}

/// CHROM and POS of a whole line, as text. Empty if the line is blank.
std::string_view place_of(const char* line) {
  const char* end = detail::column_end(line);
  if (end == line || *end == '\n') return {};
  return {line, static_cast<std::size_t>(detail::column_end(end + 1) - line)};
}

std::string_view column(std::string_view line, std::size_t number) {
  for (; number > 0; --number) line.remove_prefix(line.find('\t') + 1);
  return line.substr(0, line.find('\t'));
}

std::string_view without_line_end(std::string_view line) {
  return line.substr(0, line.find_last_not_of("\t\r\n") + 1);
}

/// Moves the even bits to the low half and the odd bits to the high half, which takes
/// GroupMasks::Layout::text to the order of the columns.
std::uint64_t unshuffle(std::uint64_t bits) {
  constexpr std::array<std::uint64_t, 5> kMasks{0x2222222222222222U, 0x0C0C0C0C0C0C0C0CU,
                                                0x00F000F000F000F0U, 0x0000FF000000FF00U,
                                                0x00000000FFFF0000U};
  unsigned shift = 1;
  for (const std::uint64_t mask : kMasks) {
    const std::uint64_t swapped = (bits ^ bits >> shift) & mask;
    bits ^= swapped | swapped << shift;
    shift *= 2;
  }
  return bits;
}

class VcfFormat final : public RecordFormat {
 public:
  explicit VcfFormat(const DecodeContext& context)
      : context_(context),
        simd_(chosen_simd()),
        masks_(std::make_shared<GroupMasks>(context, GroupMasks::Layout::text)),
        words_(masks_->starts.size()) {}

  [[nodiscard]] std::unique_ptr<RecordFormat> clone() const override {
    return std::make_unique<VcfFormat>(*this);
  }

  [[nodiscard]] std::size_t first_break(std::string_view text) const override {
    std::string_view first;
    for (std::size_t end = text.find('\n'); end != kNone;) {
      const std::size_t start = end + 1;
      end = text.find('\n', start);
      const std::string_view place = end == kNone ? "" : place_of(&text[start]);
      if (first.empty()) first = place;
      if (!place.empty() && place != first) return start;
    }
    return kNone;
  }

  [[nodiscard]] std::size_t last_break(std::string_view text) const override {
    std::string_view last;
    std::size_t found = 0;
    for (std::size_t start = line_start(text, text.size()); start > 0;) {
      start = line_start(text, start - 1);
      const std::string_view place = place_of(&text[start]);
      if (place.empty()) continue;
      if (!last.empty() && place != last) return found;
      last = place;
      found = start;
    }
    return 0;
  }

  [[nodiscard]] std::size_t whole_records(std::string_view text, std::size_t known) const override {
    const std::size_t more = line_start(text.substr(known), text.size() - known);
    return more == 0 ? 0 : known + more;
  }

  void complete_last_record(const TextBuffer& previous, TextBuffer& rest) override {
    rest.append("\n");
    const unsigned ploidy = last_ploidy(rest.view());
    if (ploidy > 0 && previous.size() > 0 && ploidy < last_ploidy(previous.view())) {
      throw DataError(
          "the file ends without a newline, and its last call has fewer copies than in "
          "the record before: it looks truncated. Copy it again or, if it is whole, add "
          "the newline.");
    }
  }

  [[gnu::flatten]] const RecordInfo& open(std::string_view records) override {
    text_ = records;
    head_ = {};
    head_.fault = read_vcf_head(records.data(), context_.rules, head_);
    if (head_.fault != HeadFault::none) refuse_head();
    has_split_alleles_ = false;
    if (head_.alleles.needs_table()) split_alleles().complete(head_.alleles);
    return head_.info;
  }

  const RecordInfo& next_site() override {
    split_alleles().advance(head_.info, head_.alleles, context_.rules);
    return head_.info;
  }

  [[nodiscard]] std::string_view contig() const override {
    return text_.substr(0, head_.contig_bytes);
  }

  std::size_t skip() override {
    if (head_.info.status == RecordStatus::blank) return line().size();
    if (const char* next = simd_.count_columns({calls(), &head_, &context_, nullptr, nullptr})) {
      return next - text_.data();
    }
    check_columns();
    return line().size();
  }

  std::size_t count(std::span<CallTally> tallies, MaskedCalls& masked) override {
    const auto reset = [&] {
      std::memset(static_cast<void*>(tallies.data()), 0, tallies.size_bytes());
      masked = {};
    };
    reset();
    if (const std::size_t length = fixed_width_length();
        length > 0 && first_alt_differs(head_.alleles) &&
        simd_.count_diploid_text({calls(), context_.samples.size(), head_.alleles[1], masks_.get(),
                                  words_.data(), tallies.data()})) {
      return length;
    }
    if (const char* next =
            simd_.count_columns({calls(), &head_, &context_, tallies.data(), &masked})) {
      return next - text_.data();
    }
    reset();
    return for_each_call([&](std::size_t sample, const ParsedCall& parsed, Field /*column*/) {
      tally_sample(context_, sample, parsed, tallies, masked);
    });
  }

  std::size_t read_calls(std::span<ParsedCall> calls) override {
    return for_each_call([&](std::size_t sample, const ParsedCall& parsed, Field /*column*/) {
      calls[sample] = parsed;
    });
  }

  std::size_t read_ordered_calls(std::span<OrderedCall> calls, MaskedCalls& masked) override {
    return for_each_call([&](std::size_t sample, const ParsedCall& parsed, Field column) {
      calls[sample] = order_call(column.begin, parsed, head_);
      if (context_.group_of[sample] != context_.rules.groups) masked.add(parsed.masking);
    });
  }

  std::size_t list_calls(std::vector<ListedCall>& listed, MaskedCalls& masked) override {
    const std::size_t length = skip();
    const bool passes_over_ref =
        head_.simple && head_.info.ref != kNoBase && !context_.rules.haploid;
    const char* at = calls();
    const auto samples = static_cast<std::uint32_t>(context_.samples.size());
    for (std::uint32_t sample = 0; sample < samples; ++sample) {
      if (passes_over_ref && at[0] == '0' && detail::is_phase(at[1]) && at[2] == '0' &&
          (at[3] == '\t' || at[3] == ':')) {
        at = at[3] == '\t' ? at + 4 : detail::column_end(at + 4) + 1;
        continue;
      }
      const char* const end = detail::column_end(at);
      const ParsedCall parsed = parse_column(sample, {at, end});
      listed.push_back({sample, order_call(at, parsed, head_)});
      if (context_.group_of[sample] != context_.rules.groups) masked.add(parsed.masking);
      at = end + 1;
    }
    return length;
  }

  std::size_t read_diploid_row(std::span<CallTally> tallies, std::span<std::uint64_t> row,
                               RowPhase& phase) override {
    const std::size_t length = fixed_width_length();
    if (length == 0 || !simd_.count_diploid_text({calls(), context_.samples.size(), first_alt(),
                                                  masks_.get(), words_.data(), tallies.data()})) {
      return 0;
    }
    for (const AltWord* word = words_.data(); word->copies != 0; ++word) {
      row[word->number] = unshuffle(word->copies);
    }
    phase = calls()[1] == '|' ? RowPhase::all : RowPhase::none;
    return length;
  }

  void read_depths(std::vector<std::int64_t>& depths) const override {
    if (head_.gt_only) return;
    const std::uint16_t field = depth_field_of(text_.data());
    if (field == VcfHead::kAbsent) return;
    depths.resize(context_.samples.size(), detail::kNoValue);
    const char* at = calls();
    for (std::size_t sample = 0; sample < depths.size(); ++sample) {
      const char* const end = detail::column_end(at);
      if (depths[sample] < 0) depths[sample] = amount_in_column(at, field);
      if (depths[sample] == detail::kNotANumber) {
        refuse_call(CallFault::number, context_.samples[sample], without_line_end({at, end}),
                    head_.alleles.size());
      }
      at = end + 1;
    }
  }

  [[nodiscard]] const AlleleMap& alleles() const override { return head_.alleles; }

 private:
  /// Few records need their alleles one by one, so they are split only on demand.
  RecordAlleles& split_alleles() {
    if (!std::exchange(has_split_alleles_, true)) {
      const FixedColumns columns = split_fixed_columns(text_.data());
      alleles_.assign(columns.ref, AltColumn{columns.alt});
      alleles_.set_ancestral(ancestral_allele(columns, context_.rules));
    }
    return alleles_;
  }

  [[nodiscard]] const char* calls() const { return text_.data() + head_.calls; }
  [[nodiscard]] std::string_view line() const { return text_.substr(0, text_.find('\n') + 1); }

  /// The length of the line if it may be GT alone at four bytes a sample, else 0.
  [[nodiscard]] std::size_t fixed_width_length() const {
    if (!head_.gt_only || head_.info.ref == kNoBase) return 0;
    std::size_t end = head_.calls + 4 * context_.samples.size() - 1;
    if (end < text_.size() && text_[end] == '\r') ++end;
    return end < text_.size() && text_[end] == '\n' ? end + 1 : 0;
  }

  /// Tabs at the end of a line are empty columns as far as the header has samples for them.
  void check_columns() const {
    const auto columns = [](std::string_view text) {
      return static_cast<std::size_t>(std::count(text.begin(), text.end(), '\t')) + 1;
    };
    const std::size_t expected = kFixedColumns + context_.samples.size();
    const std::size_t filled = columns(without_line_end(line()));
    if (filled <= expected && expected <= columns(line())) return;
    throw DataError(fmt::format(
        "the record has {} columns, but the header has {} ({} samples). {}", filled, expected,
        context_.samples.size(),
        filled == 1 && line().find(' ') != kNone ? "Separate columns with tabs, not spaces."
        : filled < expected
            ? "The file may be truncated or badly edited; correct or remove the line."
            : "Correct or remove the line."));
  }

  ParsedCall parse_column(std::size_t sample, Field text) {
    ParsedCall parsed = parse_call(text.begin, head_, context_.rules);
    if (parsed.fault != CallFault::none) {
      refuse_call(parsed.fault, context_.samples[sample], without_line_end({text.begin, text.end}),
                  head_.alleles.size());
    }
    if (parsed.lacks_ploidy) ploidies_.fill(parsed, context_, contig(), sample);
    return parsed;
  }

  template <class Visit>
  std::size_t for_each_call(Visit visit) {
    check_columns();
    const char* at = calls();
    for (std::size_t sample = 0; sample < context_.samples.size(); ++sample) {
      const Field text{at, detail::column_end(at)};
      visit(sample, parse_column(sample, text), text);
      at = text.end + 1;
    }
    return line().size();
  }

  /// Of the last sample in a line; 0 if it has no GT.
  unsigned last_ploidy(std::string_view record) {
    open(record);
    if (head_.gt_field == VcfHead::kAbsent) return 0;
    check_columns();
    const char* last = column(record, kFixedColumns + context_.samples.size() - 1).data();
    return parse_call(last, head_, context_.rules).call.ploidy();
  }

  [[noreturn]] void refuse_head() const {
    if (head_.fault == HeadFault::header_line) {
      throw DataError(
          "a header line comes among the records, as when files are joined with cat. "
          "Give them as separate inputs, or join them with bcftools concat.");
    }
    check_columns();
    switch (head_.fault) {
      case HeadFault::position:
        throw DataError(
            fmt::format("POS '{:.40}' is not a position. Write it in digits alone, up "
                        "to the limit of {}.",
                        column(line(), 1), limits::kPosition));
      case HeadFault::end:
        throw DataError("END in INFO is not a position, or lies before POS. Correct the record.");
      default:
        throw DataError("CHROM, REF or ALT is empty. Fill it in; ALT is '.' where there is none.");
    }
  }

  const DecodeContext& context_;
  const SimdKernels& simd_;
  std::shared_ptr<const GroupMasks> masks_;
  std::vector<AltWord> words_;
  std::string_view text_;
  VcfHead head_;
  RecordAlleles alleles_;
  bool has_split_alleles_ = false;
  PloidyFiller ploidies_;
};

}  // namespace

std::unique_ptr<RecordFormat> make_vcf_format(const DecodeContext& context) {
  return std::make_unique<VcfFormat>(context);
}

}  // namespace windrow
