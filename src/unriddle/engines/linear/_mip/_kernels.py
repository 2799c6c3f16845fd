"""The compiled search's kernels, each loaded after those that it cimports. All are None or none."""

from typing import TYPE_CHECKING

from unriddle._native import kernels
from unriddle.engines.linear._lp._linear_program import _simplex_kernel

if TYPE_CHECKING:
    from unriddle.engines.linear._mip import (
        _branching_kernel,
        _counting_kernel,
        _domain_kernel,
        _log_kernel,
        _node_lp_kernel,
        _probing_kernel,
        _separation_kernel,
        _tree_kernel,
    )
else:
    _log_kernel = kernels.load_after(__package__, "_log")
    _domain_kernel = kernels.load_after(__package__, "_domain")
    _node_lp_kernel = kernels.load_after(__package__, "_safe_bound", "_node_lp")
    _probing_kernel = kernels.load_after(__package__, "_cuts", "_probing")
    _separation_kernel = kernels.load_after(__package__, "_rounding", "_separation")
    _branching_kernel = kernels.load_after(__package__, "_branching")
    _counting_kernel = kernels.load_after(__package__, "_counting")
    _tree_kernel = kernels.load_after(__package__, "_nodes", "_tree")

__all__ = [
    "_branching_kernel",
    "_counting_kernel",
    "_domain_kernel",
    "_log_kernel",
    "_node_lp_kernel",
    "_probing_kernel",
    "_separation_kernel",
    "_simplex_kernel",
    "_tree_kernel",
]
