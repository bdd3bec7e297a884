"""Every use of Numba's internals. host.py is the way in."""
