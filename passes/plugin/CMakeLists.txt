# Linked against no LLVM library: the tool that loads it supplies the symbols.
add_library(JitscopePlugin MODULE Plugin.cpp)
set_target_properties(JitscopePlugin PROPERTIES PREFIX "" EXPORT_NAME plugin)
target_link_libraries(JitscopePlugin PRIVATE jitscope_instrument jitscope_lower)
target_compile_definitions(JitscopePlugin PRIVATE JITSCOPE_VERSION="${PROJECT_VERSION}")
install(TARGETS JitscopePlugin EXPORT jitscope DESTINATION lib COMPONENT development)
