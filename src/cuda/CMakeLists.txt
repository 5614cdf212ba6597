set(WINDROW_CUDA_ARCHITECTURES "75-real;80-real;90-real;90-virtual" CACHE STRING
    "GPU architectures to build for, as in CMAKE_CUDA_ARCHITECTURES")

if(NOT WINDROW_HAS_CUDA)
  target_sources(windrow_library PRIVATE no_cuda.cpp)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
if(WINDROW_UNITY)
  # CMake cannot batch CUDA sources. A unit is also a module that the driver loads whole, so those
  # of series, simulate and the genotype matrix stay apart from the rest.
  set(rest ${sources})
  set(sources "")
  set(unit_names series simulate matrix rest)
  set(unit_patterns "/series_[^/]*$" "/(coalescent|simulate)_[^/]*$" "/matrix_[^/]*$" ".")
  foreach(name pattern IN ZIP_LISTS unit_names unit_patterns)
    set(members ${rest})
    list(FILTER members INCLUDE REGEX "${pattern}")
    list(FILTER rest EXCLUDE REGEX "${pattern}")
    list(TRANSFORM members REPLACE ".+" "#include \"\\0\"")
    list(JOIN members "\n" includes)
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "@includes@\n" @ONLY)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  endforeach()
endif()
add_library(windrow_cuda OBJECT ${sources})
target_include_directories(windrow_cuda PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
set_target_properties(windrow_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CUDA_ARCHITECTURES "${WINDROW_CUDA_ARCHITECTURES}")
# For the message about a GPU that is not among them.
list(JOIN WINDROW_CUDA_ARCHITECTURES " " architectures)
target_compile_definitions(windrow_cuda PRIVATE WINDROW_CUDA_ARCHITECTURES="${architectures}")
# Without fused multiply-add the GPU rounds as the CPU does. These options replace those of an
# enclosing project, which are meant for another compiler.
set_property(TARGET windrow_cuda PROPERTY COMPILE_OPTIONS
  --fmad=false --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-ffp-contract=off
  $<$<BOOL:${WINDROW_WERROR}>:--Werror=all-warnings>)

# The static runtime loads the driver when it is first needed, so the program starts without one.
find_library(WINDROW_CUDART_LIBRARY cudart_static HINTS ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
target_sources(windrow_library PRIVATE $<TARGET_OBJECTS:windrow_cuda>)
target_link_libraries(windrow_dependencies INTERFACE ${WINDROW_CUDART_LIBRARY} rt)
