"""The options of an integer search, for the command and for `Model` alike."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from unriddle._base.limits import require_at_most
from unriddle._base.options import SCHEDULER, Option, whole_number
from unriddle.engines.linear._solve._solver import Options

_MAX_WORKERS = 4_096


def _share(value: Any) -> Fraction:
    try:
        is_percent = isinstance(value, str) and value.endswith("%")
        share = Fraction(str(float(value[:-1] if is_percent else value))) / (
            100 if is_percent else 1
        )
        if share >= 0 and not isinstance(value, bool):
            return share
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError("a share from 0 up, such as 0.01 or 1%")


SEARCH_OPTIONS = (
    Option(
        "gap", "--gap", "G", _share, "stop within G of the optimum, as 0.01 or 1%% (default: 0)"
    ),
    Option("node_limit", "--node-limit", "N", whole_number(0), "stop after N nodes"),
    Option("workers", "--workers", "N", whole_number(1), "search with N workers (default: 1)"),
    SCHEDULER,
)


def search_options(given: Mapping[str, Any]) -> Options:
    """Check those of the options that are given, or raise InputError."""
    chosen = (each for each in SEARCH_OPTIONS if given.get(each.name) is not None)
    options = Options(**{each.name: each.check(given[each.name]) for each in chosen})
    require_at_most(options.workers, _MAX_WORKERS, "workers")
    return options
