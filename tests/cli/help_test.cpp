#include <algorithm>

#include "cli/shell.hpp"

namespace windrow::test {
namespace {

using testing::HasSubstr;

/// The indented lines under the first heading that starts with `heading`, without the indent.
Strings lines_under(const std::string& help, const std::string& heading) {
  Strings found;
  bool inside = false;
  for (const std::string& line : split(help, "\n")) {
    if (inside && !line.starts_with("  ")) break;
    if (inside) found.push_back(line.substr(2));
    inside = inside || line.starts_with(heading);
  }
  return found;
}

/// What stands before the wide gap in a line of a list.
std::string first_column(const std::string& line) {
  return line.substr(0, line.find("  "));
}

class HelpText : public ShellTest {
 protected:
  Strings commands(const std::string& family = "") {
    Strings names = lines_under(output_of("windrow " + family + " --help"), "Commands:");
    std::transform(names.begin(), names.end(), names.begin(), first_column);
    EXPECT_THAT(names, testing::Not(testing::IsEmpty()));
    return names;
  }

  /// Runs the examples of a help text with --print-config, which checks options and reads no file.
  /// Returns the configurations.
  std::string parse_examples(const std::string& help) {
    const std::string script =
        ": >parsed; : >refused\n"
        "windrow() { command windrow \"$@\" --print-config >>parsed 2>>refused; }\n" +
        join(lines_under(help, "Example"), "\n") + "\n";
    EXPECT_EQ(run(script + "true").status, 0) << script;
    EXPECT_EQ(read_file(folder.path("refused")), "") << script;
    return read_file(folder.path("parsed"));
  }
};

TEST_F(HelpText, EveryCommandEndsWithAnExampleThatParses) {
  EXPECT_THAT(parse_examples(output_of("windrow --help")), HasSubstr("[scan]"));
  for (const std::string& name : commands()) {
    SCOPED_TRACE(name);
    const std::string help = output_of("windrow " + name + " --help");
    const Strings examples = lines_under(help, "Example");
    ASSERT_FALSE(examples.empty()) << "Its details need 'Example:' and an indented command.";
    EXPECT_TRUE(help.ends_with(examples.back() + "\n"));
    EXPECT_THAT(parse_examples(help), HasSubstr("[" + replace_all(name, " ", ".") + "]"));
  }
}

TEST_F(HelpText, AFamilyListsItsMembersWithTheirExamples) {
  EXPECT_THAT(commands("haplo"), testing::Each(testing::StartsWith("haplo ")));
  for (const std::string& name : commands()) {
    const Strings words = split(name, " ");
    if (words.size() == 1) continue;
    EXPECT_THAT(commands(words.front()), testing::Contains(name));
    EXPECT_THAT(output_of("windrow " + words.front() + " -h"), HasSubstr("windrow " + name + " "));
  }
}

TEST_F(HelpText, TheManualPageHasEveryCommandWithItsOptionsAndExamples) {
  std::string page = output_of("windrow --man");
  for (const auto& [escape, letter] : {std::pair{R"(\-)", "-"},
                                       {R"(\(aq)", "'"},
                                       {R"(\(dq)", "\""},
                                       {R"(\(ha)", "^"},
                                       {R"(\e)", "\\"}}) {
    page = replace_all(page, escape, letter);
  }
  for (const std::string& name : commands()) {
    const std::size_t begin = page.find("\n.SH windrow " + name + "\n");
    ASSERT_NE(begin, std::string::npos) << name;
    const std::string section = page.substr(begin, page.find("\n.SH", begin + 1) - begin);
    const std::string help = output_of("windrow " + name + " --help");
    for (const std::string& line : lines_of(help.substr(0, help.find("\nEvery command:")))) {
      if (!line.starts_with("  -")) continue;
      EXPECT_THAT(section, HasSubstr("\n.B " + split(line, " ")[2]));
    }
    EXPECT_THAT(section, HasSubstr(join(lines_under(help, "Example"), "\n  ")));
  }
}

}  // namespace
}  // namespace windrow::test
