"""Makes that many calls of the smallest jitted function, under XLA's tracer if asked.

Prints the median seconds of a call, over batches of 100.
"""

import statistics
import sys
import time

import jax
from jax._src.lib import _profiler

shift = jax.jit(lambda x: x + 1)
values = shift(jax.numpy.ones(3))
if sys.argv[2:] == ["traced"]:
    options = _profiler.ProfileOptions()
    options.python_tracer_level = 0
    session = _profiler.ProfilerSession(options)
batches = []
for _ in range(int(sys.argv[1]) // 100):
    start = time.perf_counter()
    for _ in range(100):
        shift(values)
    batches.append(time.perf_counter() - start)
print(statistics.median(batches) / 100)
if sys.argv[2:]:
    session.stop()
