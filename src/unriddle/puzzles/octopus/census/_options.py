"""The options of a census, and the plan that they describe."""

import os
import re
from typing import Any

from unriddle._base.errors import InputError, LimitError
from unriddle._base.limits import require_at_most
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, Option, switch, whole_number
from unriddle.puzzles.octopus._options import RULE_OPTIONS
from unriddle.puzzles.octopus._rules import Rules, require_few_enough
from unriddle.puzzles.octopus.census._plan import Plan

MAX_GRIDS = 10**13  # weeks of work for a core, even on the smallest shapes
MAX_BASE = 2**32  # keeps a sampled cell even to one part in 2^32
MAX_STEPS = 10**18
MAX_WORKERS = 4_096
USUAL_MAX_STEPS = 1_000_000
_ADDRESS = r"((tcp|tls|ucx|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})"


def _seed(value: Any) -> int:
    seed: int = whole_number(0)(value)
    if seed >= 2**64:
        raise ValueError("a whole number below 2^64")
    return seed


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise ValueError("the name of a file")
    return os.fsdecode(value)


def _address(value: Any) -> str:
    address = re.fullmatch(_ADDRESS, value) if isinstance(value, str) else None
    if not address or not 0 < int(address["port"]) < 2**16:  # a larger port would wrap round
        raise ValueError("an address such as tcp://127.0.0.1:8786, with a port from 1 to 65535")
    return address[0]


OPTIONS = (
    *RULE_OPTIONS,
    Option("samples", "--samples", "N", whole_number(1), "take N random grids"),
    Option("seed", "--seed", "S", _seed, "the seed of the random grids (default: 0)"),
    Option("exhaustive", "--all", None, switch, "take every grid of the shape"),
    Option("symmetric", "--symmetric", None, switch, "take only grids mirrored along every axis"),
    Option(
        "max_steps",
        "--max-steps",
        "N",
        whole_number(1),
        "call a grid undecided if no state recurs in N steps (default: a million)",
    ),
    Option("workers", "--workers", "N", whole_number(1), "use N threads (default: one a core)"),
    Option("scheduler", "--scheduler", "ADDRESS", _address, "run on this Dask scheduler's workers"),
    Option("store", "--store", "FILE", _path, "keep finished work in FILE, and resume from it"),
    TIME_LIMIT._replace(help="stop after S seconds, with what is finished (default: no limit)"),
    MEMORY_LIMIT,
)


def plan_of(options: dict[str, Any]) -> Plan:
    """Return the plan for options that are each valid, or refuse them as a whole."""
    if "shape" not in options:
        raise InputError("--shape is needed, such as 10x10")
    exhaustive = options.get("exhaustive", False)
    if exhaustive == ("samples" in options):
        raise InputError("choose one of --samples N and --all")
    if exhaustive and "seed" in options:
        raise InputError("--all takes every grid, so leave out --seed")
    if "workers" in options and "scheduler" in options:
        raise InputError("--scheduler brings its own workers, so leave out --workers")
    plan = Plan(
        Rules(**{name: options[name] for name in Rules._fields if name in options}),
        grids=options.get("samples", 0),
        seed=None if exhaustive else options.get("seed", 0),
        symmetric=options.get("symmetric", False),
        max_steps=options.get("max_steps", USUAL_MAX_STEPS),
    )
    require_few_enough(plan.rules.size)
    require_at_most(plan.grids, MAX_GRIDS, "samples")
    require_at_most(plan.rules.base, MAX_BASE, "as the base of a census")
    require_at_most(plan.max_steps, MAX_STEPS, "steps a grid")
    require_at_most(options.get("workers", 1), MAX_WORKERS, "workers")
    return plan._replace(grids=_count_all(plan)) if exhaustive else plan


def _count_all(plan: Plan) -> int:
    base, cells = plan.rules.base, plan.free_cells
    count: int | None = base**cells if cells * base.bit_length() <= 128 else None
    if count is None or count > MAX_GRIDS:
        in_full = f" = {count:,}" if count else ""
        raise LimitError(
            f"--all would take {base}^{cells}{in_full} grids, and could never finish: "
            f"the limit is {MAX_GRIDS:,}; take some of them with --samples N"
        )
    return count
