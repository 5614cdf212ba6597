// The page of a study, with its figures.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/suggest.hpp"
#include "core/text.hpp"
#include "exec/thread_pool.hpp"
#include "io/coordinates.hpp"
#include "io/schema.hpp"
#include "io/table_file.hpp"
#include "io/text_table_sink.hpp"
#include "tools/plot/lettering.hpp"
#include "tools/report/attention.hpp"
#include "tools/report/methods.hpp"
#include "tools/report/ranking.hpp"
#include "tools/report/study_results.hpp"
#include "windrow/plot.hpp"

namespace windrow::report {
namespace {

using plotting::xml_text;
using Names = std::vector<std::string>;

constexpr std::string_view kReportStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; margin: 0; }
main { max-width: 56rem; margin: auto; padding: 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
nav a { margin-right: 1em; }
.concern { border-left: 4px solid #d55e00; background: #fff6ee; padding: .4rem .8rem; }
figure { margin: 1.5rem 0; break-inside: avoid; }
svg { width: 100%; height: auto; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; }
th, td { text-align: left; padding: .2rem .5rem; border-bottom: 1px solid #ddd; }
th, td:not(:last-child) { overflow-wrap: normal; }
pre { background: #f4f4f4; padding: .6rem; white-space: pre-wrap; font-size: .85rem; }
)";

class Report {
 public:
  Report(const StudyResults& results, const AddFile& add_file, unsigned threads)
      : results_(results), add_file_(add_file), pool_(threads) {}

  std::size_t write() {
    add_opening();
    add_concerns();
    add_figures();
    Names notices;
    const std::vector<CandidateRegion> candidates =
        rank_candidates(results_, pool_,
                        Notices([&notices](std::string_view text) { notices.emplace_back(text); }));
    add_file_("candidates.tsv", to_text(table_of(candidates, !results_.genes.empty())));
    add_candidates(candidates, notices);
    begin_section("notes", "What was left out, and other notes");
    page_ += "<ul>\n";
    for (const auto& [part, reason] : results_.left_out)
      page_ += fmt::format("<li><b>Left out: {}:</b> {}</li>\n", xml_text(part), xml_text(reason));
    for (const std::string& notice : results_.notices) add_element("li", notice);
    page_ += "</ul>\n";
    add_element("p",
                "If a note names an option that windrow study lacks, give it to that part in the "
                "file of --part-options, or run the part's own command.");
    add_lines(results_.summary);
    begin_section("methods", "Methods");
    add_element("p", methods_of(results_));
    add_lines(results_.options);
    place_figures();
    add_file_("report.html", page_ + "</main>\n</body>\n</html>\n");
    return candidates.size();
  }

 private:
  struct Figure {
    std::size_t place;  ///< In the page without figures.
    std::string table;
    std::string name;
    std::string caption;
    std::string svg{};
    std::string failure{};  ///< Why it is not drawn.
  };

  void add_element(std::string_view tag, std::string_view text) {
    page_ += fmt::format("<{0}>{1}</{0}>\n", tag, xml_text(text));
  }

  void add_lines(std::string_view text) {
    page_ += "<pre>";
    while (!text.empty()) (page_ += xml_text(text::take_until(text, '\n'))) += '\n';
    page_ += "</pre>\n";
  }

  void begin_section(std::string_view id, std::string_view title) {
    page_ += fmt::format("<h2 id=\"{}\">{}</h2>\n", id, title);
  }

  void add_opening() {
    page_ = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Windrow study</title>
<style>{}</style>
</head>
<body>
<main>
<h1>Windrow study</h1>
)",
                        kReportStyle);
    const Names& populations = results_.populations;
    add_element("p", fmt::format("Of {}{}.", list_some(results_.inputs),
                                 populations.front().empty()
                                     ? ", with all samples as one population"
                                     : ", in the populations " +
                                           fmt::to_string(fmt::join(populations, ", "))));
    page_ +=
        R"(<nav><a href="#attention">What needs attention</a> <a href="#figures">Figures</a> )"
        R"(<a href="#candidates">Candidates</a> <a href="#notes">Notes</a> <a href="#methods">Methods</a></nav>)";
  }

  void add_concerns() {
    begin_section("attention", "What needs attention");
    const std::vector<Concern> concerns = find_concerns(results_);
    if (concerns.empty()) add_element("p", "None of the checks found anything.");
    for (const Concern& one : concerns)
      page_ += fmt::format("<p class=\"concern\"><b>{}.</b> {}</p>\n", xml_text(one.heading),
                           xml_text(one.text));
  }

  /// Draws a part's table, if there is one.
  void add_figure(const std::string& part, const std::string& name, std::string_view caption,
                  PlotRequest request = {}) {
    if (!results_.has(part)) return;
    request.table = results_.tables.at(part);
    draw(std::move(request), part + ".tsv", name, caption);
  }

  /// Has a worker draw a figure for this place on the page. `table` is the name of the request's
  /// table in the folder. It may have nothing to draw, which the page then says.
  void draw(PlotRequest request, const std::string& table, const std::string& name,
            std::string_view caption) {
    request.width_mm = 230;
    drawing_.push([wanted = std::move(request),
                   figure = Figure{page_.size(), table, name, std::string(caption)}]() mutable {
      try {
        plot(wanted, [&figure](std::string_view text) { figure.svg += text; });
      } catch (const Error& error) {
        figure.failure = error.what();
        if (figure.failure.starts_with(wanted.table))
          figure.failure.replace(0, wanted.table.size(), figure.table);
      }
      return std::move(figure);
    });
  }

  /// Waits for the figures, and puts them on the page and in their files.
  void place_figures() {
    const std::string text = std::exchange(page_, {});
    std::size_t done = 0;
    while (!drawing_.empty()) {
      const Figure figure = drawing_.pop();
      page_.append(text, done, figure.place - done);
      done = figure.place;
      if (!figure.failure.empty()) {
        add_element("p", fmt::format("{} It is not drawn: {}", figure.caption, figure.failure));
        continue;
      }
      const std::string file = fmt::format("figures/{}.svg", figure.name);
      add_file_(file, figure.svg);
      page_ += fmt::format(
          "<figure>\n<figcaption>{} <a href=\"{}\">Table</a> <a href=\"{}\">Figure</a>"
          "</figcaption>\n{}</figure>\n",
          xml_text(figure.caption), figure.table, file, figure.svg);
    }
    page_.append(text, done);
  }

  /// Returns those of the usual statistics that the scan has.
  [[nodiscard]] Names drawn_statistics() const {
    TableFile table(results_.tables.at("scan"));
    Names found;
    for (const char* statistic : {"pi", "tajima_d", "pbs", "fst", "fst_wc"}) {
      const auto is_its = [statistic](const std::string& column) {
        return statistic_of(column) == statistic;
      };
      if (std::ranges::any_of(table.columns(), is_its)) found.emplace_back(statistic);
    }
    if (std::ranges::count(found, "fst") > 0) std::erase(found, "fst_wc");
    return found;
  }

  /// The outgroup has few samples and lies far from all others, so it would set the scale.
  [[nodiscard]] PlotRequest without_outgroup(PlotRequest request) const {
    if (!results_.outgroup.empty()) request.only = results_.ingroup();
    return request;
  }

  [[nodiscard]] PlotRequest along_genome(Names statistics = {}) const {
    PlotRequest request = without_outgroup({});
    request.statistics = std::move(statistics);
    request.draws_sparse = false;
    request.genes = results_.genes;
    return request;
  }

  void add_figures() {
    const auto of_kind = [](PlotRequest::Kind kind) {
      PlotRequest request;
      request.kind = kind;
      return request;
    };
    begin_section("figures", "Figures");
    add_element("h3", "Samples and structure");
    add_figure("samples", "samples",
               "Failed samples lie to the right, and contaminated ones high.");
    const Names doubts = results_.notices_with("can pass for relatives");
    add_figure("kinship", "kinship",
               "The kinship of pairs of samples." + (doubts.empty() ? "" : ' ' + doubts.front()));
    add_figure("pca", "pca", "Principal components.");
    add_figure("roh", "roh", "Runs of homozygosity, of up to 60 samples that have the most.");
    add_element("h3", "Diversity and history");
    PlotRequest estimates;
    estimates.statistics = {"pi", "tajima_d"};
    if (results_.populations.size() > 1) estimates.statistics.emplace_back("fst");
    if (!results_.notices_with("are diluted").empty()) std::erase(estimates.statistics, "pi");
    add_figure("diversity", "diversity",
               "Estimates for the whole input. Lines are 95% intervals from a block jackknife.",
               estimates);
    const bool is_folded = !results_.setting("sfs", "fold").empty();
    add_figure("sfs", "sfs", "Site frequency spectra, beside those of a constant size.",
               without_outgroup(
                   of_kind(is_folded ? PlotRequest::Kind::folded : PlotRequest::Kind::spectrum)));
    add_figure("demography", "demography", "Sizes fitted to the spectra.");
    add_figure("ld_decay", "ld_decay", "The decay of linkage disequilibrium with distance.");
    add_figure("fstats", "fstats", "An f3 below 0 shows that the first population is admixed.");
    add_figure("introgression", "introgression", "Patterson's D for each trio.");
    add_element("h3", "Along the genome");
    add_figure(
        "scan", "scan",
        "Diversity, Tajima's D and differentiation in windows. Those with few calls are blank.",
        along_genome(drawn_statistics()));
    if (!results_.setting("scan", "null").empty()) {
      PlotRequest quantiles = without_outgroup(of_kind(PlotRequest::Kind::qq));
      quantiles.statistics = {"tajima_d"};
      add_figure("scan", "qq", "The p-values, against those of a null that fits.", quantiles);
    }
    add_figure("sweep", "sweep", "The likelihood of a completed sweep.", along_genome());
    add_figure("ihs", "ihs",
               "The share of SNPs with an extreme iHS, which marks sweeps in progress.",
               along_genome({"share"}));
    add_figure("garud", "garud", "Garud's H12, which hard and soft sweeps raise.",
               along_genome({"h12"}));
  }

  void add_candidates(const std::vector<CandidateRegion>& candidates, const Names& notices) {
    begin_section("candidates", "Candidate regions");
    for (const std::string& notice : notices) add_element("p", notice);
    if (candidates.empty())
      return add_element("p", "There is no region on which two statistics agree.");
    add_element("p", fmt::format("These are the first {} of the {} in candidates.tsv, ranked by "
                                 "how many statistics agree. Every genome has "
                                 "such outliers, and the statistics are not independent, so a high "
                                 "rank is no proof of selection.",
                                 std::min(candidates.size(), kMostListed), candidates.size()));
    page_ +=
        "<table>\n<tr><th>Rank<th>Region<th>Population<th>Score<th>Statistics that "
        "agree";
    page_ += results_.genes.empty() ? "<th>\n" : "<th>Genes\n";
    const auto spaced = [](const std::string& names) {
      std::string spread;
      for (const char letter : names) (spread += letter) += letter == ',' ? " " : "";
      return spread;
    };
    for (std::size_t i = 0; i < std::min(candidates.size(), kMostListed); ++i) {
      const CandidateRegion& one = candidates[i];
      page_ += fmt::format("<tr><td>{}<td>{}<td>{}<td>{:.1f}<td>{}<td>{}\n", i + 1,
                           xml_text(span_name(one.contig, one.span)), xml_text(one.population),
                           one.score, fmt::join(one.agreeing, ", "), xml_text(spaced(one.genes)));
    }
    page_ += "</table>\n";
    if (results_.has("ihs"))
      add_element("p",
                  "In the close-ups, “Share extreme” is the share of SNPs with an extreme iHS.");
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const CandidateRegion& one = candidates[i];
      if (!one.close_up) break;
      const std::string name = fmt::format("candidate{}", i + 1);
      const std::string table = fmt::format("figures/{}.tsv", name);
      PlotRequest request;
      request.table = add_file_(table, to_text(*one.close_up));
      request.kind = PlotRequest::Kind::tracks;
      request.highlight = fmt::format("{}:{}-{}", one.contig, one.span.first, one.span.last);
      request.panels = PlotRequest::Panels::shared;
      request.track_height_mm = 20;
      request.top = 0;
      const bool has_genes = !one.genes.empty() && one.genes != "." && one.genes != "NA";
      draw(
          request, table, name,
          fmt::format("Candidate {} is shaded: {}{}{}{}{}.", i + 1, span_name(one.contig, one.span),
                      one.population.empty() ? "" : " in ", one.population,
                      has_genes ? ", at " : "", has_genes ? spaced(one.genes) : ""));
    }
  }

  const StudyResults& results_;
  const AddFile& add_file_;
  std::string page_;
  ThreadPool pool_;
  OrderedTasks<Figure> drawing_{pool_, ThreadPool::Priority::normal};
};

}  // namespace

std::size_t write_report(const StudyResults& results, const AddFile& add_file, unsigned threads) {
  return Report(results, add_file, threads).write();
}

}  // namespace windrow::report
