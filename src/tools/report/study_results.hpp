#pragma once

// What the parts of a study have found, from which its candidates and its report are made.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace windrow::report {

struct StudyResults {
  std::string version;
  std::vector<std::string> inputs;
  std::vector<std::string> populations;  ///< There is one, named "", without a table of them.
  std::string outgroup;
  std::string genes;  ///< The path of their file, or empty.
  /// Where each table can be read, by the name of its part. A part that was left out has none.
  std::map<std::string, std::string> tables;
  std::vector<std::pair<std::string, std::string>> left_out;  ///< Each part, with the reason.
  std::vector<std::string> notices;  ///< One may start with its part, as in "kinship: ".
  std::string options;               ///< Those of every part, as TOML.
  std::string summary;               ///< That of the scan, as it is printed.
  /// The same options by part and name, each with its first value. A flag that is off has none.
  std::map<std::pair<std::string, std::string>, std::string> settings;
  std::string denominator;  ///< That of the scan: "all", "listed" or "mask".

  [[nodiscard]] bool has(const std::string& part) const { return tables.contains(part); }

  /// Returns the value of a part's option, or an empty string.
  [[nodiscard]] std::string setting(const std::string& part, const std::string& name) const {
    const auto found = settings.find({part, name});
    return found == settings.end() ? "" : found->second;
  }

  /// Returns the populations without the outgroup.
  [[nodiscard]] std::vector<std::string> ingroup() const {
    std::vector<std::string> names = populations;
    if (!outgroup.empty()) std::erase(names, outgroup);
    return names;
  }

  /// Returns the notices that contain some words, without the name of their part.
  [[nodiscard]] std::vector<std::string> notices_with(std::string_view words) const {
    std::vector<std::string> found;
    for (const std::string& notice : notices) {
      if (notice.find(words) == std::string::npos) continue;
      const std::size_t colon = notice.find(": ");
      found.push_back(has(notice.substr(0, colon)) ? notice.substr(colon + 2) : notice);
    }
    return found;
  }
};

/// Takes a file of the study: its name within the folder, and its content. It returns a path at
/// which the file can be read.
using AddFile = std::function<std::string(const std::string& name, std::string_view content)>;

/// Makes candidates.tsv, the figures and report.html, and returns the number of candidates.
/// `threads` is as in RunOptions.
std::size_t write_report(const StudyResults& results, const AddFile& add_file, unsigned threads);

}  // namespace windrow::report
