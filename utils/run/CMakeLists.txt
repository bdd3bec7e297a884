# A program of its own, so that the jitscope command does not need LLVM.
add_executable(jitscope-run-ir Entry.cpp Loader.cpp Main.cpp Saver.cpp)
target_link_libraries(jitscope-run-ir PRIVATE
  jitscope_orc jitscope_llvm jitscope_libffi)
set_target_properties(jitscope-run-ir PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS jitscope-run-ir COMPONENT runtime)
