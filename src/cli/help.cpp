#include "cli/help.hpp"

#include <fmt/core.h>

namespace windrow::cli {
namespace {

std::string help_line(std::string_view usage, std::string_view meaning) {
  return fmt::format("  {:24} {}\n", usage, meaning);
}

}  // namespace

std::string program_help(const Commands& commands) {
  std::string text =
      "Population-genetics statistics in windows along a genome\n\n"
      "Usage: windrow COMMAND [OPTIONS]\n"
      "       windrow --config job.toml [OPTIONS]\n"
      "       windrow --help | --version\n\n"
      "Commands:\n";
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    text += fmt::format("  {:12} {}\n", help.name, help.summary);
  }
  return text +
         "\n'windrow COMMAND --help' lists the options of a command.\n\n"
         "Example:\n  windrow scan cohort.vcf.gz --pops samples.tsv --window 10kb -o scan.tsv\n";
}

std::string command_help(const Command& command) {
  std::string arguments;
  std::string list;
  std::string_view heading;
  for (const Option& option : command.options.all()) {
    if (option.heading != heading) list += fmt::format("\n{}:\n", option.heading);
    heading = option.heading;
    if (option.kind == Option::Kind::arguments) {
      arguments = fmt::format(" {}{}", option.placeholder, option.repeats ? "..." : "");
      list += help_line(option.placeholder, option.help);
    } else {
      list += help_line(option.spellings() + " " + option.placeholder, option.help);
    }
  }
  list += "\nEvery command:\n";
  list += help_line("--config FILE", "Take options from a TOML file; those given here win");
  list += help_line("--print-config", "Print a TOML file that repeats this run, and do not run");
  list += help_line("-h, --help", "Print this help");

  const Command::Help help = command.help();
  return fmt::format("{}\n\nUsage: windrow {}{} [OPTIONS]\n{}\n{}", help.summary, help.name,
                     arguments, list, help.details);
}

}  // namespace windrow::cli
