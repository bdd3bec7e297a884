jitscope_add_component(jitscope_small
  SOURCES Callees.cpp Harm.cpp Sums.cpp
  USES jitscope_instrument)
