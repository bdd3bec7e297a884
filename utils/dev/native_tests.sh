# The C++ tests and lit, for utils/check and utils/check-llvm. Source this after set_up.

run_native_tests() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error "${@:2}"
  "$llvm_bin/lit" --succinct --verbose --no-progress-bar "$1/test"
}

# check_other_llvm MAJOR
check_other_llvm() {
  local prefix=$PWD/build/llvm$1/env folder=build/llvm$1/build
  install_other_llvm "$1" "clang-$1=$1.1" "clang-tools=$1.1" "compiler-rt=$1.1"

  say "Building for LLVM $1, and testing that"
  # That LLVM needs its own, newer libstdc++. Its clang must use this system's C library.
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING \
    -DJITSCOPE_BUILD_TESTS=ON -DJITSCOPE_LLVM_MAJOR="$1" -DLLVM_DIR="$prefix/lib/cmake/llvm" \
    -DCMAKE_EXE_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib" \
    -DJITSCOPE_TEST_CLANG_FLAGS="--no-default-config --gcc-toolchain=/usr --sysroot=/" \
    -DJITSCOPE_TEST_OTHER_TOOLS="$llvm_bin"
  cmake --build "$folder" --parallel "$(nproc)" --target JitscopePlugin jitscope_bridge \
    jitscope_capi jitscope_preload jitscope-run-ir jitscope_orc_tests -- --quiet
  # These use no LLVM, and have been built and tested already.
  cp build/bin/jitscope "$folder/bin"
  cp build/lib/libjitscope_rt_tsan.so "$folder/lib"
  run_native_tests "$folder" --tests-regex orc
}
