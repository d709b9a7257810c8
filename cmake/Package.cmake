# The install rules, the CMake package, and CPack's .deb and .tar.gz. Profiles and workers are compiled in.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
foreach(layer IN ITEMS base model suites fetch runners engines gtest cli)
  set_target_properties(lockstep_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS lockstep_${layer} EXPORT lockstep)
endforeach()
set_target_properties(lockstep_harness PROPERTIES EXPORT_NAME lockstep)
install(TARGETS lockstep_harness EXPORT lockstep)
install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstepTargets.cmake DESTINATION ${package_directory})

configure_file(cmake/lockstepConfig.cmake.in lockstepConfig.cmake @ONLY)
write_basic_package_version_file(lockstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lockstepConfig.cmake ${PROJECT_BINARY_DIR}/lockstepConfigVersion.cmake cmake/AddTests.cmake
        DESTINATION ${package_directory})

install(DIRECTORY include/lockstep TYPE INCLUDE)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/lockstep)
set(profiles_directory ${CMAKE_INSTALL_DATADIR}/lockstep/profiles)
file(GLOB profiles RELATIVE ${PROJECT_SOURCE_DIR}/engines engines/*/profile.yaml)
foreach(profile IN LISTS profiles)
  cmake_path(GET profile PARENT_PATH engine)
  configure_file(engines/${profile} profiles/${engine}.yaml @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/profiles/${engine}.yaml DESTINATION ${profiles_directory})
  file(GLOB adapter_files engines/${engine}/adapter/*)
  foreach(adapter_file IN LISTS adapter_files)
    file(REAL_PATH ${adapter_file} adapter_file) # two engines share a file through a symlink
    install(FILES ${adapter_file} DESTINATION ${profiles_directory}/${engine})
  endforeach()
endforeach()
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_target(lockstep_completions ALL DEPENDS lockstep_cli)
  foreach(entry IN ITEMS "bash;bash-completion/completions/lockstep" "fish;fish/vendor_completions.d/lockstep.fish")
    list(POP_FRONT entry shell)
    add_custom_command(TARGET lockstep_completions POST_BUILD
                       COMMAND lockstep_cli completion ${shell} > ${PROJECT_BINARY_DIR}/completion.${shell})
    cmake_path(GET entry PARENT_PATH directory)
    cmake_path(GET entry FILENAME name)
    install(FILES ${PROJECT_BINARY_DIR}/completion.${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${directory} RENAME ${name})
  endforeach()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The lockstep maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The command needs none of these; a program that links lockstep does.
list(JOIN LOCKSTEP_DEBIAN_DEPENDENCIES ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
