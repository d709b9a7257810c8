cmake_minimum_required(VERSION 4.4)
project(libjq_test LANGUAGES CXX)

find_package(lockstep REQUIRED)
find_library(LIBJQ jq REQUIRED)

add_executable(libjq_test libjq_test.cpp)
target_link_libraries(libjq_test PRIVATE lockstep::gtest ${LIBJQ})

enable_testing()
lockstep_add_tests(jq TARGET libjq_test)
