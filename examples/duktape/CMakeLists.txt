# A JavaScript interpreter, from the source that Debian's duktape-dev ships.
cmake_minimum_required(VERSION 3.24)
project(DuktapeExample C)

find_path(DUKTAPE_DIR duktape.c PATHS /usr/share/duktape REQUIRED)
add_executable(js main.c "${DUKTAPE_DIR}/duktape.c")
target_include_directories(js PRIVATE "${DUKTAPE_DIR}")
target_link_libraries(js PRIVATE m)

find_package(LLVMPGO REQUIRED)
add_pgo_target(js
  TRAIN js "${CMAKE_CURRENT_SOURCE_DIR}/train.js"
  BENCHMARK js "${CMAKE_CURRENT_SOURCE_DIR}/benchmark.js")
