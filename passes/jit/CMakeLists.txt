jitscope_add_component(jitscope_jit
  SOURCES WholeModule.cpp
  USES jitscope_instrument jitscope_lower)
