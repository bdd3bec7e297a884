jitscope_add_component(jitscope_export
  SOURCES Export.cpp Lcov.cpp
  USES jitscope_profile)
