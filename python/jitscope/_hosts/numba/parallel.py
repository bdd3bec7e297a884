"""Carries the launching call to the workers of a parallel loop, on any threading layer."""

from typing import Any

from llvmlite import binding

from jitscope._ffi.function import LAUNCHER
from jitscope._hosts.numba import compilations, contents
from jitscope._hosts.numba.original import Original
from jitscope._run import active

# Stands between Numba's launcher and numba_parallel_for, and between that and the loop's body.
# `job` holds a jitscope_launch, the body, and the body's own data.
_SHIM = """
%job = type { [4 x i64], ptr, ptr }

declare void @numba_parallel_for(ptr, ptr, ptr, ptr, ptr, i64, i64, i64)
declare void @__jitscope_launch_begin(ptr)
declare void @__jitscope_launch_end(ptr, i64)
declare void @__jitscope_chunk_begin(ptr, ptr)
declare void @__jitscope_chunk_end(ptr, ptr)

define internal void @__jitscope_run_chunk(ptr %args, ptr %sizes, ptr %steps, ptr %job) {
  %chunk = alloca [2 x i64]
  %body.field = getelementptr %job, ptr %job, i32 0, i32 1
  %data.field = getelementptr %job, ptr %job, i32 0, i32 2
  %body = load ptr, ptr %body.field
  %data = load ptr, ptr %data.field
  call void @__jitscope_chunk_begin(ptr %job, ptr %chunk)
  call void %body(ptr %args, ptr %sizes, ptr %steps, ptr %data)
  call void @__jitscope_chunk_end(ptr %job, ptr %chunk)
  ret void
}

define linkonce_odr void @__jitscope_parallel_for(ptr %body, ptr %args, ptr %sizes, ptr %steps,
                                                  ptr %data, i64 %rank, i64 %arrays, i64 %threads) {
  %job = alloca %job
  %body.field = getelementptr %job, ptr %job, i32 0, i32 1
  %data.field = getelementptr %job, ptr %job, i32 0, i32 2
  store ptr %body, ptr %body.field
  store ptr %data, ptr %data.field
  call void @__jitscope_launch_begin(ptr %job)
  call void @numba_parallel_for(ptr @__jitscope_run_chunk, ptr %args, ptr %sizes, ptr %steps,
                                ptr %job, i64 %rank, i64 %arrays, i64 %threads)
  call void @__jitscope_launch_end(ptr %job, i64 %threads)
  ret void
}
"""


def note_loop_line(original: Original, *args: Any, **kwargs: Any) -> Any:
    _lowering, loop, *_ = args
    result = original(*args, **kwargs)
    if compilation := compilations.current():
        compilation.loop_line = max(loop.loc.line or 0, 0)
    return result


def build_launcher(original: Original, *args: Any, **kwargs: Any) -> Any:
    launcher = original(*args, **kwargs)
    if active.options is None:
        return launcher

    # A parallel ufunc's loop is its kernel. A prange belongs to the function being compiled.
    owner = contents.get(args[0]).body
    compilation = compilations.current()
    if owner is None and compilation and compilation.source:
        owner = compilation.function
        owner = owner._replace(line=compilation.loop_line or owner.line)
    if owner is not None:
        library = launcher.library
        contents.edit(library).sites.append(owner._replace(role=LAUNCHER, symbol=launcher.name))
        library.get_function("numba_parallel_for").name = "__jitscope_parallel_for"
        shim = binding.parse_assembly(_SHIM)
        shim.triple = library._final_module.triple
        library.add_llvm_module(shim)
    return launcher
