if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/Sampler/CMakeLists.txt")
  add_subdirectory(Sampler)
endif()
