cmake_minimum_required(VERSION 3.24)
project(tuned C)
find_package(LLVMPGO REQUIRED)
add_executable(app app.c)
add_pgo_target(app MODE tune TRAIN app ${MORE}
               BENCHMARK sh ${CMAKE_SOURCE_DIR}/bench.sh $<TARGET_FILE:app>)
