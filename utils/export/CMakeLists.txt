find_package(ZLIB REQUIRED)
jitscope_add_component(jitscope_export
  SOURCES
    Callgrind.cpp Chrome.cpp Export.cpp Folded.cpp Lcov.cpp Names.cpp Pprof.cpp Pstats.cpp
  USES jitscope_analysis jitscope_text jitscope_protozero ZLIB::ZLIB)
