// One data set, written in the many ways that are valid and damaged in the ways that files are.

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "scan/fixture.hpp"
#include "support/compression.hpp"
#include "support/hts.hpp"
#include "support/random_vcf.hpp"

namespace windrow::test {
namespace {

using namespace std::string_view_literals;

struct File {
  std::string name;
  std::string bytes;
};

struct Damage {
  std::string name;
  std::string bytes;
  std::size_t line = 0;  ///< 0 if the message need not give a particular one.
  std::string cause;     ///< As `mentions` takes it, in lower case.
};

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string unused_base(const Strings& row) {
  const std::string_view bases = "ACGT";
  return {bases[bases.find_first_not_of(row[kRef] + row[kAlt])]};
}

std::string flipped(std::string bytes, std::size_t at) {
  bytes.at(at) ^= 1;
  return bytes;
}

std::string without_end(const std::string& bytes, std::size_t count) {
  return bytes.substr(0, bytes.size() - count);
}

class Spelling : public ScanTest {
 protected:
  Spelling() {
    Random random(7);
    clean = random_vcf({.missing_calls = 0.02}, random);
    for (Strings& row : clean.rows) row[kInfo] = "AA=" + row[random.chance(0.8) ? kRef : kAlt];
    text = clean.text();
    set_populations("NNNNNNSSSSSS");
    request.statistics = {"all"};
    request.windows = BaseWindows{300};
  }

  [[nodiscard]] Vcf edited(const std::function<void(Vcf&)>& edit) const {
    Vcf vcf = clean;
    edit(vcf);
    return vcf;
  }

  [[nodiscard]] std::string with_rows(const std::function<void(Strings&)>& edit) const {
    return edited([&](Vcf& vcf) { std::for_each(vcf.rows.begin(), vcf.rows.end(), edit); }).text();
  }

  [[nodiscard]] std::string with_calls(const std::function<std::string(const std::string&)>& edit,
                                       const char* format = "GT") const {
    return with_rows([&](Strings& row) {
      row[kFormat] = format;
      std::transform(row.begin() + kCalls, row.end(), row.begin() + kCalls, edit);
    });
  }

  /// Follows every fifth record with another at its position, REF being extended by `deleted`.
  [[nodiscard]] std::string with_neighbours(const char* deleted, const char* alt,
                                            const char* info) const {
    Vcf vcf = clean;
    for (std::size_t i = 0; i < vcf.rows.size(); i += 6) {
      Strings row = vcf.rows[i];
      row[kAlt] = *alt == '\0' ? row[kRef] : alt;
      row[kRef] += deleted;
      row[kInfo] = info;
      std::fill(row.begin() + kCalls, row.end(), "0|1");
      vcf.rows.insert(vcf.rows.begin() + static_cast<std::ptrdiff_t>(i) + 1, row);
    }
    return vcf.text();
  }

  [[nodiscard]] std::string with_long_line() const {
    return edited([](Vcf& vcf) {
             vcf.rows[50][kInfo].insert(0, "NOTE=" + std::string(200'000, 'x') + ";");
           })
        .text();
  }

  [[nodiscard]] std::string first_rows(std::size_t count) const {
    return edited([&](Vcf& vcf) { vcf.rows.resize(count); }).text();
  }

  void expect_as_clean(const std::vector<File>& files) {
    const ScanOutcome expected = run(text);
    ASSERT_EQ(expected.error, "");
    for (const File& file : files) {
      request.inputs = {dir.write(file.name, file.bytes)};
      for (const std::size_t chunk_bytes : {0, 333}) {
        request.run.chunk_bytes = chunk_bytes;
        const ScanOutcome outcome = run();
        EXPECT_EQ(outcome.error, "");
        EXPECT_TRUE(outcome.text == expected.text) << file.name << " in chunks of " << chunk_bytes;
      }
    }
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

  Vcf clean;
  std::string text;
};

TEST_P(Spelling, LineEndings) {
  const std::string records = text.substr(clean.header().size());
  expect_as_clean({
      {"crlf.vcf", replace_all(text, "\n", "\r\n")},
      {"crlf_tiny_blocks.vcf.gz", bgzf(replace_all(text, "\n", "\r\n"), {41})},
      {"no_final_newline.vcf", without_end(text, 1)},
      {"no_final_newline.vcf.gz", bgzf(without_end(text, 1))},
      {"blank_last_lines.vcf", text + "\n\n"},
      {"blank_lines.vcf", clean.header() + replace_all(records, "\n", "\n\n")},
      {"trailing_tabs.vcf", clean.header() + replace_all(records, "\n", "\t\n")},
      {"byte_order_mark.vcf", "\xef\xbb\xbf" + text},
  });
}

TEST_P(Spelling, Containers) {
  const std::string front = text.substr(0, text.size() / 2);
  const std::string back = text.substr(front.size());
  const std::string_view subfield = "XY\3\0abc"sv;
  expect_as_clean({
      {"gzip.vcf.gz", gzip(text)},
      {"two_members.vcf.gz", gzip(front) + gzip(back)},
      {"bgzf.vcf.gz", bgzf(text)},
      {"tiny_blocks.vcf.gz", bgzf(text, {37})},
      {"empty_blocks.vcf.gz", bgzf_block("") + bgzf(front) + bgzf_block("") + bgzf(back)},
      {"stored.vcf.gz", bgzf(text, {4'096, 0})},
      {"fixed_codes.vcf.gz", bgzf(text, {4'096, 6, Z_FIXED})},
      {"no_matches.vcf.gz", bgzf(text, {4'096, 6, Z_HUFFMAN_ONLY})},
      {"subfield_before.vcf.gz", bgzf(text, {.block_bytes = 4'096, .extra_before = subfield})},
      {"subfield_after.vcf.gz", bgzf(text, {.block_bytes = 4'096, .extra_after = subfield})},
      {"full_blocks.vcf.gz", bgzf(with_long_line(), {65'536})},
      {"compressed.bcf", bgzf(to_bcf(text))},
      {"uncompressed.bcf", to_bcf(text)},
      {"bgzf_named_plain.vcf", bgzf(text)},
      {"plain_named_gzip.vcf.gz", text},
  });
}

TEST_P(Spelling, Calls) {
  std::size_t turn = 0;
  const auto separated = [](const std::string& call, char separator) {
    return std::string{call[0], separator, call[2]};
  };
  const Strings tails = {"", ":9", ":9:."};
  expect_as_clean({
      {"unphased.vcf", with_calls([](const std::string& call) {
         return std::string{std::min(call[0], call[2]), '/', std::max(call[0], call[2])};
       })},
      {"mixed_phasing.vcf",
       with_calls([&](const std::string& call) { return separated(call, "/||"[++turn % 3]); })},
      {"one_dot.vcf",
       with_calls([](const std::string& call) { return call[0] == '.' ? "." : call; })},
      {"leading_phase.vcf",
       replace_all(with_calls([](const std::string& call) { return call[1] + call; }), "v4.2",
                   "v4.4")},
      {"more_keys.vcf",
       with_calls(
           [&](const std::string& call) { return fmt::format("{}:{}:1|0", call, ++turn % 200); },
           "GT:DP:PGT")},
      {"dropped_keys.vcf",
       with_calls([&](const std::string& call) { return call + tails[++turn % 3]; }, "GT:DP:PGT")},
      {"second_alt.vcf", with_rows([](Strings& row) {
         row[kAlt] = unused_base(row) + "," + row[kAlt];
         for (std::size_t i = kCalls; i < row.size(); ++i) row[i] = replace_all(row[i], "1", "2");
       })},
  });
}

TEST_P(Spelling, FixedColumns) {
  expect_as_clean({
      {"lower_case.vcf", with_rows([](Strings& row) {
         for (const auto column : {kRef, kAlt}) row[column] = lower_case(row[column]);
       })},
      {"aa_with_bars.vcf", with_rows([](Strings& row) {
         row[kInfo] = "AA=" + lower_case(row[kInfo].substr(3)) + "|||";
       })},
      {"aa_after_similar_key.vcf",
       with_rows([](Strings& row) { row[kInfo] = "EAA=" + unused_base(row) + ";" + row[kInfo]; })},
      {"long_info.vcf", with_long_line()},
      {"unused_alt.vcf", with_rows([](Strings& row) { row[kAlt] += "," + unused_base(row); })},
      {"untested.vcf", with_rows([](Strings& row) { row[kFilter] = "."; })},
      {"indels.vcf", with_neighbours("T", "", ".")},
      {"symbolic.vcf", with_neighbours("", "<DEL>", "END=1999")},
      {"star.vcf", with_neighbours("", "*", ".")},
  });
}

TEST_P(Spelling, Headers) {
  request.windows = BaseWindows{500};  // It divides the contigs' length, so nothing is clipped.
  expect_as_clean({
      {"version_40.vcf", replace_all(text, "v4.2", "v4.0")},
      {"version_43.vcf", replace_all(text, "v4.2", "v4.3")},
      {"no_contig_lines.vcf", edited([](Vcf& vcf) { vcf.contigs.clear(); }).text()},
      {"unlisted_samples.vcf", edited([](Vcf& vcf) {
                                 vcf.samples.insert(vcf.samples.begin(), {"Lac Léman 3", "試料_4"});
                                 for (Strings& row : vcf.rows)
                                   row.insert(row.begin() + kCalls, {"1|1", "0|1"});
                               }).text()},
  });
  request.windows = BaseWindows{300};
  expect_as_clean(
      {{"quoted_length.vcf",
        replace_all(text, "<ID=chr1,length=2000>", "<note=\"a,length=5\",length=2000,ID=chr1>")}});
}

TEST_P(Spelling, AnIndexChangesNothing) {
  const std::string expected = run(text).digest();
  for (const IndexKind kind : {IndexKind::tbi, IndexKind::csi}) {
    request.inputs = {dir.write(kind == IndexKind::tbi ? "t.vcf.gz" : "c.vcf.gz", bgzf(text))};
    write_index(request.inputs[0], kind);
    EXPECT_EQ(run().digest(), expected);
  }
}

TEST_P(Spelling, DamagedContainersAreRefused) {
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

TEST_P(Spelling, DamagedRecordsAreRefused) {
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

TEST_P(Spelling, DamagedHeadersAreRefused) {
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

WINDROW_SCAN_SUITE(Spelling);

}  // namespace
}  // namespace windrow::test
