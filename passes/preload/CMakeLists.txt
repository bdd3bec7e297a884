# Linked against neither LLVM nor the runtime: the process has both by then.
add_library(jitscope_preload MODULE Mcjit.cpp Preload.cpp)
set_target_properties(jitscope_preload PROPERTIES
  OUTPUT_NAME jitscope_preload_llvm${LLVM_VERSION_MAJOR})
target_link_libraries(jitscope_preload PRIVATE jitscope_orc_layers ${CMAKE_DL_LIBS})
# An LLVM that lacks one of our symbols must fail before the program starts, not in the middle.
target_link_options(jitscope_preload PRIVATE LINKER:-z,now LINKER:-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map $<$<CONFIG:Release>:-s>)
install(TARGETS jitscope_preload DESTINATION lib COMPONENT runtime)
