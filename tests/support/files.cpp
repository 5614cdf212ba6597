#include "files.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace windrow::test {
namespace {

namespace fs = std::filesystem;

fs::path folder(const char* variable, const char* built_in) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : built_in;
}

fs::path shared_folder() {
  return folder("WINDROW_SHARED_DIR", WINDROW_SHARED_DIR);
}

}  // namespace

TempDir::TempDir() : root_(fs::temp_directory_path() / "windrow-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string TempDir::path(std::string_view name) const {
  return name.empty() ? root_ : (fs::path(root_) / name).string();
}

std::string TempDir::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path(name);
  fs::create_directories(file.parent_path());
  std::ofstream out(file, std::ios::binary);
  out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  out.close();
  if (!out) throw std::runtime_error("cannot write " + file.string());
  return file;
}

std::string read_file(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

std::string shared_path(std::string_view relative) {
  return shared_folder() / relative;
}

bool has_shared() {
  return fs::is_directory(shared_folder());
}

std::string test_data_path(std::string_view relative) {
  return folder("WINDROW_TEST_DATA_DIR", WINDROW_TEST_DATA_DIR) / relative;
}

}  // namespace windrow::test
