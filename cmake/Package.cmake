# Installs what find_package(jitscope) and pkg-config need.
include(CMakePackageConfigHelpers)

configure_file(cmake/jitscopeConfig.cmake.in jitscopeConfig.cmake @ONLY)
write_basic_package_version_file(jitscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(destination DESTINATION lib/cmake/jitscope COMPONENT development)
install(TARGETS jitscope_headers EXPORT jitscope)
install(EXPORT jitscope NAMESPACE jitscope:: FILE jitscopeTargets.cmake ${destination})
install(FILES ${PROJECT_BINARY_DIR}/jitscopeConfig.cmake
              ${PROJECT_BINARY_DIR}/jitscopeConfigVersion.cmake ${destination})
install(DIRECTORY include/jitscope DESTINATION include COMPONENT development)

set(modules jitscope)
if(JITSCOPE_BUILD_PASSES)
  list(APPEND modules jitscope-llvm)
endif()
foreach(module IN LISTS modules)
  configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig COMPONENT development)
endforeach()

# What a wheel puts on the PATH. utils/cli/Installation.h explains these.
if(SKBUILD_SCRIPTS_DIR)
  install(TARGETS jitscope DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT runtime)
  install(PROGRAMS python/scripts/jitscope-python
    DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT runtime)
  install(FILES python/jitscope/_bootstrap/sitecustomize.py
    DESTINATION ${SKBUILD_DATA_DIR}/share/jitscope COMPONENT runtime)
  # That module reads this, to tell whether a child's Python has the same jitscope as its parent.
  file(WRITE ${PROJECT_BINARY_DIR}/version ${PROJECT_VERSION})
  install(FILES ${PROJECT_BINARY_DIR}/version DESTINATION . COMPONENT runtime)
  if(JITSCOPE_LICENCES)
    install(DIRECTORY ${JITSCOPE_LICENCES}/ DESTINATION licences COMPONENT runtime)
  endif()
endif()
