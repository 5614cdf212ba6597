// f2, f3 and f4. Each is a product of two differences of frequencies, less a correction for each
// population that is in both. Where every population has two copies, all rows follow from the sums
// of the products of pairs. Only the other sites are summed row by row.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <set>

#include "analyses/introgression/frequencies.hpp"
#include "analyses/introgression/introgression.hpp"
#include "analyses/introgression/trios.hpp"
#include "core/usage.hpp"
#include "engine/counts/count_analysis.hpp"
#include "engine/jackknife.hpp"
#include "io/table_output.hpp"

namespace windrow::gene_flow {
namespace {

/// The a, b, c and d of (a - b)(c - d). So f2 is {a, b, a, b}, and f3 is {a, b, a, c}.
using Quartet = std::array<std::uint32_t, 4>;

struct FstatSums {
  std::uint64_t complete_sites = 0;
  /// For those sites, a row of products for each population, and then a row with each h.
  ExactSums products;
  /// For the other sites, each row's terms and then each row's sites.
  ExactSums incomplete;

  void add(FstatSums more) {
    complete_sites += more.complete_sites;
    products.add(std::move(more.products));
    incomplete.add(std::move(more.incomplete));
  }
  [[nodiscard]] std::size_t bytes() const { return products.bytes() + incomplete.bytes(); }
  static void fields(auto& self, auto& visit) {
    visit(self.complete_sites, self.products, self.incomplete);
  }
};

struct FstatState {
  std::uint32_t order = 0;
  std::vector<std::string> names;  ///< The populations that some row has, in sorted order.
  std::vector<Quartet> rows;
  SiteAccount account;
  Blocks<FstatSums> blocks;

  void append(FstatState later) {
    blocks.append(std::move(later.blocks), account.contigs.size());
    account.append(later.account);
  }
  [[nodiscard]] bool is_sound() const {
    const auto has_places = [this](const Quartet& row) {
      return *std::max_element(row.begin(), row.end()) < names.size();
    };
    return order >= 2 && order <= 4 && std::all_of(rows.begin(), rows.end(), has_places) &&
           blocks.is_sound(account.contigs.size());
  }
  static void fields(auto& self, auto& visit) {
    visit(self.order, self.names, self.rows, self.account, self.blocks);
  }

  /// Returns a row's terms and its sites in some sums.
  [[nodiscard]] std::pair<Sum, double> sums_of(const FstatSums& sums, std::size_t row) const {
    const std::size_t count = names.size();
    const auto product = [&](std::size_t i, std::size_t j) {
      return sums.products[i * count + j] - (i == j ? sums.products[count * count + i] : 0);
    };
    const auto [a, b, c, d] = rows[row];
    return {
        product(a, c) - product(a, d) - product(b, c) + product(b, d) + sums.incomplete[row],
        static_cast<double>(sums.complete_sites) + from_units(sums.incomplete[rows.size() + row])};
  }
};

std::vector<Quartet> every_row(unsigned order, std::uint32_t count) {
  if (count < order)
    throw Error(
        fmt::format("f{0} needs {0} populations, and there are only {1}. Check --pops and --only.",
                    order, count));
  const double pairs = count * (count - 1.0) / 2;
  const double total = order == 2   ? pairs
                       : order == 3 ? pairs * (count - 2)
                                    : pairs * (count - 2) * (count - 3) / 4;
  if (total > limits::kPopulationSets) {
    throw Error(
        fmt::format("{} populations make {:.0f} rows of f{}, above the limit of {}. Choose some "
                    "with --only, or name those of one row.",
                    count, total, order, limits::kPopulationSets));
  }
  std::vector<Quartet> rows;
  for (std::uint32_t a = 0; a < count; ++a) {
    for (std::uint32_t b = order == 3 ? 0 : a + 1; b < count; ++b) {
      if (order == 2) rows.push_back({a, b, a, b});
      for (std::uint32_t c = b + 1; order > 2 && c < count; ++c) {
        if (order == 3 && a != b && a != c) rows.push_back({a, b, a, c});
        for (std::uint32_t d = c + 1; order == 4 && d < count; ++d)
          rows.insert(rows.end(), {{a, b, c, d}, {a, c, b, d}, {a, d, b, c}});
      }
    }
  }
  return rows;
}

/// Sums the sites of one batch.
class FstatSummer {
 public:
  FstatSummer(const std::vector<Quartet>& rows, const std::vector<std::uint32_t>& places)
      : rows_(rows),
        places_(places),
        site_(places.size()),
        h_(site_.p),
        has_two_(site_.p),
        products_(places.size() + 1, places.size()),
        incomplete_(1, 2 * rows.size()) {}

  void add(std::span<const AlleleCounts> counts, unsigned bases) {
    const std::size_t count = places_.size();
    site_.read(counts, places_, rarer_base(bases, counts[places_[0]]));
    bool is_complete = true;
    for (std::size_t i = 0; i < count; ++i) {
      const auto n = static_cast<double>(counts[places_[i]].n());
      is_complete &= n >= 2;
      has_two_[i] = n >= 2 ? 1 : 0;
      h_[i] = n >= 2 && site_.p[i] > 0 ? site_.p[i] * site_.q[i] / (n - 1) : 0;
    }
    if (!is_complete) return add_by_rows();
    ++complete_sites_;
    terms_.assign(1, {count, 0, 1});
    for (const std::uint32_t i : site_.carriers) terms_.push_back({i, site_.p[i], 0});
    products_.add(terms_, site_.p, h_);
  }

  FstatSums take() {
    return {std::exchange(complete_sites_, 0), products_.take(), incomplete_.take()};
  }

 private:
  void add_by_rows() {
    by_row_.resize(2 * rows_.size());
    const double* const p = site_.p.data();
    const double* const called = site_.called.data();
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto [a, b, c, d] = rows_[row];
      const double used = (a == c ? has_two_[a] : called[a] * called[c]) *
                          (b == d ? has_two_[b] : called[b] * called[d]);
      by_row_[row] =
          used * ((p[a] - p[b]) * (p[c] - p[d]) - (a == c ? h_[a] : 0) - (b == d ? h_[b] : 0));
      by_row_[rows_.size() + row] = used;
    }
    incomplete_.add_row(by_row_);
  }

  const std::vector<Quartet>& rows_;
  const std::vector<std::uint32_t>& places_;
  Frequencies site_;
  std::vector<double> h_;
  std::vector<double> has_two_;  ///< 1 or 0.
  std::vector<RowTerm> terms_;
  std::vector<double> by_row_;
  std::uint64_t complete_sites_ = 0;
  MatrixSummer products_;
  MatrixSummer incomplete_;
};

void write_fstats(FstatState state, TableSink& sink, ThreadPool& pool, const Notices& notices,
                  CountSummary& summary) {
  state.account.require_some("Check the populations and the filters.");
  const auto blocks =
      std::exchange(state.blocks, Blocks<FstatSums>()).finish(state.account.contigs);
  summary.rows = state.rows.size();
  report_blocks(blocks.sums.size(), blocks.block_bp, summary, notices);

  std::vector<TableField> fields;
  for (std::uint32_t i = 0; i < state.order; ++i)
    fields.push_back(text_field(std::string(1, "abcd"[i])));
  fields.insert(fields.end(), {integer_field("sites"), real_field("estimate"), real_field("se"),
                               real_field("z")});
  std::atomic<std::size_t> empty_rows = 0;
  const auto add_row = [&](std::size_t row, TableBuilder& rows) {
    std::vector<Ratio> ratios;
    Sum terms = 0;
    double sites = 0;
    for (const FstatSums& block : blocks.sums) {
      const auto [own_terms, own_sites] = state.sums_of(block, row);
      ratios.push_back({from_units(own_terms), own_sites});
      terms += own_terms;
      sites += own_sites;
    }
    if (sites == 0) ++empty_rows;
    const Quartet& names = state.rows[row];
    rows.text(state.names[names[0]]).text(state.names[names[1]]);
    for (std::size_t i = 6 - state.order; i < 4; ++i) rows.text(state.names[names.at(i)]);
    const double estimate = from_units(terms) / sites;
    const double error = jackknife_error(ratios);
    rows.integer(static_cast<std::int64_t>(sites))
        .real(estimate)
        .real(error)
        .real(estimate / error)
        .end_row();
  };
  TableOutput table(sink, make_schema(std::move(fields)), pool);
  table.add_rows(state.rows.size(), add_row);
  table.finish();
  if (empty_rows > 0)
    notices.say(
        fmt::format("{} rows are NA, since no site has enough calls in all their populations.",
                    empty_rows.load()));
}

class Fstats final : public CountAnalysis {
 public:
  Fstats(Run& run, const FstatsRequest& request, TableSink& sink)
      : CountAnalysis(run, request.source),
        sink_(sink),
        state_{request.order, populations(), {}, {}, Blocks<FstatSums>(request.block_bp)} {
    const std::string option = fmt::format("--f{}", request.order);
    std::set<std::string> named;
    for (const auto& row : request.rows) named.insert(row.begin(), row.end());
    if (!named.empty()) state_.names.assign(named.begin(), named.end());
    for (const std::string& name : state_.names)
      places_.push_back(place_among(populations(), name, option, request.source));
    for (const auto& row : request.rows) {
      const auto place = [&](std::size_t i) {
        return place_among(state_.names, row[i], option, request.source);
      };
      state_.rows.push_back(
          {place(0), place(1), place(request.order == 4 ? 2 : 0), place(request.order - 1)});
    }
    if (named.empty())
      state_.rows = every_row(request.order, static_cast<std::uint32_t>(places_.size()));
    start_cells(state_.blocks);
  }

  [[nodiscard]] const CountSummary& summary() const { return summary_; }

  void finish() override {
    state_.account = end_reading(summary_);
    write_fstats(std::move(state_), sink_, pool(), notices(), summary_);
  }

  ShardFindings save(shards::PartWriter& part) override {
    return save_state("fstats", state_, part);
  }

 private:
  [[nodiscard]] Counted count(const SiteBatch& batch, Drops& drops) const override {
    FstatSummer summer(state_.rows, places_);
    BiallelicCounts counts = counts_of(batch);
    const auto add = [&](const Site& site, const ContigRun&) {
      check_for_stop();
      const unsigned bases = site.seen & seen::kBases;
      if (has_two_bases(bases, site, drops)) summer.add(counts.at(site), bases);
    };
    auto cells = sum_cells(batch, cell_bp(), add, [&] { return summer.take(); });
    const std::size_t bytes = bytes_of(cells);
    return {[self = self_, counted = std::move(cells)](const SiteBatch&) mutable {
              self->add_cells(counted, self->state_.blocks);
            },
            bytes};
  }

  Fstats* const self_ = this;
  TableSink& sink_;
  std::vector<std::uint32_t> places_;  ///< Those of the state's populations among the run's.
  FstatState state_;
  CountSummary summary_;
};

}  // namespace
}  // namespace windrow::gene_flow

namespace windrow {

void check_request(const FstatsRequest& request) {
  check_count_source(request.source, request.block_bp);
  require_usage(!request.source.populations.empty(),
                "fstats needs a table of populations. Give it with --pops.");
  require_usage(request.order >= 2 && request.order <= 4,
                "fstats needs one of --f2, --f3 and --f4.");
  require_usage(request.rows.size() <= limits::kPopulationSets,
                "there are more rows than the limit of 200,000.");
  for (const auto& row : request.rows) {
    if (row.size() == request.order && std::set(row.begin(), row.end()).size() == row.size())
      continue;
    throw UsageError(fmt::format("--f{0} {1} must name {0} different populations.", request.order,
                                 fmt::join(row, ",")));
  }
}

Summarised<CountSummary> make_analysis(Run& run, const FstatsRequest& request, TableSink& table) {
  return Summarised<CountSummary>(std::make_unique<gene_flow::Fstats>(run, request, table));
}

shards::Job job_for(const FstatsRequest& request) {
  return checked_job_of_sums(request);
}

void merge_fstats(const std::vector<shards::Part>& parts, TableSink& table, ThreadPool& pool,
                  const Notices& notices, CountSummary& summary) {
  gene_flow::write_fstats(merged_state<gene_flow::FstatState>(parts, summary), table, pool, notices,
                          summary);
}

}  // namespace windrow
