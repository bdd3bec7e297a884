"""Probed code in another tool's cache has this function pickled, under this name."""

from jitscope._hosts.numba.linking import link_runtime

__all__ = ["link_runtime"]
