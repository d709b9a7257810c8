# lockstep_add_tests(NAME [DIRECTORY directory] [TARGET program] [SHARDS count] [RUNNERS spec...])
#
# Adds the suites under DIRECTORY (default: the current source directory) to ctest, as the entries NAME.1 to NAME.count
# (default: 4), which `ctest -j` runs in parallel. Each is a shard that finds its cases when it runs, so the entries
# never go stale, and a new case needs no rebuild. They run TARGET, a program that calls RunAllTests("."), in that
# directory; without one they run the lockstep command.
function(lockstep_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY;TARGET;SHARDS" "RUNNERS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "lockstep_add_tests: invalid arguments: ${arg_UNPARSED_ARGUMENTS}${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 4)
  elseif(NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "lockstep_add_tests: SHARDS must be a positive integer, but is ${arg_SHARDS}")
  endif()
  get_filename_component(directory "${arg_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(command $<TARGET_FILE:lockstep::cli> run)
  if(arg_TARGET)
    set(command $<TARGET_FILE:${arg_TARGET}>)
  endif()
  list(JOIN arg_RUNNERS "," runners)

  foreach(shard RANGE 1 ${arg_SHARDS})
    add_test(NAME ${name}.${shard} COMMAND ${command} WORKING_DIRECTORY "${directory}")
    set_tests_properties(${name}.${shard} PROPERTIES LABELS lockstep 
                         ENVIRONMENT "LOCKSTEP_SHARD=${shard}/${arg_SHARDS};LOCKSTEP_REPORT_PART=${shard}")
    if(runners)
      set_property(TEST ${name}.${shard} APPEND PROPERTY ENVIRONMENT "LOCKSTEP_RUNNERS=${runners}")
    endif()
  endforeach()
endfunction()
