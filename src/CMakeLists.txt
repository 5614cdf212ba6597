find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)

# The static htslib leaves out curl and TLS, whose loading takes longer than a small scan.
find_library(HTS_LIBRARY NAMES libhts.a hts REQUIRED)
set(hts_libraries ${HTS_LIBRARY})
if(HTS_LIBRARY MATCHES "\\.a$")
  foreach(name htscodecs bz2 lzma)
    find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
    list(APPEND hts_libraries ${${name}_LIBRARY})
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(FILTER sources EXCLUDE REGEX "^cli/|^cuda/no_cuda")
add_library(windrow_library STATIC ${sources})
windrow_batch_by_folder(windrow_library)
# These include themselves once for each instruction set.
list(FILTER sources INCLUDE REGEX "simd\\.cpp$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(windrow::windrow ALIAS windrow_library)
set_target_properties(windrow_library PROPERTIES OUTPUT_NAME windrow)
target_compile_features(windrow_library PUBLIC cxx_std_20)
target_include_directories(windrow_library PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_link_libraries(windrow_library PRIVATE
  ${hts_libraries} ${DEFLATE_LIBRARY} ${ISAL_LIBRARY} ZLIB::ZLIB fmt::fmt PkgConfig::HWY Threads::Threads
  ${CMAKE_DL_LIBS})
if(WINDROW_FUZZ)
  target_compile_options(windrow_library PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()

# For the program and the tests, which also use the headers under src.
add_library(windrow_internal INTERFACE)
target_include_directories(windrow_internal INTERFACE .)
target_link_libraries(windrow_internal INTERFACE windrow::windrow fmt::fmt)

add_subdirectory(cuda)
add_subdirectory(cli)
