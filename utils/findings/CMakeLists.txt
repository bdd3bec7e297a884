jitscope_list_sources(rules Rules.def @.cpp)
jitscope_add_component(jitscope_findings
  SOURCES
    CompileCosts.cpp Rules.cpp causes/LoopCauses.cpp causes/Reasons.cpp causes/WorkShares.cpp ${rules}
  USES jitscope_analysis jitscope_text)
