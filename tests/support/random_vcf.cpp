#include "random_vcf.hpp"

#include <algorithm>

namespace windrow::test {
namespace {

using std::to_string;

class Generator {
 public:
  Generator(const VcfShape& shape, Random& random) : shape_(shape), random_(random) {}

  Vcf run() {
    if (shape_.layout == Layout::overlapping_blocks) vcf_.version = "4.5";
    for (int i = 1; i <= shape_.samples; ++i) vcf_.samples.push_back("s" + to_string(i));
    for (int i = 1; i <= shape_.contigs; ++i) {
      contig_ = "chr" + to_string(i);
      vcf_.contigs.push_back(contig_ +
                             (shape_.contig_lengths ? ":" + to_string(shape_.contig_bp) : ""));
      position_ = random_.between(1, shape_.contig_bp / 4 + 1);
      while (position_ <= shape_.contig_bp) position_ += add_position();
    }
    return vcf_;
  }

 private:
  /// Adds the records that start at `position_`, and returns the distance to the next.
  int add_position() {
    bases_ = {"A", "C", "G", "T"};
    random_.shuffle(bases_);
    if (random_.chance(shape_.skipped_records)) add_skipped();
    if (shape_.layout == Layout::snps) {
      add_snp();
      return random_.between(1, 2 * shape_.mean_gap_bp);
    }
    int length = 1;
    if (random_.chance(0.4)) {
      add_snp();
    } else if (shape_.layout == Layout::all_sites || position_ == shape_.contig_bp) {
      add_record(bases_[0], ".", 0, "PASS", ".");
    } else {
      length = std::min(random_.between(2, 25), shape_.contig_bp - position_ + 1);
      add_block(length);
    }
    if (random_.chance(shape_.skipped_records)) add_skipped();
    if (shape_.layout == Layout::overlapping_blocks) length = random_.between(1, length);
    return length + (random_.chance(0.05) ? random_.between(1, 30) : 0);
  }

  void add_snp() {
    const std::string passed = random_.pick({"PASS", "PASS", "."});
    if (random_.chance(shape_.split_sites)) {
      const std::size_t records = 2 + random_.below(2);
      for (std::size_t i = 1; i <= records; ++i)
        add_record(bases_[0], bases_[i], 1, passed, info());
      return;
    }
    Strings alts = {bases_[1]};
    for (const std::string& extra : {bases_[2], std::string("*"), bases_[0] + "TT", bases_[3]}) {
      if (random_.chance(shape_.extra_alleles)) alts.push_back(extra);
    }
    random_.shuffle(alts);
    if (shape_.layout == Layout::blocks) alts.emplace_back("<NON_REF>");
    add_record(bases_[0], join(alts, ","), static_cast<int>(alts.size()), passed, info());
  }

  void add_block(int length) {
    const char* alt = random_.pick({"<NON_REF>", "<*>", "."});
    add_record(bases_[0], alt, 0, "PASS", "END=" + to_string(position_ + length - 1));
    Strings& row = vcf_.rows.back();
    if (shape_.layout != Layout::overlapping_blocks || random_.chance(0.5)) return;
    row[kFormat] = "GT:LEN";
    for (std::size_t i = kCalls; i < row.size(); ++i) {
      row[i] = split(row[i], ":")[0] + ":" +
               to_string(i == kCalls ? length : random_.between(2, length));
    }
  }

  void add_skipped() {
    const std::string& ref = bases_[0];
    switch (random_.between(0, 5)) {
      case 0:
        return add_record(ref + "CA", ref, 1, "PASS", ".");
      case 1:
        return add_record(ref, ref + "G", 1, "PASS", ".");
      case 2:
        return add_record(ref, "<DEL>", 1, "PASS", "END=" + to_string(position_ + 9));
      case 3:
        return add_record(ref, "*", 1, "PASS", ".");
      case 4:
        return add_record(ref, bases_[1], 1, "low", info());
      default:
        add_record(ref, bases_[1], 1, "PASS", ".");
        vcf_.rows.back()[kFormat] = "DP";
        std::fill(vcf_.rows.back().begin() + kCalls, vcf_.rows.back().end(), "7");
    }
  }

  std::string info() {
    const std::string& base = bases_[random_.pick<std::size_t>({0, 0, 0, 1, 2})];
    const std::string lower(1, static_cast<char>(base[0] - 'A' + 'a'));
    return random_.pick<std::string>({"AA=" + base, "AA=" + base, "AA=" + lower + "|||",
                                      "EAA=" + bases_[1] + ";AA=" + base + ";NOTE=AA", "AA=.",
                                      "AA=" + base + base, "."});
  }

  void add_record(const std::string& ref, const std::string& alt, int alts,
                  const std::string& filter, const std::string& info) {
    const std::string format =
        random_.chance(shape_.rich_format)
            ? random_.pick({"GT:DP", "GT:AD:DP:GQ", "GT:GQ:PGT:DP", "GT:DP:RGQ", "GT:DP:GQ:MIN_DP"})
            : "GT";
    Strings row = {contig_, to_string(position_), ".", ref, alt, "50", filter, info, format};
    const Strings keys = split(format, ":");
    const double frequency =
        random_.chance(0.03) ? 1 : shape_.alt_frequency / random_.between(1, 6);
    const bool mostly_missing = shape_.missing_calls > 0 && random_.chance(0.08);
    const char separator = random_.pick({'/', '|'});
    for (int i = 0; i < shape_.samples; ++i) {
      const bool missing = random_.chance(mostly_missing ? 0.9 : shape_.missing_calls);
      row.push_back(genotype(alts, frequency, separator, missing));
      row.back() += other_values(keys);
    }
    vcf_.rows.push_back(std::move(row));
  }

  std::string genotype(int alts, double frequency, char separator, bool missing) {
    const int ploidy = shape_.ploidy > 0 ? shape_.ploidy : random_.pick({1, 2, 2, 2, 3, 4, 5});
    std::string call;
    for (int copy = 0; copy < ploidy; ++copy) {
      if (copy > 0) call += separator;
      if (missing || random_.chance(shape_.half_calls)) {
        call += '.';
      } else {
        call += to_string(alts > 0 && random_.chance(frequency) ? random_.between(1, alts) : 0);
      }
    }
    return call;
  }

  std::string other_values(const Strings& keys) {
    std::string values;
    for (std::size_t i = 1; i < keys.size() && !random_.chance(0.03); ++i) {
      if (random_.chance(0.05)) {
        values += ":.";
      } else if (keys[i] == "PGT") {
        values += ":1|1";
      } else {
        values += ":" + to_string(random_.between(0, 30)) + (keys[i] == "AD" ? ",1" : "");
      }
    }
    return values;
  }

  const VcfShape& shape_;
  Random& random_;
  Vcf vcf_;
  std::string contig_;
  int position_ = 0;
  Strings bases_;  ///< REF, then the others.
};

}  // namespace

Vcf random_vcf(const VcfShape& shape, Random& random) {
  return Generator(shape, random).run();
}

}  // namespace windrow::test
