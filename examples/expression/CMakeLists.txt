# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where jitscope is installed>
# cmake --build build --target profile
cmake_minimum_required(VERSION 3.25)
project(expression LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(jitscope REQUIRED CONFIG)
find_package(LLVM ${jitscope_LLVM_MAJOR}.1 REQUIRED CONFIG
  HINTS /usr/lib/llvm-${jitscope_LLVM_MAJOR})

add_executable(expression Compiler.cpp Main.cpp Parser.cpp)
target_include_directories(expression SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(expression PRIVATE jitscope::orc LLVM)

add_custom_target(profile
  COMMAND expression ${PROJECT_SOURCE_DIR}/demo.expr
  COMMAND jitscope::cli report --view tree
  COMMAND jitscope::cli report --view signatures
  COMMAND jitscope::cli report --view compilations)
