cmake_minimum_required(VERSION 4.4)
project(policies LANGUAGES CXX)

find_package(lockstep REQUIRED)

add_executable(policies_test policies_test.cpp)
target_link_libraries(policies_test PRIVATE lockstep::gtest)

enable_testing()
lockstep_add_tests(policies TARGET policies_test)
