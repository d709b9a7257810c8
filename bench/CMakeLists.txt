# The two small programs that bench.py measures lockstep against.
foreach(name IN ITEMS null_worker spawn_loop)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  lockstep_compile_settings(${name})
  target_link_libraries(${name} PRIVATE Threads::Threads)
endforeach()

# A user's test program, which times the GoogleTest entry point.
add_executable(bench_gtest EXCLUDE_FROM_ALL ../examples/policies/policies_test.cpp)
lockstep_compile_settings(bench_gtest)
target_link_libraries(bench_gtest PRIVATE lockstep::gtest)
