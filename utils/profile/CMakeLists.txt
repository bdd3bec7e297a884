jitscope_add_component(jitscope_profile
  SOURCES
    Lines.cpp Merge.cpp Parts.cpp Reader.cpp Record.cpp
  USES absl::statusor absl::strings nlohmann_json::nlohmann_json)
