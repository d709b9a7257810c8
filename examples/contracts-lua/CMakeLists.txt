cmake_minimum_required(VERSION 4.4)
project(lua_test LANGUAGES CXX)

find_package(lockstep REQUIRED)
include(hosts.cmake)

add_executable(lua_test lua_test.cpp)
target_link_libraries(lua_test PRIVATE lua53_host lua54_host lockstep::gtest)

enable_testing()
lockstep_add_tests(lua TARGET lua_test)
