file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE windrow_cli)
endforeach()

if(WINDROW_HAS_CUDA)
  # On request only, as the CUB algorithms that it is compared with take long to compile.
  add_executable(series_gpu EXCLUDE_FROM_ALL series_gpu.cu)
  set_target_properties(series_gpu PROPERTIES CUDA_ARCHITECTURES "${WINDROW_CUDA_ARCHITECTURES}")
  target_link_libraries(series_gpu PRIVATE windrow::windrow)
endif()
