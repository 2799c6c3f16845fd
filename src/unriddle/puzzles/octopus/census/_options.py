"""The options of a census, and the plan that they describe."""

import os
from typing import Any

from unriddle._base.errors import OptionError, OptionLimitError
from unriddle._base.feedback import option
from unriddle._base.limits import require_at_most
from unriddle._base.options import (
    MEMORY_LIMIT,
    SCHEDULER,
    TIME_LIMIT,
    Option,
    one_of,
    switch,
    whole_number,
)
from unriddle.puzzles.octopus._options import RULE_OPTIONS
from unriddle.puzzles.octopus._rules import Rules, require_few_enough
from unriddle.puzzles.octopus.census._plan import Plan

MAX_GRIDS = 10**13  # weeks of work for a core, even on the smallest shapes
MAX_SYMBOLIC_GRIDS = 10**18  # keeps every count within a machine word
MAX_BASE = 2**32  # keeps a sampled cell even to one part in 2^32
MAX_STEPS = 10**18
MAX_WORKERS = 4_096
USUAL_MAX_STEPS = 1_000_000


def _seed(value: Any) -> int:
    seed: int = whole_number(0)(value)
    if seed >= 2**64:
        raise ValueError("a whole number below 2^64")
    return seed


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise ValueError("the name of a file")
    return os.fsdecode(value)


OPTIONS = (
    *RULE_OPTIONS,
    Option(
        "samples",
        "--samples",
        "N",
        whole_number(1),
        "take N random grids; with --longest, run N epochs",
    ),
    Option("seed", "--seed", "S", _seed, "the seed of the random grids (default: 0)"),
    Option("exhaustive", "--all", None, switch, "take every grid of the shape"),
    Option("longest", "--longest", None, switch, "search for a long cycle, by default for 60 s"),
    Option(
        "method",
        "--method",
        "NAME",
        one_of("plain", "symbolic"),
        "plain (the default) runs each grid; symbolic counts all of them, far sooner",
    ),
    Option("symmetric", "--symmetric", None, switch, "take only grids mirrored along every axis"),
    Option(
        "max_steps",
        "--max-steps",
        "N",
        whole_number(1),
        "call a grid undecided if no state recurs in N steps (default: a million)",
    ),
    Option("workers", "--workers", "N", whole_number(1), "use N threads (default: one a core)"),
    SCHEDULER,
    Option("store", "--store", "FILE", _path, "keep finished work in FILE, and resume from it"),
    TIME_LIMIT._replace(help="stop after S seconds, with what is finished (default: no limit)"),
    MEMORY_LIMIT,
)


def plan_of(options: dict[str, Any]) -> Plan:
    """Return the plan for options that are each valid, or refuse them as a whole."""
    exhaustive, symbolic = options.get("exhaustive", False), options.get("method") == "symbolic"
    rules = rules_of(options)
    every, by_boxes = option("exhaustive"), option("method", "symbolic")
    if symbolic and (not exhaustive or "samples" in options):
        raise OptionError(
            f"{by_boxes} counts every grid, so it needs {every}, and no {option('samples')}"
        )
    if exhaustive == ("samples" in options):
        raise OptionError(f"choose one of {option('samples')} and {every}")
    if exhaustive and "seed" in options:
        raise OptionError(f"{every} takes every grid, so leave out {option('seed')}")
    if symbolic and "max_steps" in options:
        raise OptionError(f"{by_boxes} decides every grid, so leave out {option('max_steps')}")
    plan = Plan(
        rules,
        grids=options.get("samples", 0),
        seed=None if exhaustive else options.get("seed", 0),
        symmetric=options.get("symmetric", False),
        max_steps=options.get("max_steps", USUAL_MAX_STEPS),
        symbolic=symbolic,
    )
    require_at_most(plan.grids, MAX_GRIDS, "samples")
    require_at_most(plan.max_steps, MAX_STEPS, "steps a grid")
    return plan._replace(grids=_count_all(plan)) if exhaustive else plan


def rules_of(options: dict[str, Any]) -> Rules:
    """Return the rules, having checked what every kind of census needs of its options."""
    if "shape" not in options:
        raise OptionError(f"{option('shape')} is needed, such as 10x10")
    if "workers" in options and "scheduler" in options:
        raise OptionError(
            f"{option('scheduler')} brings its own workers, so leave out {option('workers')}"
        )
    rules = Rules(**{name: options[name] for name in Rules._fields if name in options})
    require_few_enough(rules.size)
    require_at_most(rules.base, MAX_BASE, "as the base of a census")
    require_at_most(options.get("workers", 1), MAX_WORKERS, "workers")
    return rules


def _count_all(plan: Plan) -> int:
    base, cells = plan.rules.base, plan.free_cells
    count: int | None = base**cells if cells * base.bit_length() <= 128 else None
    most = MAX_SYMBOLIC_GRIDS if plan.symbolic else MAX_GRIDS
    if count is None or count > most:
        in_full = f" = {count:,}" if count else ""
        advice = f"take some of them with {option('samples')}"
        if count and count <= MAX_SYMBOLIC_GRIDS:
            advice = f"count them with {option('method', 'symbolic')}, or {advice}"
        raise OptionLimitError(
            f"{option('exhaustive')} would take {base}^{cells}{in_full} grids, and could never "
            f"finish: the limit is {most:,}; {advice}"
        )
    return count
