// Runs the parts of a study as commands that share one pass, and then has its report written.

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "api/study.hpp"
#include "cli/command.hpp"
#include "cli/option_groups.hpp"
#include "cli/progress.hpp"
#include "cli/shard_options.hpp"
#include "cli/study_folder.hpp"
#include "cli/study_part_commands.hpp"
#include "cli/study_shards.hpp"
#include "cli/values.hpp"
#include "core/suggest.hpp"
#include "core/usage.hpp"
#include "windrow/tracks.hpp"

namespace windrow::cli {
namespace {

class StudyCommand final : public Command {
 public:
  StudyCommand() {
    const std::unique_ptr<Command> scan = make_scan_command();
    for (Option option : scan->options.all()) {
      if (!is_shared_by_parts(option.name)) continue;
      if (option.name == "region") add_own_options();
      option.excludes.clear();
      option.set = recorder(option.name);
      options.begin_group(option.heading == "Windows" ? "Region" : option.heading);
      options.add(std::move(option));
    }
    add_options_of_shards();
  }

  [[nodiscard]] Help help() const override {
    return {
        .name = "study",
        .summary = "All that the data allow, in one pass, with a report",
        .details =
            "The parts are scan, samples, kinship, pca, roh, diversity, sfs, ld_decay, fstats,\n"
            "introgression, demography, sweep, ihs and garud.\n\n"
            "Example:\n"
            "  windrow study chr*.vcf.gz --pops populations.tsv --genes genes.gff -o results\n"};
  }

  void run() override {
    const bool lists_shards =
        shard_options_.shard_bp && shard_options_.number == 0 && shards_path_.empty();
    require_usage(lists_shards || (!output_.empty() && output_ != "-"),
                  "a study needs a folder for its results, such as --output results.");
    if (given_.contains("outgroup") && !given_.contains("ancestral"))
      given_["ancestral"] = {{"pop:" + given_["outgroup"].values.front()}, "--outgroup"};
    commands_ = std::make_unique<PartCommands>(given_, parts_path_);
    check_all_options();
    if (!results_.genes.empty()) check_genes();
    if (lists_shards) job_options.output = output_;
    Job job(job_options);
    job.watch(watched_);
    watched_.on_notice = [this, say = watched_.on_notice](std::string_view text) {
      if (!said_.emplace(text).second) return;
      const std::size_t job_number = pass().finishing().value_or(0);
      results_.notices.push_back(
          job_number == 0 ? std::string(text) : fmt::format("{}: {}", started_[job_number], text));
      say(results_.notices.back());
    };
    if (shard_options_.shard_bp) shards_ = std::make_unique<StudyShards>(*commands_, watched_);
    if (lists_shards) return list_shards(job);
    if (shard_options_.number > 0) return run_shard(job);
    run_study(job);
  }

 private:
  void list_shards(Job& job) const {
    shards_->list([&job](std::string_view text) { job.write(text); });
    job.finish();
    job.report(fmt::format(
        "Shards:   {}; run each with --shard N -o shards/N, and then give --merge shards\n",
        shards_->outline().shards));
  }

  void run_shard(const Job& job) {
    const JobOutline& outline = shards_->outline();
    plan_parts(outline.populations, outline.samples_in_input);
    StudyFolder folder(output_, job_options.files_read);
    shards_->run(shard_options_.number, parts_, folder);
    folder.commit();
    job.report(fmt::format("Shard:    {} of {}\nTime:     {}\n", shard_options_.number,
                           outline.shards, format_duration(job.seconds())));
  }

  void run_study(const Job& job) {
    if (shards_) shards_->require_all(shards_path_);
    StudyFolder folder(output_, job_options.files_read);
    for (const char* name : {"report.html", "candidates.tsv", "options.toml"})
      folder.check_free(name);
    pass().continue_with([&] { start_next(folder); });
    const StudyPart scan = scan_of_study(given_);
    run_part(scan, folder);
    // The report takes the first notice on a subject, and the scan's are the most general.
    for (const auto& [part, notice] : notices_of_merges_) {
      if (said_.insert(notice).second) watched_.on_notice(fmt::format("{}: {}", part, notice));
    }
    if (shards_) {
      for (const std::string& notice :
           shards_->notices_in(shards_path_, std::vector(said_.begin(), said_.end())))
        watched_.on_notice(notice);
    }

    record_options(scan);
    for (const StudyPart& part : parts_) {
      if (part.obstacle.empty()) {
        record_options(part);
      } else {
        results_.left_out.emplace_back(part.name, part.obstacle);
      }
    }
    if (const std::string reason = obstacle_to_p_values(given_);
        !reason.empty() && results_.setting("scan", "null").empty())
      results_.left_out.emplace_back("p-values", reason);

    results_.version = WINDROW_VERSION;
    results_.inputs = given_["inputs"].values;
    const auto add_file = [&folder](const std::string& name, std::string_view content) {
      OutputFile& file = folder.add(name);
      file.write(content);
      file.seal();
      return file.present_path();
    };
    add_file("options.toml", results_.options);
    const std::size_t candidates = report::write_report(results_, add_file, watched_.threads);
    if (const std::vector<std::string> stale = folder.commit(); !stale.empty())
      watched_.on_notice(fmt::format(
          "These files are from an earlier study, and not from this one: {}.", list_some(stale)));
    summarise(job, candidates);
  }

  void record_options(const StudyPart& part) {
    results_.options += commands_->recorded_options(part);
    for (const auto& [name, value] : commands_->values_of(part))
      results_.settings[{part.name, name}] = value;
  }

  std::function<void(const std::string&)> recorder(const std::string& name) {
    return [this, name](const std::string& value) {
      given_[name].values.push_back(value);
      given_[name].origin = "--" + name;
    };
  }

  void add_own_options() {
    const auto add_recorded = [this](const char* name, const char* placeholder, const char* help,
                                     Option::Kind kind = Option::Kind::value) {
      options.add({.name = name,
                   .kind = kind,
                   .placeholder = placeholder,
                   .help = help,
                   .set = recorder(name)});
    };
    options.begin_group("The study");
    options.add({.name = "output",
                 .letter = 'o',
                 .placeholder = "FOLDER",
                 .help = "For the tables, the figures and report.html",
                 .set = [this](const std::string& path) { output_ = path; }});
    options.add_path("genes", "Name the genes in each candidate, from GFF3, GTF or BED",
                     results_.genes);
    add_recorded("outgroup", "NAME",
                 "This population gives the ancestral alleles, and tests of gene flow");
    options.add({.name = "window",
                 .placeholder = "SIZE",
                 .help = "Bases in a window (default 10kb)",
                 .set = [record = recorder("window")](Text size) {
                   parse_bases(size);
                   record(size);
                 }});
    options.add({.name = "map",
                 .kind = Option::Kind::list,
                 .placeholder = "[CHR=]FILE",
                 .help = "Genetic maps, for iHS and the p-values",
                 .set = recorder("map"),
                 .excludes = {{"recombination"}}});
    add_recorded("assume-phased", "", "Read 0/1 as 0|1 in the haplotype scans", Option::Kind::flag);
    add_recorded("recombination", "RATE",
                 "Without a map: for each base and generation, for the p-values");
    add_recorded("mutation-rate", "MU",
                 "For each base and generation, for past sizes and the p-values");
    options.add({.name = "skip",
                 .kind = Option::Kind::list,
                 .placeholder = "A,B",
                 .help = "Parts to leave out: any of those below but scan",
                 .set = [this](const std::string& name) {
                   std::vector<std::string> names;
                   for (const StudyPart& part : later_parts_of_study({given_}))
                     names.push_back(part.name);
                   skipped_.push_back(parse_choice(name, names));
                 }});
    options.add_path("part-options",
                     "A TOML file with options for any part, under [pca], [haplo.ihs] and so on",
                     parts_path_);
    add_quiet_option(options, job_options);
  }

  void add_options_of_shards() {
    OptionSet usual;
    add_shard_options(usual, shard_options_);
    options.begin_group("Shards, for a cluster");
    for (Option option : usual.all()) {
      if (option.name == "shard")
        option.help = "Run that shard, and write its parts to the folder of -o";
      option.set = [set = option.set, record = recorder(option.name)](const std::string& value) {
        set(value);
        record(value);
      };
      options.add(std::move(option));
    }
    options.add({.name = "merge",
                 .placeholder = "FOLDER",
                 .help = "Finish the study from the shards in FOLDER/1, FOLDER/2 and so on",
                 .set = [this](const std::string& path) { shards_path_ = path; },
                 .excludes = {{"shard"}},
                 .needs = "split"});
  }

  /// Finds a wrong option before any work is done, and learns which files the study reads.
  void check_all_options() {
    std::vector<StudyPart> parts = later_parts_of_study({given_});
    std::erase_if(parts, [this](const StudyPart& part) { return is_skipped(part); });
    parts.push_back(scan_of_study(given_));
    std::vector<std::string>& read = job_options.files_read;
    if (!parts_path_.empty()) read.push_back(parts_path_);
    const std::size_t read_once = read.size();
    for (const StudyPart& part : parts) {
      const std::unique_ptr<Command> command = commands_->make(part);
      read.insert(read.end(), command->job_options.files_read.begin(),
                  command->job_options.files_read.end());
    }
    if (!results_.genes.empty()) read.push_back(results_.genes);
    for (const std::string& path : std::span(read).subspan(read_once)) {
      std::error_code ignored;
      if ((path != "-" && !std::filesystem::is_fifo(path, ignored)) ||
          std::ranges::count(given_["inputs"].values, path) > 0)
        continue;
      throw UsageError(fmt::format(
          "each part of a study reads '{}' anew, so it cannot be a pipe. Write it to a file.",
          path));
    }
  }

  [[nodiscard]] bool is_skipped(const StudyPart& part) const {
    return std::ranges::count(skipped_, part.name) > 0;
  }

  /// Finds a fault in the genes before the pass, and not after it.
  void check_genes() {
    TrackWriter writer({.candidates = {.write = [](std::string_view) {}, .genes = results_.genes}});
    writer.expect_inputs(given_["inputs"].values);
  }

  /// Runs a part, and from within it the later ones.
  void run_part(const StudyPart& part, StudyFolder& folder) {
    const std::unique_ptr<Command> command = commands_->make(part);
    OutputFile& file = folder.add(part.name + ".tsv");
    PartClient client(file, watched_);
    command->job_options.client = &client;
    command->job_options.files_read = job_options.files_read;
    command->join(pass());
    started_.push_back(part.name);
    command->run();
    keep_table(part, file);
    if (part.name == "scan") results_.summary = client.summary;
    for (const Fact& fact : client.facts) {
      if (part.name == "scan" && fact.path.front() == "callable")
        results_.denominator = std::get<std::string>(fact.value);
    }
  }

  /// Makes a part's table from the shards, and says whether that could be done.
  bool merge_part(const StudyPart& part, StudyFolder& folder) {
    OutputFile& file = folder.add(part.name + ".tsv");
    const auto notices = shards_->merge(part, shards_path_, file);
    if (notices) {
      for (const std::string& notice : *notices) notices_of_merges_.emplace_back(part.name, notice);
      keep_table(part, file);
    } else {
      folder.discard(part.name + ".tsv");
    }
    return notices.has_value();
  }

  void keep_table(const StudyPart& part, OutputFile& file) {
    file.seal();
    results_.tables[part.name] = file.present_path();
  }

  /// Starts the next part that can be done, if there is one.
  void start_next(StudyFolder& folder) {
    if (parts_.empty()) plan_parts(pass().populations(), pass().samples_in_input());
    while (next_part_ < parts_.size()) {
      StudyPart& part = parts_[next_part_++];
      if (!part.obstacle.empty() || (shards_ && merge_part(part, folder))) continue;
      try {
        run_part(part, folder);
      } catch (const Error& error) {
        if (!pass().is_complete()) throw;
        folder.discard(part.name + ".tsv");
        part.obstacle = error.what();
      }
    }
  }

  void plan_parts(const std::vector<std::string>& populations, std::size_t samples) {
    results_.populations = populations;
    if (given_.contains("outgroup")) results_.outgroup = given_["outgroup"].values.front();
    parts_ = later_parts_of_study({given_, populations, samples});
    for (StudyPart& part : parts_) {
      if (is_skipped(part)) {
        part.obstacle = "It is among --skip.";
      } else if (part.obstacle.empty() && !part.needs.empty() &&
                 !commands_->values_of(part).contains(part.needs)) {
        part.obstacle = fmt::format("It needs --{}.", part.needs);
      }
    }
  }

  void summarise(const Job& job, std::size_t candidates) const {
    Facts facts{{{"candidates"}, std::uint64_t{candidates}}};
    std::string text;
    for (const auto& [part, reason] : results_.left_out) {
      facts.push_back({{"left_out", part}, reason});
      text += fmt::format("Left out: {}: {}\n", part, reason);
    }
    job.record(std::move(facts));
    job.report(fmt::format("{}Report:   {}, with {}\nTime:     {}\n", text,
                           (std::filesystem::path(output_) / "report.html").string(),
                           format_count(candidates, "candidate region"),
                           format_duration(job.seconds())));
  }

  Settings given_;
  std::string output_;
  std::string parts_path_;
  std::vector<std::string> skipped_;
  ShardOptions shard_options_;
  std::string shards_path_;
  std::unique_ptr<PartCommands> commands_;
  RunOptions watched_;                   ///< It has the sinks for notices and progress.
  std::unique_ptr<StudyShards> shards_;  ///< It is null without --split.
  std::vector<std::pair<std::string, std::string>> notices_of_merges_;  ///< With their parts.
  std::set<std::string, std::less<>> said_;  ///< The notices so far, without their parts' names.
  std::vector<std::string> started_;         ///< The parts in the pass, in the order of its jobs.
  std::vector<StudyPart> parts_;
  std::size_t next_part_ = 0;
  report::StudyResults results_;
};

}  // namespace

std::unique_ptr<Command> make_study_command() {
  return std::make_unique<StudyCommand>();
}

}  // namespace windrow::cli
