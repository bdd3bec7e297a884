find_package(GTest REQUIRED CONFIG)

add_executable(jitscope_unit_tests
  AtomicFileTest.cpp CallTreeTest.cpp CompileLogTest.cpp OverheadTest.cpp
  ReaderTest.cpp ReportTest.cpp RoundTripTest.cpp ThreadClockTest.cpp TotalsTest.cpp
  XlaImportTest.cpp)
target_link_libraries(jitscope_unit_tests PRIVATE
  jitscope_runtime jitscope_report GTest::gtest_main)
add_test(NAME unit COMMAND jitscope_unit_tests)

# Apart, since it uses the shared runtime as a program would.
add_executable(jitscope_recorder_tests NativeWrapperTest.cpp RecorderTest.cpp)
target_link_libraries(jitscope_recorder_tests PRIVATE
  jitscope_rt jitscope_analysis GTest::gtest_main)
add_test(NAME recorder COMMAND jitscope_recorder_tests)

if(JITSCOPE_BUILD_PASSES)
  add_executable(jitscope_orc_tests OrcTest.cpp)
  target_link_libraries(jitscope_orc_tests PRIVATE
    jitscope_orc jitscope_llvm jitscope_analysis GTest::gtest_main)
  add_test(NAME orc COMMAND jitscope_orc_tests)
endif()
