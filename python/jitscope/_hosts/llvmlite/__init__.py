"""JITs on llvmlite other than Numba. Each asks for its probes itself, so this has no Host."""
