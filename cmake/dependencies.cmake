# The target windrow_dependencies: all that the library needs to compile and link.
# windrow-config.cmake.in lists the same libraries for an installed copy.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WINDROW_HWY REQUIRED IMPORTED_TARGET libhwy)

add_library(windrow_dependencies INTERFACE)

# windrow_depend_on(NAME [STATIC] [HEADER FILE]): STATIC prefers the archive, if there is one.
function(windrow_depend_on name)
  cmake_parse_arguments(PARSE_ARGV 1 arg STATIC HEADER "")
  if(arg_STATIC)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  endif()
  find_library(WINDROW_${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(windrow_dependencies INTERFACE ${WINDROW_${name}_LIBRARY})
  if(arg_HEADER)
    find_path(WINDROW_${name}_HEADERS ${arg_HEADER} REQUIRED)
    target_include_directories(windrow_dependencies SYSTEM INTERFACE ${WINDROW_${name}_HEADERS})
  endif()
endfunction()

# The static htslib leaves out curl and TLS, whose loading takes longer than a small scan. Another
# project gets the shared one, since it may be building a shared library itself.
if(PROJECT_IS_TOP_LEVEL)
  windrow_depend_on(hts STATIC HEADER htslib/hts.h)
else()
  windrow_depend_on(hts HEADER htslib/hts.h)
endif()
if(WINDROW_hts_LIBRARY MATCHES "\\.a$")
  foreach(name htscodecs bz2 lzma)
    windrow_depend_on(${name} STATIC)
  endforeach()
endif()
windrow_depend_on(deflate HEADER libdeflate.h)
windrow_depend_on(isal HEADER isa-l/crc.h)
target_link_libraries(windrow_dependencies INTERFACE
  ZLIB::ZLIB fmt::fmt PkgConfig::WINDROW_HWY Threads::Threads ${CMAKE_DL_LIBS})

# Each major version of fmt has its own symbols, so an installed copy asks for this one by name.
get_target_property(fmt_type fmt::fmt TYPE)
set(fmt_file fmt)
if(fmt_type STREQUAL SHARED_LIBRARY AND fmt_VERSION_MAJOR)
  set(fmt_file libfmt.so.${fmt_VERSION_MAJOR})
endif()
set(WINDROW_FMT_FILE ${fmt_file} PARENT_SCOPE)
