if(LOCKSTEP_BUILD_TESTS)
  # libfuzzer.cpp has no main. It is here so that every build of the tests compiles and lints it.
  add_executable(fuzz_test targets.cpp targets_test.cpp libfuzzer.cpp)
  lockstep_test_settings(fuzz_test)
  target_link_libraries(fuzz_test PRIVATE lockstep_harness GTest::gtest_main)
  add_test(NAME fuzz COMMAND fuzz_test)
endif()

# What `make fuzz` builds, with clang and with libFuzzer's instrumentation on every layer.
if(NOT LOCKSTEP_BUILD_TESTS)
  add_executable(lockstep_fuzz EXCLUDE_FROM_ALL targets.cpp libfuzzer.cpp)
  lockstep_compile_settings(lockstep_fuzz)
  target_link_options(lockstep_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(lockstep_fuzz PRIVATE lockstep_harness)
endif()
