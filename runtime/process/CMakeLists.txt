add_runtime_layer(
  SOURCES
    Calls.cpp CallSites.cpp Counters.cpp LiveMemory.cpp OwnStack.cpp ParallelLoops.cpp Process.cpp
    Sampler.cpp Samples.cpp Thread.cpp
  USES jitscope_runtime_tree)
