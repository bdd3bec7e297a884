add_runtime_layer(
  SOURCES
    AtomicFile.cpp Console.cpp CpuTimer.cpp EmergencyHeap.cpp FatalSignals.cpp Folder.cpp
    OutputPath.cpp OwnProcess.cpp StatusLine.cpp StopTheWorld.cpp Stream.cpp System.cpp
    ThreadClock.cpp
  USES jitscope_runtime_support Threads::Threads rt ${CMAKE_DL_LIBS})
