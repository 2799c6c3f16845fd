"""Everything that the command line writes: results on stdout, the rest on stderr."""

from __future__ import annotations

import os
import sys
from time import monotonic

from unriddle._base import feedback
from unriddle._base.answer import as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TextIO

_QUIET_SECONDS = 1  # work shorter than this shows no progress
_JSON_BATCH = 10_000  # records


class Terminal(feedback.Listener):
    """Names options by their flags, shows each note once, and on a terminal a progress bar."""

    def __init__(self) -> None:
        self.flags: dict[str, str] = {}  # the command's, by keyword
        self._said: set[str] = set()
        self._quiet_until = monotonic() + _QUIET_SECONDS
        self._task: tuple[str, int | None] | None = None
        self._bar: Any = None

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.clear_progress()
            complain(text)

    inform = note

    def guard_output(self) -> None:
        """Move our results to a copy of descriptor 1, and leave that one to nobody.

        It is not moved back: C flushes its buffer at exit, and a stopped solver may run on.
        """
        if (shared := sys.__stdout__) and shared is sys.stdout:
            shared.flush()
            copy = os.dup(shared.fileno())
            sys.stdout = open(copy, "w", encoding=shared.encoding, errors=shared.errors)  # noqa: SIM115
            abandon(shared)

    def option(self, keyword: str, value: object) -> str:
        flag = self.flags.get(keyword) or "--" + keyword.replace("_", "-")
        return flag if value is None or value is True else f"{flag} {value}"

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        if monotonic() < self._quiet_until or not sys.stderr.isatty():
            return
        if (unit, total) != self._task or done < self._bar.n:
            from tqdm import tqdm

            self.clear_progress()
            self._bar = tqdm(
                desc=task,
                initial=done,
                total=total if total and total < 2**63 else None,
                unit=f" {unit}",
                unit_scale=(total or done) >= 10_000,
                miniters=0,
                leave=False,
            )
            self._task = (unit, total)  # last, since Ctrl-C may come while the bar is made
        self._bar.desc = task  # which may carry news, such as the best solution so far
        self._bar.update(done - self._bar.n)

    def clear_progress(self) -> None:
        if self._task:
            self._bar.close()
            self._task = None


def complain(text: str) -> None:
    try:
        print(f"unriddle: {text}", file=sys.stderr)
    except OSError:  # the answer and the exit status still stand
        abandon(sys.stderr)


def abandon(stream: TextIO) -> None:
    """Give up on a stream that failed, or Python would flush it as it exits and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(result: object, end: str = "\n") -> None:
    """Print a result, clear of any progress bar."""
    listener = feedback.listener.get()
    if isinstance(listener, Terminal):
        listener.clear_progress()
    print(result, end=end)


def show_json(fields: Mapping[str, Any]) -> None:
    """Print one JSON object. Long lists go a batch at a time, so they are never copied whole."""
    from collections.abc import Sequence
    from itertools import islice
    from json import dumps

    for index, (key, value) in enumerate(fields.items()):
        show(f"{', ' if index else '{'}{dumps(key)}: ", end="")
        if not isinstance(value, Sequence) or len(value) <= _JSON_BATCH:
            show(dumps(as_json(value)), end="")
            continue
        items = iter(value)
        for start in range(0, len(value), _JSON_BATCH):
            batch = dumps(as_json(list(islice(items, _JSON_BATCH))))[1:-1]
            print(", " if start else "[", batch, sep="", end="")
            if not sys.stdout.isatty():
                feedback.progress("writing", start, len(value), key)
        show("]", end="")
    show("}")
