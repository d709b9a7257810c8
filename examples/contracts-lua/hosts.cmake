# The libraries lua53_host and lua54_host. The two Luas define the same names, so each host is a shared
# library that is bound to its own Lua by Debian's symbol versions. lockstep's symbols come from the program.
find_package(PkgConfig REQUIRED)
foreach(minor 3 4)
  pkg_check_modules(LUA5${minor} REQUIRED IMPORTED_TARGET lua5.${minor})
  add_library(lua5${minor}_host SHARED ${CMAKE_CURRENT_LIST_DIR}/lua_host.cpp)
  target_compile_features(lua5${minor}_host PRIVATE cxx_std_23)
  target_compile_definitions(lua5${minor}_host PRIVATE
    LUA_HOST=Lua5${minor} RULES_LUA="${CMAKE_CURRENT_LIST_DIR}/rules.lua")
  target_include_directories(lua5${minor}_host PRIVATE
    $<TARGET_PROPERTY:lockstep::lockstep,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(lua5${minor}_host PRIVATE PkgConfig::LUA5${minor})
endforeach()
