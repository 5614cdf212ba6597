# CPack runs this on the installed tree before it packs it. It adds what a copy that goes to other
# people needs: in the tarball the less common shared libraries, and in both packages the licences.
set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(documents ${prefix}/${CPACK_WINDROW_DOCUMENTS})

if(CPACK_GENERATOR STREQUAL DEB)
  file(RENAME ${documents}/LICENSE ${documents}/copyright)
  file(CREATE_LINK copyright ${documents}/LICENSE SYMBOLIC)
else()
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/${CPACK_WINDROW_PROGRAM}
       RESOLVED_DEPENDENCIES_VAR libraries
       PRE_INCLUDE_REGEXES "^lib(deflate|fmt|hwy|isal)\\." PRE_EXCLUDE_REGEXES ".")
  file(COPY ${libraries} DESTINATION ${prefix}/${CPACK_WINDROW_LIBRARIES} FOLLOW_SYMLINK_CHAIN)
endif()

# add_licence(NAME PATTERN...): copies the first file that matches.
function(add_licence name)
  file(GLOB found ${ARGN})
  if(NOT found)
    message(WARNING "No licence of ${name} was found. Add it before you pass the package on.")
    return()
  endif()
  list(GET found 0 first)
  file(MAKE_DIRECTORY ${documents}/third-party)
  file(COPY_FILE ${first} ${documents}/third-party/${name})
endfunction()

# All whose code is in the package: bundled, linked statically or compiled from headers.
foreach(name bz2 cli11 deflate fmt hts htscodecs hwy isal lzma tomlplusplus)
  add_licence(lib${name} /usr/share/doc/lib${name}-dev/copyright)
endforeach()
# Highway's notice only refers to it.
add_licence(Apache-2.0 /usr/share/common-licenses/Apache-2.0)
if(CPACK_WINDROW_TOOLKIT)
  # As NVIDIA's installer, its Python wheels and Debian lay the toolkit out.
  set(toolkit ${CPACK_WINDROW_TOOLKIT})
  add_licence(cuda ${toolkit}/EULA.txt ${toolkit}/*/nvidia_cuda_runtime*/licenses/License.txt
              ${toolkit}/share/doc/nvidia-cuda-dev/copyright)
endif()
