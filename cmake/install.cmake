# What `cmake --install` copies. No file names the prefix, so the tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/windrow)
set(private_libraries ${CMAKE_INSTALL_LIBDIR}/windrow)
set(development_packages "libdeflate-dev libfmt-dev libhts-dev libhwy-dev libisal-dev zlib1g-dev")

install(TARGETS windrow_library EXPORT windrow-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/windrow TYPE INCLUDE)
install(EXPORT windrow-targets NAMESPACE windrow:: DESTINATION ${package_folder})
configure_package_config_file(cmake/windrow-config.cmake.in cmake/windrow-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS private_libraries)
write_basic_package_version_file(cmake/windrow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cmake/windrow-config.cmake
              ${PROJECT_BINARY_DIR}/cmake/windrow-config-version.cmake
        DESTINATION ${package_folder})
if(WINDROW_HAS_CUDA)
  # The kernels need the runtime of their own toolkit, which the library's user may not have.
  file(REAL_PATH ${WINDROW_CUDART_LIBRARY} runtime)
  install(FILES ${runtime} DESTINATION ${private_libraries} RENAME libcudart_static.a)
endif()

set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/windrow)
install(FILES LICENSE DESTINATION ${documents})
if(NOT WINDROW_CLI)
  return()
endif()

# The tarball's libraries lie in the private folder. The program in the build folder has the same
# search path, or CMake would reserve room there with empty entries, which mean the working folder.
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/windrow)
set_target_properties(windrow PROPERTIES INSTALL_RPATH $ORIGIN/${from_program}
                      INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS windrow)

if(NOT CMAKE_CROSSCOMPILING)
  install(FILES ${PROJECT_BINARY_DIR}/windrow.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(FILES README.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})
install(DIRECTORY examples test_data workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/windrow
        USE_SOURCE_PERMISSIONS REGEX "/(\\.snakemake|__pycache__|msprime|regression)$" EXCLUDE)
