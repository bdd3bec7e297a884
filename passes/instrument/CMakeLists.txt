jitscope_add_component(jitscope_instrument
  SOURCES
    Allocations.cpp Blocks.cpp Description.cpp Descriptors.cpp GilWaits.cpp
    InstrumentPass.cpp Options.cpp Placement.cpp Selection.cpp SizeRule.cpp
    TailCalls.cpp Unwinding.cpp
  USES jitscope_pass_support)
