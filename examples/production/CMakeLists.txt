# A program that learns from production: see docs/production.md.
cmake_minimum_required(VERSION 3.24)
project(ProductionExample C)

add_executable(words words.c)
install(TARGETS words)

# TRAIN only writes the first profile. Later ones come from refresh.sh.
find_package(LLVMPGO REQUIRED)
add_pgo_target(words MODE csspgo PROFILE words.prof TRAIN words 1)
