"""jitscope.now() in jitted code. It calls the C library by name, so the code can be cached."""

import time
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin

from jitscope._run.clock import now

_INT, _LONG = ir.IntType(32), ir.IntType(64)


def _lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    timespec = cgutils.alloca_once(builder, _LONG, size=2)
    read = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_INT, [_INT, timespec.type]), "clock_gettime"
    )
    builder.call(read, [_INT(time.CLOCK_MONOTONIC), timespec])
    seconds, nanoseconds = (builder.load(builder.gep(timespec, [_INT(i)])) for i in range(2))
    return builder.add(builder.mul(seconds, _LONG(1_000_000_000)), nanoseconds)


lower_builtin(now)(_lower)
TYPE = types.Function(templates.make_concrete_template("now", now, [types.int64()]))
