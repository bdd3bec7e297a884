# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where jitscope is installed>
cmake_minimum_required(VERSION 3.25)
# LLVM's package needs C++ to be enabled.
project(collatz LANGUAGES C CXX)

find_package(jitscope REQUIRED CONFIG)
find_package(LLVM ${jitscope_LLVM_MAJOR}.1 REQUIRED CONFIG
  HINTS /usr/lib/llvm-${jitscope_LLVM_MAJOR})

add_executable(collatz collatz.c)
target_include_directories(collatz SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(collatz PRIVATE jitscope::llvm LLVM)
