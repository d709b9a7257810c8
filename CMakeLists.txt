cmake_minimum_required(VERSION 3.25)
project(lockstep VERSION 0.1.0 DESCRIPTION "Multi-version differential test harness" LANGUAGES CXX)

option(LOCKSTEP_BUILD_TESTS "Build lockstep's own tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Layer.cmake)
include(cmake/Embed.cmake)
include(third_party/dependencies.cmake)
if(LOCKSTEP_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(base)
add_subdirectory(fetch)
