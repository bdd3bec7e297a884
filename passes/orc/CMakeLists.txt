# Without the runtime library, so that a build for a further LLVM need not make that again.
jitscope_add_component(jitscope_orc_layers
  SOURCES Attach.cpp ModuleLines.cpp Profiling.cpp ProfilingLayer.cpp
  USES jitscope_explain jitscope_jit)
target_include_directories(jitscope_orc_layers
  PUBLIC $<TARGET_PROPERTY:jitscope_runtime_abi,INTERFACE_INCLUDE_DIRECTORIES>)

# One archive, with the passes in it, for the host to link next to its own LLVM.
add_library(jitscope_orc STATIC)
foreach(part orc_layers jit explain lines lower instrument pass_support schema)
  target_sources(jitscope_orc PRIVATE $<TARGET_OBJECTS:jitscope_${part}>)
endforeach()
set_target_properties(jitscope_orc PROPERTIES
  EXPORT_NAME orc OUTPUT_NAME jitscope_orc_llvm${LLVM_VERSION_MAJOR} LINKER_LANGUAGE CXX)
target_link_libraries(jitscope_orc PUBLIC jitscope_rt)
target_compile_features(jitscope_orc INTERFACE cxx_std_17)
install(TARGETS jitscope_orc EXPORT jitscope COMPONENT development)
