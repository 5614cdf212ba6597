# Included after project() of examples/CMakeLists.txt, to make it a more demanding project: it has
# languages and flags of its own, links Windrow into a shared library, and wants nothing changed.
foreach(language IN LISTS LANGUAGES)
  enable_language(${language})
endforeach()
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Werror)

# For a program whose main() is in the shared library.
file(TOUCH ${CMAKE_BINARY_DIR}/empty.cpp)

function(check_consumer)
  add_library(shared_tour SHARED tour.cpp)
  target_link_libraries(shared_tour PRIVATE windrow::windrow)
  target_link_options(shared_tour PRIVATE LINKER:--no-undefined)
  add_executable(through_shared ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(through_shared PRIVATE shared_tour)

  foreach(target windrow windrow_tests package)
    if(TARGET ${target})
      message(SEND_ERROR "The target ${target} has leaked.")
    endif()
  endforeach()
  foreach(setting BUILD_TYPE CXX_FLAGS EXPORT_COMPILE_COMMANDS POSITION_INDEPENDENT_CODE
                  RUNTIME_OUTPUT_DIRECTORY TESTING_ENABLED)
    if(CMAKE_${setting})
      message(SEND_ERROR "CMAKE_${setting} has leaked: ${CMAKE_${setting}}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL check_consumer)
