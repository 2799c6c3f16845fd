"""Run a Python generator, unchanged, with each of its random choices recorded or dictated.

Every method of `random` comes down to `randrange`, `_randbelow`, `random` or `getrandbits`, so
those four are replaced. Left alone they give just what they would have, and the output is that
of `python gen.py SEED`.

This file is also run as a script by the generator's own Python, which may be old and lack this
package, so it needs only the standard library: `steering.py PLAN gen.py ... SEED`.
"""

from __future__ import annotations

import io
import json
import os
import random
import sys
import threading
from contextlib import suppress
from typing import Any

GAVE_UP = 99  # the exit status when the dictated choices lead nowhere

_Random = random.Random
_FRACTIONS = 2**53


class _Chooser:
    """Makes the choices. A plan may hold:

    values    the choices in order, by the place in the source that asks
    most      how many may be asked for: a loop that waits for a new value might never end
    fresh     whether those beyond `values` are random, and not the simplest
    redraw    a seed for those, in place of the script's own
    """

    def __init__(self, plan: dict[str, Any]) -> None:
        self.made: list[tuple[str, int, int, int]] = []  # place, least, most, value
        self._by_place = {at: iter(values) for at, values in plan.get("values", {}).items()}
        self._most, self._fresh = plan.get("most"), plan.get("fresh", True)
        self._redraw = _Random(plan["redraw"]) if "redraw" in plan else None

    def choose(self, least: int, most: int, natural: int) -> int:
        if len(self.made) == self._most:
            os._exit(GAVE_UP)
        frame: Any = sys._getframe(2)
        while frame.f_back and frame.f_globals.get("__name__") in ("random", __name__):
            frame = frame.f_back
        caller = frame.f_back or frame  # since scripts wrap `randint` in a function of their own
        place = f"{frame.f_lineno}:{frame.f_lasti}:{caller.f_lineno}:{caller.f_lasti}"
        value: int | None = next(self._by_place.get(place) or iter(()), None)
        if value is None and self._fresh:
            value = self._redraw.randint(least, most) if self._redraw else natural
        elif value is None:
            value = 0
        value = min(max(value, least), most)
        self.made.append((place, least, most, value))
        return value


def _seeded(seeds: random.Random) -> Any:
    class Seeded(_Random):
        def seed(self, a: Any = None, version: int = 2) -> None:
            super().seed(seeds.getrandbits(64) if a is None else a, version)

    return Seeded


def _steered(seeded: Any, chooser: _Chooser) -> Any:
    class Steered(seeded):  # type: ignore[misc]
        _shuffling = False

        def _natural_below(self, n: int) -> int:
            while True:
                value: int = super().getrandbits(n.bit_length())
                if value < n:
                    return value

        def _randbelow(self, n: int) -> int:
            if n < 1:
                return 0
            offset = n - 1 if self._shuffling else 0  # the simplest shuffle moves nothing
            return chooser.choose(-offset, n - 1 - offset, self._natural_below(n) - offset) + offset

        def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
            if type(start) is type(stop) is int and start < stop and step == 1:
                return chooser.choose(start, stop - 1, start + self._natural_below(stop - start))
            return int(super().randrange(start, stop, *[step] * (step != 1)))

        def shuffle(self, x: Any) -> None:
            self._shuffling = True
            try:
                super().shuffle(x)
            finally:
                self._shuffling = False

        def random(self) -> float:
            natural = int(super().random() * _FRACTIONS)
            return chooser.choose(0, _FRACTIONS - 1, natural) / _FRACTIONS

        def getrandbits(self, k: int) -> int:
            natural = super().getrandbits(k)
            return chooser.choose(0, 2**k - 1, natural)

    return Steered


def steer(plan: dict[str, Any], argv: list[str]) -> int:
    """Run the script, write its choices to the plan's `log`, and return its exit status."""
    chooser = _Chooser(plan)
    steered = _seeded(_Random(plan["seed"]))  # a script that sets no seed is repeatable too
    if "log" in plan:
        steered = _steered(steered, chooser)
    shared = steered()
    for name in random.__all__:
        if isinstance(getattr(getattr(random, name), "__self__", None), _Random):
            setattr(random, name, getattr(shared, name))
    vars(random).update(Random=steered, SystemRandom=steered, _inst=shared)
    sys.argv = argv
    sys.path.insert(0, os.path.dirname(os.path.realpath(argv[0])))
    # Buffered, even in a fork of a Python that is not.
    sys.stdout = stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    status = _run_script(argv[0])
    for stream in (sys.stdout, stdout, sys.stderr):
        if not getattr(stream, "closed", False):
            stream.flush()
    if "log" in plan:
        with open(plan["log"], "w") as log:
            log.write(json.dumps(chooser.made))
    return status


def _run_script(path: str) -> int:
    import atexit

    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = os.path.abspath(path)
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(module))
    except SystemExit as leaving:
        if isinstance(leaving.code, int) and leaving.code:
            return leaving.code
        if leaving.code:
            sys.stderr.write(f"{leaving.code}\n")
            return 1
    except BaseException as error:
        import traceback

        frames = error.__traceback__
        traceback.print_exception(type(error), error, frames and frames.tb_next)
        return 1
    for thread in threading.enumerate():  # a deep recursion is often run in one
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    for value in list(vars(module).values()):  # Python would flush the script's own files on exit
        stream = getattr(value, "__self__", None) if type(value) is type(len) else value
        if isinstance(stream, io.IOBase):
            with suppress(OSError, ValueError):
                stream.flush()
    return 0


if __name__ == "__main__":
    _this_module = sys.modules[__name__]  # kept alive while the script takes its name
    __name__ = "unriddle_steering"
    del sys.path[0]
    with open(sys.argv[1]) as _plan:
        sys.exit(steer(json.load(_plan), sys.argv[2:]))
