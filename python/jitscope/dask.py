"""Profiling every worker of a dask.distributed cluster.

with jitscope.dask.profile(client) as p:
    result.compute()
print(p.report("functions"))
"""

from jitscope._integrations.dask import profile

__all__ = ["profile"]
