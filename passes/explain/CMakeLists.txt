jitscope_add_component(jitscope_explain
  SOURCES
    Accesses.cpp Analyses.cpp ArrayArguments.cpp Calls.cpp Disassembly.cpp Exits.cpp Explainer.cpp
    Loops.cpp Precision.cpp Vectoriser.cpp Wraparound.cpp
  USES jitscope_lines jitscope_lower)
