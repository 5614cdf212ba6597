cmake_minimum_required(VERSION 3.22)
project(windrow VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Population-genetics statistics in windows along a genome")

option(WINDROW_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(WINDROW_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WINDROW_WERROR "Treat warnings as errors" OFF)
option(WINDROW_FUZZ "Build the libFuzzer targets; needs Clang and WINDROW_SANITIZE" OFF)
set(WINDROW_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
set(WINDROW_SHARED_DIR "" CACHE PATH "Folder of public data and expected tables for the tests")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fusing a multiply and an add would make the last bit depend on the machine.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wshadow>")
if(WINDROW_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(WINDROW_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${WINDROW_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${WINDROW_SANITIZE})
endif()
if(WINDROW_FUZZ AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND WINDROW_SANITIZE))
  message(FATAL_ERROR "WINDROW_FUZZ needs Clang and -DWINDROW_SANITIZE=address,undefined.")
endif()

add_subdirectory(src)
if(WINDROW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
