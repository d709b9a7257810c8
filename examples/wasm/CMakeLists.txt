cmake_minimum_required(VERSION 4.4)
project(libwabt_test LANGUAGES CXX)

find_package(lockstep REQUIRED)
find_library(LIBWABT wabt REQUIRED)

add_executable(libwabt_test libwabt_test.cpp interpreter.cpp)
set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
target_link_libraries(libwabt_test PRIVATE lockstep::gtest ${LIBWABT})

enable_testing()
lockstep_add_tests(wasm TARGET libwabt_test)
