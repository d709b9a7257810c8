lockstep_layer(base
  LINKS $<BUILD_INTERFACE:Boost::headers> $<TARGET_NAME_IF_EXISTS:Boost::process>
        fmt::fmt OpenSSL::Crypto spdlog::spdlog Threads::Threads ${LOCKSTEP_yaml-cpp_TARGET})
# TSan does not follow Boost.Asio's fences, but no event loop here is run by two threads at once.
set_source_files_properties(process/process.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
if(LOCKSTEP_BUILD_TESTS)
  set_source_files_properties(testing/paths.cpp PROPERTIES COMPILE_DEFINITIONS
    "LOCKSTEP_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOCKSTEP_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
endif()
