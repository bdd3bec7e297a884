add_runtime_layer(
  SOURCES
    Calibration.cpp Import.cpp Pruning.cpp ThreadSnapshot.cpp UnrecordedThreads.cpp
  USES jitscope_runtime_lines)
