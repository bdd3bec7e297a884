add_runtime_layer(
  SOURCES
    CallTree.cpp CompileLog.cpp FrameTable.cpp FunctionTable.cpp Node.cpp Tallies.cpp
    Tasks.cpp Timeline.cpp
  USES jitscope_runtime_os)
