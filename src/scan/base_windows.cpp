// Windows measured in bases: a grid, whole contigs, or the whole genome.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "scan/windows.hpp"

namespace windrow {
namespace {

class Grid final : public WindowMaker {
 public:
  Grid(BaseWindows windows, Interval span)
      : size_(windows.size_bp), step_(windows.step_bp > 0 ? windows.step_bp : size_), span_(span) {}

  WindowEdges edges(const std::string& /*contig*/, std::span<const Site> /*sites*/) override {
    return {1, size_, step_, {}};
  }

  void check_extent(const Contig& contig) const override {
    if ((contig.last_site - contig.first_site + size_) / step_ > limits::kWindows) {
      throw Error(fmt::format(
          "contig '{}' would have more windows than the limit of {}: its sites reach position {}. "
          "Use a larger --window or --step.",
          contig.name, limits::kWindows, contig.last_site));
    }
  }

  void advance(const Contig& contig, WindowOutput& output) override {
    if (contig.first_site == 0) return;
    if (start_ == 0) {
      start_ =
          1 + (std::max<std::int64_t>(contig.first_site - size_, 0) + step_ - 1) / step_ * step_;
    }
    for (; start_ <= contig.last_site; start_ += step_) {
      const Interval window{start_, start_ + size_ - 1};
      if (window.last > contig.last_site && !contig.complete) break;
      output.emit(contig, window.overlap(span_));
    }
    output.ledger().forget_before(start_ - 1);
    if (contig.complete) start_ = 0;
  }

 private:
  std::int64_t size_;
  std::int64_t step_;
  Interval span_;
  std::int64_t start_ = 0;  ///< Of the contig's next window; 0 before its first.
};

class WholeContigs final : public WindowMaker {
 public:
  WholeContigs(Interval span, bool as_one_genome) : span_(span), as_one_genome_(as_one_genome) {}

  WindowEdges edges(const std::string& /*contig*/, std::span<const Site> /*sites*/) override {
    return {};
  }

  void advance(const Contig& contig, WindowOutput& output) override {
    if (!contig.complete || contig.first_site == 0) return;
    // An end that the user gave is better than the last site at saying how long the contig is.
    const std::int64_t end = contig.length > 0                ? contig.length
                             : span_.last < limits::kPosition ? span_.last
                                                              : contig.last_site;
    const Interval whole = span_.overlap({1, end});
    if (!as_one_genome_) return output.emit(contig, whole);
    bases_ += whole.length();
    callable_bases_ += output.callable_bases(contig, whole);
    if (bases_ > 1000 * limits::kPosition) {
      throw Error("the contigs' lengths add up to more than any genome's. Check the header.");
    }
  }

  void finish(const std::map<std::string, std::int64_t>& /*indexed*/,
              WindowOutput& output) override {
    if (!as_one_genome_) return;
    const std::array marks{output.ledger().origin(), output.ledger().latest()};
    output.table().add({0, "genome", {1, bases_}, "", callable_bases_, marks});
  }

 private:
  Interval span_;
  bool as_one_genome_;
  std::int64_t bases_ = 0;
  std::int64_t callable_bases_ = 0;
};

}  // namespace

std::unique_ptr<WindowMaker> make_base_windows(BaseWindows windows, Interval span) {
  return std::make_unique<Grid>(windows, span);
}

std::unique_ptr<WindowMaker> make_contig_windows(Interval span, bool as_one_genome) {
  return std::make_unique<WholeContigs>(span, as_one_genome);
}

}  // namespace windrow
