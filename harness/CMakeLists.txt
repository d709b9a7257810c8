lockstep_layer(harness USES engines EXCLUDE "^(cli|gtest)/" LINKS Threads::Threads)
target_compile_definitions(lockstep_harness PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
lockstep_embed(lockstep_harness GetEmbeddedFiles
  report/page/page.html report/page/page.css report/page/page.js
  ../schemas/suite.schema.json ../schemas/config.schema.json ../schemas/report.schema.json)
add_library(lockstep::lockstep ALIAS lockstep_harness)

# This layer is too large for one translation unit.
set_target_properties(lockstep_harness PROPERTIES UNITY_BUILD_MODE GROUP)
function(lockstep_unity_group group)
  file(GLOB_RECURSE sources ${ARGN})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()
lockstep_unity_group(pipeline config/*.cpp plan/*.cpp run/*.cpp)
lockstep_unity_group(results judge/*.cpp report/*.cpp)
lockstep_unity_group(analysis analysis/*.cpp)

add_library(lockstep_gtest STATIC gtest/entry.cpp gtest/names.cpp gtest/test_output.cpp)
lockstep_product_settings(lockstep_gtest)
target_link_libraries(lockstep_gtest PUBLIC lockstep_harness GTest::gtest)
add_library(lockstep::gtest ALIAS lockstep_gtest)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lockstep_cli ${cli_sources})
lockstep_product_settings(lockstep_cli)
set_target_properties(lockstep_cli PROPERTIES OUTPUT_NAME lockstep)
target_link_libraries(lockstep_cli PRIVATE lockstep_harness CLI11::CLI11)
add_executable(lockstep::cli ALIAS lockstep_cli)
