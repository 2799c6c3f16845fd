"""Finished chunks in an SQLite file, so that a census can be stopped and resumed.

docs/census.md defines the format. Every later release must read it: to change it, raise FORMAT and
go on reading the old one.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from unriddle._base.errors import InputError, printable
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._tally import Tally

FORMAT = 1
_APPLICATION_ID = b"unrd"
_APPLICATION_ID_AT = 68  # in the file's header
_SQLITE = b"SQLite format 3\0"
_LOCK_SECONDS = 30


class Store:
    """The chunks of one census. Each is committed as it is added, so a kill loses no other."""

    def __init__(self, database: sqlite3.Connection, label: str, plan: Plan) -> None:
        self._database, self._label = database, label
        if not self._format():
            self._create(plan.settings() | {"chunk_size": plan.chunk_size()})
        if self._format() > FORMAT:
            raise InputError(
                f"{label}: this store has format {self._format()}, and this release reads up to "
                f"{FORMAT}; upgrade unriddle"
            )
        rows = database.execute("SELECT name, value FROM settings")
        kept = {name: self._decode(value) for name, value in rows}
        self._require_same(kept, plan.settings())
        self.chunk_size: int = kept.get("chunk_size", 0)
        if type(self.chunk_size) is not int or self.chunk_size < 1:
            raise self._damaged()

    def get(self, chunk: range) -> Tally | None:
        query = "SELECT tally FROM chunks WHERE first_grid = ?"
        rows = self._database.execute(query, (chunk.start,)).fetchall()
        if not rows:
            return None
        tally = _tally_of(self._decode(rows[0][0]), chunk)
        if tally is None:
            raise self._damaged()
        return tally

    def add(self, chunk: range, tally: Tally) -> None:
        encoded = json.dumps(_fields_of(tally))
        # Another run on the same store may have got there first, with the same tally.
        self._database.execute("INSERT OR IGNORE INTO chunks VALUES (?, ?)", (chunk.start, encoded))

    def _format(self) -> int:
        return int(self._database.execute("PRAGMA user_version").fetchall()[0][0])

    def _create(self, settings: dict[str, Any]) -> None:
        execute = self._database.execute
        execute("BEGIN IMMEDIATE")
        if not self._format():  # still, now that no other run can be creating it
            execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
            execute(f"PRAGMA user_version = {FORMAT}")
            execute("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
            execute("CREATE TABLE chunks (first_grid INTEGER PRIMARY KEY, tally TEXT NOT NULL)")
            for name, value in settings.items():
                execute("INSERT INTO settings VALUES (?, ?)", (name, json.dumps(value)))
        execute("COMMIT")

    def _require_same(self, kept: dict[str, Any], wanted: dict[str, Any]) -> None:
        differences = [
            f"{name} {printable(json.dumps(kept.get(name)))}, not {json.dumps(value)}"
            for name, value in wanted.items()
            if kept.get(name) != value
        ]
        if differences:
            raise InputError(
                f"{self._label}: this store was made with other settings "
                f"({'; '.join(differences)}); use those, or name another file"
            )

    def _decode(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (TypeError, ValueError, RecursionError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"{self._label}: this store is damaged; name another file")


def _fields_of(tally: Tally) -> dict[str, Any]:
    """The keys are the format's, and so are spelled out: `Tally` is free to change."""
    return {
        "grids": tally.grids,
        "synchronised": tally.synchronised,
        "undecided": tally.undecided,
        "periods": sorted((period, *rest) for period, rest in tally.periods.items()),
        "longest": tally.longest,
    }


def _tally_of(fields: Any, chunk: range) -> Tally | None:
    """Undo `_fields_of`, or return None if the fields cannot be those of this chunk."""
    try:
        counts = _naturals(fields[name] for name in ("grids", "synchronised", "undecided"))
        periods = {period: (n, grid) for period, n, grid in map(_naturals, fields["periods"])}
        longest = None
        if periods:
            transient, witness = _naturals(fields["longest"])
            longest = (transient, witness)
    except (TypeError, ValueError, LookupError):
        return None
    grids, synchronised, undecided = counts
    decided = sum(count for count, _ in periods.values())
    adds_up = decided + undecided == grids == len(chunk) and synchronised <= decided
    witnessed = all(fact[1] in chunk for fact in (*periods.values(), longest) if fact)
    return (
        Tally(grids, synchronised, undecided, periods, longest) if adds_up and witnessed else None
    )


def _naturals(values: Iterable[Any]) -> list[int]:
    numbers = list(values)
    if any(type(each) is not int or each < 0 for each in numbers):
        raise ValueError
    return numbers


@contextmanager
def open_store(path: str, plan: Plan) -> Iterator[Store]:
    """Open or create the store for a plan. Any other file is refused, and left untouched."""
    label = printable(path, 300)
    _require_ours(path, label)
    try:
        # A full path, since SQLite gives names such as `:memory:` a meaning.
        connection = sqlite3.connect(
            os.path.abspath(path), timeout=_LOCK_SECONDS, isolation_level=None
        )
        with closing(connection) as database:
            yield Store(database, label, plan)
    except sqlite3.Error as error:
        raise InputError(f"{label}: cannot be used as a store: {error}") from None


def _require_ours(path: str, label: str) -> None:
    """Look at the header ourselves, as SQLite may write to a database merely on opening it."""
    if not os.path.exists(path):
        return
    if os.path.isfile(path):
        try:
            with open(path, "rb") as file:
                header = file.read(_APPLICATION_ID_AT + len(_APPLICATION_ID))
        except OSError as error:
            raise InputError(f"{label}: cannot be read: {error.strerror}") from None
        ours = header.startswith(_SQLITE) and header[_APPLICATION_ID_AT:] == _APPLICATION_ID
        if ours or not header:
            return
    raise InputError(f"{label}: this is not a census store; name a new file, or an earlier store")
