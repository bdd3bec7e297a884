add_runtime_layer(
  SOURCES
    Calls.cpp Counters.cpp ParallelLoops.cpp Process.cpp Sampler.cpp Thread.cpp
  USES jitscope_runtime_tree)
