# A program of its own, so that the jitscope command does not need LLVM.
add_executable(jitscope-run-ir Launcher.cpp)
add_library(jitscope_run_ir MODULE Entry.cpp Loader.cpp Main.cpp)
add_dependencies(jitscope-run-ir jitscope_run_ir)
target_link_libraries(jitscope-run-ir PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(jitscope_run_ir PRIVATE jitscope_orc jitscope_llvm_headers jitscope_libffi)
# For host.h. The runtime itself comes from the shared library.
target_include_directories(jitscope_run_ir PRIVATE
  $<TARGET_PROPERTY:jitscope_runtime_abi,INTERFACE_INCLUDE_DIRECTORIES>)
if(NOT JITSCOPE_LLVM_LIBRARY)
  target_link_libraries(jitscope_run_ir PRIVATE jitscope_llvm)
endif()
target_link_options(jitscope_run_ir PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/c_abi.map)

# A wheel is for other machines, where this one's path means nothing.
if(JITSCOPE_PORTABLE)
  set(JITSCOPE_LLVM_LIBRARY "")
endif()
target_compile_definitions(jitscope-run-ir PRIVATE
  JITSCOPE_LLVM_MAJOR=${JITSCOPE_LLVM_MAJOR} JITSCOPE_LLVM_LIBRARY="${JITSCOPE_LLVM_LIBRARY}")
set_target_properties(jitscope-run-ir jitscope_run_ir PROPERTIES
  BUILD_RPATH "$ORIGIN/../lib" INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS jitscope-run-ir COMPONENT runtime)
install(TARGETS jitscope_run_ir DESTINATION lib COMPONENT runtime)
