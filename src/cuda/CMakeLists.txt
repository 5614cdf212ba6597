target_sources(windrow_library PRIVATE no_cuda.cpp)
