cmake_minimum_required(VERSION 3.18)
project(read_stats C)

find_package(loopfold REQUIRED)

add_executable(read_stats read_stats.c)
target_link_libraries(read_stats PRIVATE loopfold::loopfold)
