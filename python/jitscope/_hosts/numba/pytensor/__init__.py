"""PyTensor's Numba back end: names, source and origins for the code that it generates."""
