jitscope_add_component(jitscope_findings
  SOURCES
    Findings.cpp
  USES jitscope_analysis jitscope_text)
