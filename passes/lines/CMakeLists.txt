jitscope_add_component(jitscope_lines
  SOURCES LineTable.cpp LostLines.cpp Tagging.cpp
  USES jitscope_pass_support jitscope_schema)
