# Installs what find_package(jitscope) needs.
include(CMakePackageConfigHelpers)

configure_file(cmake/jitscopeConfig.cmake.in jitscopeConfig.cmake @ONLY)
write_basic_package_version_file(jitscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

set(destination DESTINATION lib/cmake/jitscope COMPONENT development)
install(TARGETS jitscope_headers EXPORT jitscope)
install(EXPORT jitscope NAMESPACE jitscope:: FILE jitscopeTargets.cmake ${destination})
install(FILES ${PROJECT_BINARY_DIR}/jitscopeConfig.cmake
              ${PROJECT_BINARY_DIR}/jitscopeConfigVersion.cmake ${destination})
install(DIRECTORY include/jitscope DESTINATION include COMPONENT development)
