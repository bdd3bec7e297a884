add_runtime_layer(
  SOURCES
    AutomaticRecording.cpp CompileStatus.cpp Crashes.cpp Handle.cpp Keeper.cpp ProgramRun.cpp
    Recording.cpp
  USES jitscope_runtime_format)
