"""Every use of JAX's internals. host.py is the way in."""
