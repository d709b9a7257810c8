lockstep_layer_tests(end_to_end LINKS lockstep_harness_testing SHARDS 6)
add_dependencies(end_to_end_test lockstep_cli)

# What .ci/sanitize runs under TSan: the unit tests of the scheduler, and end-to-end tests that exercise it.
file(GLOB scheduler_tests CONFIGURE_DEPENDS ../harness/run/*_test.cpp)
add_executable(scheduler_test EXCLUDE_FROM_ALL ${scheduler_tests} run_test.cpp lock_test.cpp incremental_run_test.cpp)
lockstep_test_settings(scheduler_test)
lockstep_use_test_headers(scheduler_test)
target_link_libraries(scheduler_test PRIVATE lockstep_end_to_end_testing GTest::gtest_main)
add_dependencies(scheduler_test lockstep_cli)

# Adds a test program as a user would write it, which end_to_end_test starts.
function(lockstep_user_program name source)
  add_executable(${name} ${source})
  lockstep_test_settings(${name})
  target_link_libraries(${name} PRIVATE lockstep::gtest ${ARGN})
  add_dependencies(end_to_end_test ${name})
endfunction()

lockstep_user_program(example_policies ../examples/policies/policies_test.cpp)
lockstep_user_program(inside_a_test testdata/inside_a_test.cpp GTest::gtest_main)
lockstep_user_program(faulty_library testdata/faulty_library.cpp)

find_library(LOCKSTEP_LIBJQ jq REQUIRED)
lockstep_user_program(example_libjq ../examples/jq/libjq_test.cpp ${LOCKSTEP_LIBJQ})

find_library(LOCKSTEP_LIBWABT wabt REQUIRED)
lockstep_user_program(example_libwabt ../examples/wasm/libwabt_test.cpp ${LOCKSTEP_LIBWABT})
target_sources(example_libwabt PRIVATE ../examples/wasm/interpreter.cpp)
set_source_files_properties(../examples/wasm/interpreter.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)

include(../examples/contracts-lua/hosts.cmake)
lockstep_test_settings(lua53_host)
lockstep_test_settings(lua54_host)
lockstep_user_program(example_lua ../examples/contracts-lua/lua_test.cpp lua53_host lua54_host lockstep::gtest)

# This program starts thousands of times and contains no lockstep code, so it is not sanitized.
add_executable(faulty_engine testdata/faulty_engine.cpp)
lockstep_test_settings(faulty_engine)
target_compile_options(faulty_engine PRIVATE -fno-sanitize=all)
target_link_options(faulty_engine PRIVATE -fno-sanitize=all)
add_dependencies(end_to_end_test faulty_engine)
