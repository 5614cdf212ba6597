find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp reference/*.cpp)
add_executable(windrow_tests ${sources})
target_include_directories(windrow_tests PRIVATE .)
target_link_libraries(windrow_tests PRIVATE windrow_internal GTest::gmock_main ZLIB::ZLIB)
gtest_discover_tests(windrow_tests DISCOVERY_MODE PRE_TEST)
