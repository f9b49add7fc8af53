"""The CPU's inner loops, which Numba compiles. Each has a plain torch twin for other devices."""
