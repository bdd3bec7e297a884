find_package(Threads REQUIRED)

jitscope_add_component(jitscope_runtime
  SOURCES
    os/AtomicFile.cpp snapshot/Calibration.cpp tree/CallTree.cpp format/Children.cpp lines/CodeMap.cpp tree/CompileLog.cpp
    os/Console.cpp os/CpuTimer.cpp os/FatalSignals.cpp tree/FunctionTable.cpp recording/Handle.cpp snapshot/Import.cpp format/JsonLine.cpp
    recording/Keeper.cpp lines/LineSampling.cpp format/LineWriter.cpp tree/Node.cpp os/OutputPath.cpp process/Process.cpp
    format/ProfileWriter.cpp recording/ProgramRun.cpp snapshot/Pruning.cpp recording/Recording.cpp process/Sampler.cpp format/SpanRecords.cpp
    os/StopTheWorld.cpp os/Stream.cpp tree/Tasks.cpp process/Thread.cpp os/ThreadClock.cpp snapshot/ThreadSnapshot.cpp tree/Timeline.cpp
    importers/xla/Calls.cpp importers/xla/Executables.cpp importers/xla/Importer.cpp importers/xla/Passes.cpp importers/xla/Places.cpp
    importers/xla/Program.cpp importers/xla/RunTree.cpp importers/xla/Trace.cpp
  USES jitscope_headers jitscope_protozero Threads::Threads rt)
target_compile_definitions(jitscope_runtime PRIVATE
  JITSCOPE_VERSION="${PROJECT_VERSION}")

add_library(jitscope_rt SHARED
  recording/AutomaticRecording.cpp abi/BlockProbes.cpp abi/Lines.cpp abi/NativeWrapper.cpp
  abi/ParallelProbes.cpp abi/Probes.cpp abi/PythonHost.cpp abi/PythonProcess.cpp abi/PythonXla.cpp
  abi/Recorder.cpp abi/Regions.cpp abi/Symbols.cpp)
set_target_properties(jitscope_rt PROPERTIES EXPORT_NAME rt)
target_link_libraries(jitscope_rt
  PUBLIC jitscope_headers PRIVATE jitscope_runtime jitscope_libffi)
jitscope_export_c_abi_only(jitscope_rt)
# One probe calls another directly, and not through the PLT.
target_link_options(jitscope_rt PRIVATE LINKER:-Bsymbolic-functions)
# Compiled code and the sampler may outlive a dlclose.
target_link_options(jitscope_rt PRIVATE LINKER:-z,nodelete)
# Its own copy, so that it never calls a program's replacement of operator new.
if(NOT JITSCOPE_SANITIZED)
  target_link_options(jitscope_rt PRIVATE -static-libstdc++)
endif()
install(TARGETS jitscope_rt EXPORT jitscope COMPONENT runtime)

# A timed probe passes through several files.
if(NOT JITSCOPE_SANITIZED AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_target_properties(jitscope_runtime jitscope_rt PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()
