"""A name that the first release's pickles hold. Only `pickle` imports this."""

from unriddle.engines.linear._lattice._program import Relaxation

__all__ = ["Relaxation"]
