jitscope_add_component(jitscope_lower
  SOURCES
    CountGroups.cpp FastPath.cpp InlinedCalls.cpp LowerPass.cpp Promotion.cpp Strip.cpp
    Tallying.cpp TallyPlan.cpp Versioning.cpp
  USES jitscope_pass_support)
