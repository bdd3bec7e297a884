jitscope_add_component(jitscope_lower
  SOURCES LowerPass.cpp Strip.cpp
  USES jitscope_pass_support)
