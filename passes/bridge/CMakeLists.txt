# Static and hidden: a second, visible LLVM would crash the host's own.
llvm_map_components_to_libnames(llvm_libraries
  analysis bitreader bitwriter core debuginfodwarf transformutils vectorize
  ${LLVM_NATIVE_ARCH}Desc ${LLVM_NATIVE_ARCH}Disassembler ${LLVM_NATIVE_ARCH}Info)

add_library(jitscope_bridge SHARED Bridge.cpp Lines.cpp)
set_target_properties(jitscope_bridge PROPERTIES
  EXPORT_NAME bridge OUTPUT_NAME jitscope_bridge_llvm${LLVM_VERSION_MAJOR})
target_link_libraries(jitscope_bridge PUBLIC jitscope_headers
  PRIVATE jitscope_explain jitscope_jit jitscope_small ${llvm_libraries})
target_link_options(jitscope_bridge PRIVATE LINKER:--as-needed $<$<CONFIG:Release>:-s>)
jitscope_export_c_abi_only(jitscope_bridge)
install(TARGETS jitscope_bridge EXPORT jitscope COMPONENT runtime)
