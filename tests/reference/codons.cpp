#include "reference/codons.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

namespace windrow::reference {
namespace {

/// For each position of a codon, the called letters of all the sequences.
using CodonLetters = std::array<std::string, 3>;

CodonLetters letters_at(const std::vector<std::string>& sequences, std::size_t start) {
  CodonLetters letters;
  for (const std::string& sequence : sequences) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (sequence[start + i] != 'N') letters[i] += sequence[start + i];
    }
  }
  return letters;
}

long times_in(const std::string& letters, char letter) {
  return std::count(letters.begin(), letters.end(), letter);
}

std::set<std::string> every_codon_of(const CodonLetters& letters) {
  std::set<std::string> codons;
  for (const char a : std::set(letters[0].begin(), letters[0].end())) {
    for (const char b : std::set(letters[1].begin(), letters[1].end())) {
      for (const char c : std::set(letters[2].begin(), letters[2].end())) codons.insert({a, b, c});
    }
  }
  return codons;
}

void add_polymorphisms(const CodonLetters& in, const CodonLetters& out, const MkRequest& request,
                       MkCounts& counts) {
  std::string commonest = "AAA";
  for (std::size_t i = 0; i < 3; ++i) {
    for (const char base : {'C', 'G', 'T'}) {
      const long lead = times_in(in[i], base) - times_in(in[i], commonest[i]);
      if (lead > 0 || (lead == 0 && times_in(out[i], base) > times_in(out[i], commonest[i]))) {
        commonest[i] = base;
      }
    }
  }
  for (std::size_t i = 0; i < 3; ++i) {
    std::set<char> bases{commonest[i]};
    std::set<char> amino_acids{translate(commonest, request.code)};
    for (const char base : in[i]) {
      if (double(times_in(in[i], base)) / double(in[i].size()) < request.min_frequency) continue;
      std::string codon = commonest;
      codon[i] = base;
      bases.insert(base);
      amino_acids.insert(translate(codon, request.code));
    }
    counts.pn += amino_acids.size() - 1;
    counts.ps += bases.size() - amino_acids.size();
  }
}

void add_differences(const CodonLetters& in, const CodonLetters& out, int code, MkCounts& counts) {
  // Steps, stops on the way, nonsynonymous steps. The nearest codons differ at the fixed positions.
  std::tuple<std::size_t, int, unsigned> best{4, 0, 0};
  for (const std::string& from : every_codon_of(in)) {
    for (const std::string& to : every_codon_of(out)) {
      std::vector<std::size_t> order;
      for (std::size_t i = 0; i < 3; ++i) {
        if (from[i] != to[i]) order.push_back(i);
      }
      if (order.size() > std::get<0>(best)) continue;
      do {
        std::string codon = from;
        int stops = 0;
        unsigned nonsynonymous = 0;
        for (const std::size_t i : order) {
          const char before = translate(codon, code);
          codon[i] = to[i];
          if (translate(codon, code) != before) ++nonsynonymous;
          if (translate(codon, code) == '*' && codon != to) ++stops;
        }
        best = std::min(best, {order.size(), stops, nonsynonymous});
      } while (std::next_permutation(order.begin(), order.end()));
    }
  }
  counts.dn += std::get<2>(best);
  counts.ds += std::get<0>(best) - std::get<2>(best);
}

long double ways_to_choose(std::uint64_t from, std::uint64_t chosen) {
  long double ways = chosen > from ? 0 : 1;
  for (std::uint64_t i = 0; i < chosen && i < from; ++i) ways = ways * (from - i) / (i + 1);
  return ways;
}

}  // namespace

char translate(const std::string& codon, int code) {
  static const std::map<int, std::string> tables{
      {1, "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"},
      {2, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSS**VVVVAAAADDEEGGGG"},
      {5, "FFLLSSSSYY**CCWWLLLLPPPPHHQQRRRRIIMMTTTTNNKKSSSSVVVVAAAADDEEGGGG"}};
  const std::string_view order = "TCAG";
  return tables.at(code).at(16 * order.find(codon[0]) + 4 * order.find(codon[1]) +
                            order.find(codon[2]));
}

std::string reverse_complement(const std::string& bases) {
  const std::string_view letters = "ACGTN-";
  std::string result(bases.rbegin(), bases.rend());
  for (char& base : result) base = "TGCAN-"[letters.find(base)];
  return result;
}

CodonTally count_codons(const std::vector<std::string>& ingroup,
                        const std::vector<std::string>& outgroup, const MkRequest& request) {
  CodonTally tally;
  for (std::size_t start = 0; start < ingroup[0].size(); start += 3) {
    const CodonLetters in = letters_at(ingroup, start);
    const CodonLetters out = letters_at(outgroup, start);
    bool called = true;
    for (std::size_t i = 0; i < 3; ++i) {
      called &= in[i].size() >= request.min_called && !out[i].empty();
    }
    if (!called) continue;
    ++tally.codons;
    add_polymorphisms(in, out, request, tally.counts);
    add_differences(in, out, request.code, tally.counts);
  }
  return tally;
}

double fisher_p(const MkCounts& counts) {
  const std::uint64_t fixed = counts.dn + counts.ds;
  const auto ways = [&](std::uint64_t dn) {
    return ways_to_choose(counts.dn + counts.pn, dn) *
           ways_to_choose(counts.ds + counts.ps, fixed - dn);
  };
  long double extreme = 0;
  for (std::uint64_t dn = 0; dn <= fixed; ++dn) {
    if (ways(dn) <= ways(counts.dn) * (1 + 1e-12L)) extreme += ways(dn);
  }
  return static_cast<double>(extreme / ways_to_choose(fixed + counts.pn + counts.ps, fixed));
}

}  // namespace windrow::reference
