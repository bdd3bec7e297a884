# One archive, with the passes in it, for the host to link next to its own LLVM.
add_library(jitscope_orc STATIC Attach.cpp ModuleLines.cpp Profiling.cpp ProfilingLayer.cpp
  $<TARGET_OBJECTS:jitscope_instrument> $<TARGET_OBJECTS:jitscope_lower>
  $<TARGET_OBJECTS:jitscope_lines> $<TARGET_OBJECTS:jitscope_pass_support>
  $<TARGET_OBJECTS:jitscope_explain> $<TARGET_OBJECTS:jitscope_schema>)
set_target_properties(jitscope_orc PROPERTIES
  EXPORT_NAME orc OUTPUT_NAME jitscope_orc_llvm${LLVM_VERSION_MAJOR})
target_link_libraries(jitscope_orc
  PUBLIC jitscope_rt
  PRIVATE $<BUILD_INTERFACE:jitscope_instrument> $<BUILD_INTERFACE:jitscope_explain>)
target_include_directories(jitscope_orc
  PRIVATE $<TARGET_PROPERTY:jitscope_runtime_abi,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(jitscope_orc INTERFACE cxx_std_17)
install(TARGETS jitscope_orc EXPORT jitscope COMPONENT development)
