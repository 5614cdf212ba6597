#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace windrow::test {

/// A fresh folder that is removed with everything in it.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  /// The path of `name` in the folder, or of the folder itself.
  [[nodiscard]] std::string path(std::string_view name = {}) const;

  /// Writes a file, with any folders that `name` mentions, and returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  std::string root_;
};

std::string read_file(const std::string& path);

/// A path in the folder of public data sets, which is not part of the repository.
/// The environment variable WINDROW_SHARED_DIR overrides the build's setting.
std::string shared_path(std::string_view relative);
bool has_shared();

/// A path in test_data/. The environment variable WINDROW_TEST_DATA_DIR overrides the build's.
std::string test_data_path(std::string_view relative);

}  // namespace windrow::test

#define REQUIRE_SHARED()              \
  if (!::windrow::test::has_shared()) \
  GTEST_SKIP() << "Set WINDROW_SHARED_DIR to the folder of public data sets."
