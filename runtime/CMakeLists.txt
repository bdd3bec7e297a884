find_package(Threads REQUIRED)

jitscope_add_component(jitscope_runtime
  SOURCES
    AtomicFile.cpp Calibration.cpp CallTree.cpp Children.cpp CodeMap.cpp CompileLog.cpp
    Console.cpp CpuTimer.cpp FatalSignals.cpp FunctionTable.cpp Handle.cpp Import.cpp JsonLine.cpp
    Keeper.cpp LineSampling.cpp LineWriter.cpp Node.cpp OutputPath.cpp Process.cpp
    ProfileWriter.cpp ProgramRun.cpp Pruning.cpp Recording.cpp Sampler.cpp SpanRecords.cpp
    StopTheWorld.cpp Stream.cpp Tasks.cpp Thread.cpp ThreadClock.cpp ThreadSnapshot.cpp Timeline.cpp
    xla/Calls.cpp xla/Executables.cpp xla/Importer.cpp xla/Passes.cpp xla/Places.cpp
    xla/Program.cpp xla/RunTree.cpp xla/Trace.cpp
  USES jitscope_headers jitscope_protozero Threads::Threads rt)
target_compile_definitions(jitscope_runtime PRIVATE
  JITSCOPE_VERSION="${PROJECT_VERSION}")

add_library(jitscope_rt SHARED
  AutomaticRecording.cpp BlockProbes.cpp Lines.cpp NativeWrapper.cpp
  ParallelProbes.cpp Probes.cpp PythonHost.cpp PythonProcess.cpp PythonXla.cpp
  Recorder.cpp Regions.cpp Symbols.cpp)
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
