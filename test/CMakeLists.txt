add_subdirectory(unit)
if(JITSCOPE_BUILD_PASSES)
  configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
endif()
