jitscope_add_component(jitscope_instrument
  SOURCES
    Description.cpp Descriptors.cpp InstrumentPass.cpp Options.cpp
    Placement.cpp Selection.cpp SizeRule.cpp
  USES jitscope_pass_support)
