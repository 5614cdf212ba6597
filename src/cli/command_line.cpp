#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/values.hpp"
#include "core/suggest.hpp"
#include "windrow/error.hpp"

namespace windrow::cli {
namespace {

constexpr std::size_t kHelpColumn = 28;

std::string spelling(const Option& option) {
  return option.kind == Option::Kind::arguments ? option.placeholder : "--" + option.name;
}

/// Lists an option by its placeholder alone, and the same way in every version of CLI11.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    const std::string names = make_option_name(option, is_positional);
    const std::string left = fmt::format("  {} {}", names, option->get_option_text());
    return fmt::format("{:{}} {}\n", left, kHelpColumn - 1, option->get_description());
  }

  std::string make_footer(const CLI::App* app) const override {
    return app->get_footer().empty() ? "" : "\n" + app->get_footer();
  }
};

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string names = option.letter == 0
                                ? spelling(option)
                                : fmt::format("-{},{}", option.letter, spelling(option));
  CLI::Option* declared = nullptr;
  if (option.kind == Option::Kind::flag) {
    declared = app.add_flag(names)->description(option.help);
  } else if (option.kind == Option::Kind::arguments) {
    declared = app.add_option(names)->description(option.help)->expected(-1)->allow_extra_args();
  } else {
    declared = app.add_option(names)->description(option.help)->option_text(option.placeholder);
  }
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->group(option.heading);
}

Setting read_setting(const Option& option, const std::vector<std::string>& given) {
  Setting setting{.values = {}, .origin = spelling(option)};
  switch (option.kind) {
    case Option::Kind::flag:
      if (given.back() != "true" && given.back() != "false") {
        throw UsageError(fmt::format("{} takes no value but =true or =false.", setting.origin));
      }
      setting.values = {given.back()};
      break;
    case Option::Kind::value:
      if (given.size() > 1) throw UsageError(setting.origin + " is given more than once.");
      setting.values = given;
      break;
    case Option::Kind::list:
      for (const std::string& list : given) {
        for (std::string& value : split_list(list)) setting.values.push_back(std::move(value));
      }
      break;
    case Option::Kind::arguments:
      setting.values = given;
      break;
  }
  return setting;
}

void refuse_extras(const CLI::App& app) {
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!extra.starts_with('-')) throw UsageError(fmt::format("Unexpected argument '{}'.", extra));
    std::vector<std::string> known;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string name = extra.substr(0, extra.find('='));
    throw UsageError(fmt::format("Unknown option '{}'. {}", name, suggest_name(name, known)));
  }
}

}  // namespace

CommandLine parse_command_line(const Command& command, const std::vector<std::string>& arguments) {
  const Command::Help help = command.help();
  CLI::App app(help.summary, "windrow " + help.name);
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(help.details);
  app.allow_extras();
  app.set_help_flag("-h,--help", "Print this help");

  CommandLine line;
  std::string config_path;
  const CLI::Option* config =
      app.add_option("--config", config_path, "Take options from a TOML file; those here win")
          ->option_text("FILE");
  app.add_flag("--print-config", line.print_config,
               "Print a TOML file that repeats this run, and do not run");
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  for (const Option& option : command.options.all()) {
    declared.emplace_back(&option, declare(app, option));
  }

  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    line.reply = app.help();
    return line;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  refuse_extras(app);
  if (config->count() > 0) line.config_path = config_path;
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() > 0) line.settings[option->name] = read_setting(*option, parsed->results());
  }
  return line;
}

std::string program_help(const Commands& commands) {
  std::string text =
      "Population-genetics statistics in windows along a genome\n"
      "Usage: windrow COMMAND [OPTIONS]\n"
      "       windrow --config job.toml [OPTIONS]\n"
      "       windrow --help | --version\n\n"
      "Commands:\n";
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    text += fmt::format("  {:10} {}\n", help.name, help.summary);
  }
  return text +
         "\n'windrow COMMAND --help' lists the options of a command.\n\n"
         "Example:\n  windrow scan cohort.vcf.gz --pops samples.tsv --window 10kb -o scan.tsv\n";
}

}  // namespace windrow::cli
