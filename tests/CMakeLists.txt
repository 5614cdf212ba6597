find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp reference/*.cpp)
add_executable(windrow_tests ${sources})
target_include_directories(windrow_tests PRIVATE .)
target_link_libraries(windrow_tests PRIVATE
  windrow_internal GTest::gmock_main ZLIB::ZLIB PkgConfig::HWY)
# Environment variables of the same names override these, so the tests can run on another machine.
target_compile_definitions(windrow_tests PRIVATE
  WINDROW_SHARED_DIR="${WINDROW_SHARED_DIR}"
  WINDROW_TEST_DATA_DIR="${PROJECT_SOURCE_DIR}/test_data"
  WINDROW_PROGRAM="${PROJECT_BINARY_DIR}/windrow")
# Tests take longer to compile than to run.
target_compile_options(windrow_tests PRIVATE -O1)
if(TARGET windrow)
  add_dependencies(windrow_tests windrow)
endif()
gtest_discover_tests(windrow_tests DISCOVERY_MODE PRE_TEST)
