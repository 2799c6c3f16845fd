"""Ask the CPU which builds of the other kernels it can run."""

from cython.cimports.unriddle._native.native import cpu_vector_level


def widest_vectors() -> int:
    """Return 2 for AVX-512, 1 for AVX2, and otherwise 0."""
    return int(cpu_vector_level())
