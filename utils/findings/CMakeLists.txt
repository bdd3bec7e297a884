jitscope_list_sources(rules Rules.def rules/@.cpp)
jitscope_add_component(jitscope_findings
  SOURCES
    Rules.cpp causes/CompileCosts.cpp causes/LoopCauses.cpp causes/Packages.cpp causes/Reasons.cpp
    causes/WorkShares.cpp ${rules}
  USES jitscope_analysis jitscope_text)
