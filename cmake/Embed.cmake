# lockstep_embed(TARGET FUNCTION file...)
#
# Compiles text files into TARGET, so that a program needs no data directory. It generates
#   const std::map<std::string, std::string_view>& lockstep::FUNCTION()
# which returns the content of each file by its path as given here.
function(lockstep_embed target function)
  foreach(path IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${CMAKE_CURRENT_SOURCE_DIR}/${path} content)
    string(REGEX REPLACE "@(LOCKSTEP_AMPEL_VERSION)@" "${LOCKSTEP_AMPEL_VERSION}" content "${content}")
    string(APPEND entries "{\"${path}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(type "const std::map<std::string, std::string_view>")
  file(WRITE ${source}.new "#include <map>\n#include <string>\nnamespace lockstep {\n"
    "${type}& ${function}() {\nstatic ${type} files = {\n${entries}};\nreturn files;\n}\n}\n")
  file(COPY_FILE ${source}.new ${source} ONLY_IF_DIFFERENT)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()
