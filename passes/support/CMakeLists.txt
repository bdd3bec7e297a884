jitscope_add_component(jitscope_pass_support
  SOURCES Effects.cpp ProbeCalls.cpp Tally.cpp
  USES jitscope_headers jitscope_llvm_headers)
