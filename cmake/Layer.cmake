# lockstep_layer(NAME [USES layer...] [LINKS target...] [EXCLUDE regex] [TEST_LINKS target...])
#
# Builds the current directory as the static library lockstep_NAME, and its tests as lockstep_layer_tests() does.
function(lockstep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES;LINKS;TEST_LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$|^testing/")
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()
  list(TRANSFORM arg_USES PREPEND lockstep_)

  add_library(lockstep_${name} STATIC ${sources})
  lockstep_product_settings(lockstep_${name})
  target_include_directories(lockstep_${name} PUBLIC
    $<BUILD_INTERFACE:${lockstep_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(lockstep_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
  if(LOCKSTEP_BUILD_TESTS)
    list(TRANSFORM arg_USES APPEND _testing)
    lockstep_layer_tests(${name} LINKS lockstep_${name} ${arg_USES} ${arg_TEST_LINKS})
  endif()
endfunction()

# lockstep_layer_tests(NAME LINKS target... [SHARDS count])
#
# Builds the *_test.cpp files under the current directory as the program NAME_test, which ctest runs in SHARDS
# parallel shards. The files in testing/ become lockstep_NAME_testing, which the tests of higher layers link too.
function(lockstep_layer_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARDS" "LINKS")
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cpp)
  list(FILTER tests EXCLUDE REGEX "/testdata/")
  file(GLOB helpers CONFIGURE_DEPENDS testing/*.cpp)

  add_library(lockstep_${name}_testing INTERFACE)
  target_link_libraries(lockstep_${name}_testing INTERFACE ${arg_LINKS} GTest::gmock)
  if(helpers)
    add_library(${name}_helpers STATIC ${helpers})
    lockstep_test_settings(${name}_helpers)
    lockstep_use_test_headers(${name}_helpers)
    target_link_libraries(${name}_helpers PUBLIC ${arg_LINKS} GTest::gmock)
    target_link_libraries(lockstep_${name}_testing INTERFACE ${name}_helpers)
  endif()

  add_executable(${name}_test ${tests})
  lockstep_test_settings(${name}_test)
  lockstep_use_test_headers(${name}_test)
  target_link_libraries(${name}_test PRIVATE lockstep_${name}_testing GTest::gtest_main)
  if(NOT arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  foreach(shard RANGE 1 ${arg_SHARDS})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}.${shard} COMMAND ${name}_test)
    set_tests_properties(${name}.${shard} PROPERTIES TIMEOUT 1800
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()

# Product code is a unity build, because each translation unit spends seconds on instantiating std::format and other
# standard templates. The sources of a target form one unit, unless their UNITY_GROUP property says otherwise, so
# file-local names must be unique within the unit. `make lint` compiles each file separately.
function(lockstep_product_settings target)
  lockstep_compile_settings(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0
                                             UNITY_BUILD_RELOCATABLE ON)
endfunction()

# Test code is built without optimization, which halves its build time.
function(lockstep_test_settings target)
  lockstep_compile_settings(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()
