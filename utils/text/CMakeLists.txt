jitscope_add_component(jitscope_text
  SOURCES
    Text.cpp Units.cpp
  USES absl::str_format absl::strings)
