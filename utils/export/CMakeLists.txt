find_package(ZLIB REQUIRED)
jitscope_list_sources(exporters Exporters.def @.cpp)
jitscope_add_component(jitscope_export
  SOURCES Names.cpp ${exporters}
  USES jitscope_analysis jitscope_text ZLIB::ZLIB)
