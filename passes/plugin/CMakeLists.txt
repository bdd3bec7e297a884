# Linked against no LLVM library: the tool that loads it supplies the symbols.
add_library(jitscope_passes MODULE Passes.cpp)
set_target_properties(jitscope_passes PROPERTIES
  OUTPUT_NAME jitscope_passes_llvm${LLVM_VERSION_MAJOR})
target_link_libraries(jitscope_passes PRIVATE jitscope_instrument jitscope_lower)
target_compile_definitions(jitscope_passes PRIVATE JITSCOPE_VERSION="${PROJECT_VERSION}")
install(TARGETS jitscope_passes DESTINATION lib COMPONENT development)

add_library(JitscopePlugin MODULE Plugin.cpp)
add_dependencies(JitscopePlugin jitscope_passes)
# A copy of the plugin alone still finds the passes where they were built.
set_target_properties(JitscopePlugin PROPERTIES PREFIX "" EXPORT_NAME plugin
  BUILD_RPATH "$ORIGIN;${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" INSTALL_RPATH "$ORIGIN")
target_link_libraries(JitscopePlugin PRIVATE jitscope_pass_support ${CMAKE_DL_LIBS})
target_compile_definitions(JitscopePlugin PRIVATE
  JITSCOPE_PASSES_LIBRARY="$<TARGET_FILE_NAME:jitscope_passes>")
install(TARGETS JitscopePlugin EXPORT jitscope DESTINATION lib COMPONENT development)
