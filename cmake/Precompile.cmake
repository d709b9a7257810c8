# Parsing headers is half the time of an unoptimized compilation, so the tests share one precompiled header.
function(lockstep_use_test_headers target)
  if(TARGET test_headers)
    target_precompile_headers(${target} REUSE_FROM test_headers)
  endif()
endfunction()

if(LOCKSTEP_BUILD_TESTS AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
  add_library(test_headers OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
  lockstep_test_settings(test_headers)
  target_link_libraries(test_headers PRIVATE GTest::gmock)
  target_precompile_headers(test_headers PRIVATE ${CMAKE_CURRENT_LIST_DIR}/common_headers.h)
endif()
