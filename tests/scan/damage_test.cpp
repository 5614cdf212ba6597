// One data set, damaged in the ways that files are.

#include <functional>

#include "scan/clean_file.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"

namespace windrow::test {
namespace {

struct Damage {
  std::string name;
  std::string bytes;
  std::size_t line = 0;  ///< 0 if the message need not give a particular one.
  std::string cause;     ///< As `mentions` takes it, in lower case.
};

std::string flipped(std::string bytes, std::size_t at) {
  bytes.at(at) ^= 1;
  return bytes;
}

class Damaged : public CleanFileTest {
 protected:
  [[nodiscard]] std::string first_rows(std::size_t count) const {
    return edited([&](Vcf& vcf) { vcf.rows.resize(count); }).text();
  }

  void expect_refused(const Damage& damage) {
    SCOPED_TRACE(damage.name);
    const std::string path = dir.write("input", damage.bytes);
    request.inputs = {path};
    request.run = {};
    const ScanOutcome outcome = run_on(Backend::cpu, request);
    EXPECT_FALSE(outcome.usage_error);
    EXPECT_TRUE(mentions(outcome.error,
                         {damage.line > 0 ? fmt::format("{}:{}: ", path, damage.line) : path}));
    EXPECT_TRUE(mentions(lower_case(outcome.error), {damage.cause}));
    for (const std::size_t chunk_bytes : {0, 23, 1'500}) {
      request.run.chunk_bytes = chunk_bytes;
      request.run.threads = 3;
      EXPECT_EQ(run().error, outcome.error) << "in chunks of " << chunk_bytes;
    }
  }
};

TEST_P(Damaged, ContainersAreRefused) {
  const std::string front = bgzf_block(first_rows(100));
  const std::string back = bgzf_block(text.substr(first_rows(100).size()));
  const std::string marker = bgzf_block("");
  const std::string stored = bgzf(text, {4'096, 0});
  const std::string bcf = bgzf(to_bcf(text), {2'000});
  const std::string cut = "truncat|cut |ends ";
  const std::string corrupt = "crc|checksum|corrupt|damaged";
  const std::size_t line = clean.line_of(100);
  for (const Damage& damage : std::vector<Damage>{
           {"cut in a block", front + without_end(back, back.size() / 2), line, cut},
           {"cut in a block's header", front + back.substr(0, 7), line, cut},
           {"cut between blocks", front, 0, cut + "|end-of-file"},
           {"cut gzip", without_end(gzip(text), 600), 0, cut},
           {"cut BCF", without_end(bcf, bcf.size() / 4), 0, cut + "|end-of-file"},
           {"cut raw BCF", without_end(to_bcf(text), 9), 0, cut},
           {"flipped code", front + flipped(back, back.size() / 2) + marker, line, corrupt},
           {"flipped size", front + flipped(back, back.size() - 4) + marker, line, corrupt},
           {"flipped magic", front + flipped(back, 0) + marker, line, corrupt + "|block"},
           {"flipped call", flipped(stored, stored.find("\t0|0", 9'000) + 1), 0, "crc|checksum"},
           {"flipped gzip checksum", flipped(gzip(text), gzip(text).size() - 6), 0, corrupt},
           {"flipped BCF", flipped(bcf, bcf.size() - 100), 0, corrupt},
       }) {
    expect_refused(damage);
  }
}

TEST_P(Damaged, RecordsAreRefused) {
  constexpr std::size_t kRow = 40;
  const std::size_t line = clean.line_of(kRow);
  const auto with_row = [&](const std::function<void(Strings&)>& edit) {
    // The later fault must never be the one that is reported.
    return edited([&](Vcf& vcf) {
             edit(vcf.rows[kRow]);
             vcf.rows.back().resize(kInfo);
           })
        .text();
  };
  const auto with_cell = [&](std::size_t column, const std::string& cell) {
    return with_row([&](Strings& row) { row[column] = cell; });
  };
  const std::string order = "sort|order";
  const std::string columns = "column";
  const std::string call = "genotype|gt|call";
  const std::vector<Damage> damages = {
      {"cut in a line", without_end(first_rows(kRow + 1), 22), line, columns + "|truncat|cut "},
      {"cut in the last call", without_end(first_rows(kRow + 1), 3), line, "truncat|cut "},
      {"too few columns", with_row([](Strings& row) { row.pop_back(); }), line, columns},
      {"too many columns", with_row([](Strings& row) { row.emplace_back("1|1"); }), line, columns},
      {"no calls", with_row([](Strings& row) { row.resize(kAlt); }), line, columns},
      {"short indel", with_row([](Strings& row) {
         row[kRef] += "T";
         row.pop_back();
       }),
       line, columns},
      {"two calls as one", with_row([](Strings& row) {
         row.pop_back();
         row.back() += "|0|0";
       }),
       line, columns},
      {"unsorted", with_cell(kPos, "1"), line, order},
      {"unsorted indel", with_row([](Strings& row) {
         row[kRef] += "T";
         row[kPos] = "1";
       }),
       line, order},
      {"contig in two runs", with_cell(kChrom, "chr9"), line + 1, "chr1"},
      {"POS in words", with_cell(kPos, "abc"), line, "pos"},
      {"POS with an exponent", with_cell(kPos, "1.2e3"), line, "pos"},
      {"negative POS", with_cell(kPos, "-5"), line, "pos"},
      {"POS beyond 64 bits", with_cell(kPos, "18446744073709553616"), line, "pos"},
      {"allele beyond ALT", with_cell(kCalls + 3, "0|2"), line, "allele"},
      {"letters as GT", with_cell(kCalls + 3, "A|T"), line, call},
      {"unfinished GT", with_cell(kCalls + 3, "0|"), line, call},
      {"unknown separator", with_cell(kCalls + 3, "0-1"), line, call},
      {"two REF bases", with_row([&](Strings& row) {
         row = clean.rows[kRow - 1];
         row[kRef] = unused_base(row);
       }),
       line, "ref"},
  };
  for (Damage damage : damages) {
    expect_refused(damage);
    damage.bytes = bgzf(damage.bytes, {700});
    expect_refused(damage);
  }
}

TEST_P(Damaged, HeadersAreRefused) {
  const std::string header = clean.header();
  const std::string meta = header.substr(0, header.find("#CHROM"));
  for (const Damage& damage : std::vector<Damage>{
           {"a sample twice", replace_all(text, "\ts12\n", "\ts1\n"), clean.line_of(0) - 1, "s1"},
           {"no header line", meta + text.substr(header.size()), 0, "#chrom"},
           {"cut in the header", meta, 0, "#chrom"},
           {"empty", "", 0, "empty"},
           {"web page", "<!DOCTYPE html>\n<html><title>Gone</title></html>\n", 0, "html|web page"},
       }) {
    expect_refused(damage);
  }
}

WINDROW_SCAN_SUITE(Damaged);

}  // namespace
}  // namespace windrow::test
