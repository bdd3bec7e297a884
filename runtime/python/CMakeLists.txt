add_runtime_layer(
  SOURCES
    Layout.cpp LineTable.cpp MemoryCopy.cpp Objects.cpp PythonSampler.cpp RawStack.cpp
    StackNamer.cpp
  USES jitscope_runtime_process ${CMAKE_DL_LIBS})
