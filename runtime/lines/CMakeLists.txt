add_runtime_layer(
  SOURCES
    CodeMap.cpp LoadedCode.cpp SourceLines.cpp
  USES jitscope_runtime_process)
