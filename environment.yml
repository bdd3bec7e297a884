# The build tools for a Linux that is not Debian:
#   conda env create -f environment.yml && conda activate jitscope && utils/quickstart
name: jitscope
channels:
  - conda-forge
dependencies:
  - python=3.12
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - llvmdev=22.1
  - libabseil
  - cli11
  - libffi
  - nlohmann_json
  - zlib
  - zstd
  - libxml2-devel
  # For utils/check, which also needs Chromium, the stb headers, lcov 2, perf and flamegraph.pl
  # from your distribution.
  - clang=22.1
  - clang-tools=22.1
  - compiler-rt=22.1
  - go
  - gtest
  - lit
  - nodejs
  - pkg-config
  - valgrind
