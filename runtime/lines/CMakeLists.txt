add_runtime_layer(
  SOURCES
    CodeMap.cpp JitDump.cpp LoadedCode.cpp NativeLibraries.cpp PerfFiles.cpp RunningNode.cpp
    SourceLines.cpp
  USES jitscope_runtime_process)
