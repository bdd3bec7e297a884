# Linked against no LLVM library: the program supplies the symbols.
add_library(jitscope_capi SHARED CApi.cpp)
set_target_properties(jitscope_capi PROPERTIES
  EXPORT_NAME llvm OUTPUT_NAME jitscope_llvm${LLVM_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
target_link_libraries(jitscope_capi PUBLIC jitscope_rt PRIVATE jitscope_orc_layers)
target_link_options(jitscope_capi PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/c_abi.map)
install(TARGETS jitscope_capi EXPORT jitscope COMPONENT development)
