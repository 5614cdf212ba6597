// Usage: tour VCF

#include <iostream>
#include <windrow/scan.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) throw windrow::UsageError("Give one VCF.");
  const auto print = [](std::string_view rows) { std::cout << rows; };

  windrow::ScanRequest scan;
  scan.inputs = {argv[1]};
  scan.windows = windrow::BaseWindows{.size_bp = 50'000};
  scan.statistics = {"pi", "tajima_d"};
  windrow::scan(scan, print);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
