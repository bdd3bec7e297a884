# Clients of the public headers, which stand for programs that were written against a release.
# They stop compiling or linking if a promise is broken. Add to them, but never change or remove
# what they check.

function(jitscope_add_client name source)
  add_executable(jitscope_${name}_client ${source})
  target_link_libraries(jitscope_${name}_client PRIVATE ${ARGN})
  # A client may use older standards than jitscope itself does.
  set_target_properties(jitscope_${name}_client PROPERTIES C_STANDARD 11 CXX_STANDARD 17)
  target_compile_options(jitscope_${name}_client PRIVATE -O0)
  add_test(NAME surface-${name} COMMAND jitscope_${name}_client)
endfunction()

# The client of a C library must also use all that the library makes public.
function(jitscope_add_c_client name source library)
  jitscope_add_client(${name} ${source} ${library})
  add_test(NAME surface-${name}-exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-exports
    ${CMAKE_NM} $<TARGET_FILE:${library}> $<TARGET_FILE:jitscope_${name}_client>)
endfunction()

jitscope_add_c_client(runtime RuntimeClient.c jitscope_rt)
if(JITSCOPE_BUILD_PASSES)
  jitscope_add_c_client(bridge BridgeClient.c jitscope_bridge)
  jitscope_add_c_client(llvm LlvmClient.c jitscope_capi)
  target_link_libraries(jitscope_llvm_client PRIVATE jitscope_llvm)
  jitscope_add_client(cxx CxxClient.cpp jitscope_orc jitscope_llvm)
endif()
