# LOCKSTEP_SANITIZE=LIST builds everything with -fsanitize=LIST. .ci/sanitize runs the tests of such a build.
#
# Many tests expect a child to fail, so neither its exit code nor its stderr can carry a report. Each process writes
# its own into the directory sanitizer-reports. That is compiled in, since a child may get a clean environment.
if(NOT LOCKSTEP_SANITIZE)
  return()
endif()

add_compile_options(-fsanitize=${LOCKSTEP_SANITIZE} -fno-sanitize-recover=all -O0 -g1)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# GCC's UBSan ignores log_path if it and ASan are shared libraries.
add_link_options(-fsanitize=${LOCKSTEP_SANITIZE}
  "$<$<CXX_COMPILER_ID:GNU>:-static-libasan;-static-libubsan;-static-libtsan>")

configure_file(${CMAKE_CURRENT_LIST_DIR}/sanitizer_options.cpp.in sanitizer_options.cpp @ONLY)
add_library(sanitizer_options OBJECT ${PROJECT_BINARY_DIR}/sanitizer_options.cpp)
target_compile_options(sanitizer_options PRIVATE -fno-sanitize=all)
link_libraries(sanitizer_options)

add_executable(sanitizer_canary ${CMAKE_CURRENT_LIST_DIR}/sanitizer_canary.cpp)
