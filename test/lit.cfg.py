# ruff: noqa: F821 (lit provides `config` and `lit_config`)
import os
import platform
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(config.build_dir)

config.name = "jitscope"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "fuzz", "python", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
tools = Path(config.llvm_tools_dir)
# conda-forge keeps FileCheck in libexec.
search_path = [build / "bin", tools, tools.parent / "libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, search_path))
config.available_features.add(platform.machine())
config.available_features.add(f"llvm-{config.llvm_major}")
if all(map(shutil.which, ["aarch64-linux-gnu-g++", "qemu-aarch64", "qemu-x86_64"])):
    config.available_features.add("emulators")
elif os.environ.get("CI"):
    lit_config.fatal("CI needs qemu-user and g++-aarch64-linux-gnu")


def substitute(name, *words):
    config.substitutions.append((name, shlex.join(map(str, words))))


substitute("%opt", "opt", f"-load-pass-plugin={build}/lib/JitscopePlugin.so")
if config.other_tools:
    config.available_features.add("other-llvm")
    substitute("%other_llvm", config.other_tools)
substitute("%lli", "lli", f"--dlopen={build}/lib/libjitscope_rt.so")
substitute("%execute", sys.executable, tests / "execution/Inputs/execute.py", build)
substitute("%calls", sys.executable, tests / "execution/Inputs/calls.py")
substitute("%ir", tests / "passes")
substitute("%include", tests.parent / "include")
substitute("%examples", tests.parent / "examples")
substitute("%source", tests.parent)
substitute("%build", build)
substitute("%python", sys.executable)
substitute("%cmake", config.cmake)
substitute("%cxx", config.cxx)
substitute("%link_flags", *config.link_flags.split())
clang = tools / f"clang-{config.llvm_major}"
substitute("%clangxx", clang, "--driver-mode=g++", *config.clang_flags)
substitute("%clang", clang, *config.clang_flags)

# As one translation unit, which compiles five times as fast.
needs_libraries = ("abi/NativeWrapper", "abi/Importers", "importers/")
runtime = [file for file in config.runtime_sources if not any(map(file.count, needs_libraries))]
substitute("%runtime_without_libffi", *(f"-include{file}" for file in runtime))

link = [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib"]
substitute("%profiled", f"-fpass-plugin={build}/lib/JitscopePlugin.so", *link, "-ljitscope_rt")
substitute("%linked", *link, "-ljitscope_rt")
substitute("%sanitized_runtime", *link, "-ljitscope_rt_tsan")
substitute(
    "%toolchain",
    "-GNinja",
    f"-DLLVM_DIR={config.llvm_cmake_dir}",
    f"-DCMAKE_CXX_COMPILER={config.cxx}",
    f"-DCMAKE_EXE_LINKER_FLAGS={config.link_flags}",
)

# IR can have the expected shape and still be wrong, so each shape test is also run.
for shape in (tests / "passes").glob("*/*.ll"):
    twin = tests / "execution" / shape.parent.name / f"{shape.stem}.test"
    if shape.parent.name != "Inputs" and not twin.exists():
        lit_config.fatal(f"{shape} has no twin in test/execution")
