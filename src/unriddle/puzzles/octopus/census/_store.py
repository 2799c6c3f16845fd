"""Finished chunks in an SQLite file, so that a census can be stopped and resumed.

docs/guides/census.md defines the formats. Every later release must read them: to change one, add
another.

Another program may read the file at any time. While a census writes, the file has a write-ahead
log, so that readers block nothing. One that came before can still hold a lock: results then wait in
memory, and the census goes on.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from time import monotonic, sleep
from typing import Any, TypeVar

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget

T = TypeVar("T")

NEWEST_FORMAT = 2
_CHUNKS = {1: "first_grid INTEGER PRIMARY KEY, tally", 2: "number INTEGER PRIMARY KEY, tally"}
_APPLICATION_ID = b"unrd"
_APPLICATION_ID_AT = 68  # in the file's header
_SQLITE = b"SQLite format 3\0"
_RETRY_SECONDS = 0.05
_QUIET_SECONDS = 1  # a lock as short as this is not worth a note
_LAST_WAIT_SECONDS = 60


class Store:
    """The results of one census. Each is committed as it is added, so a kill loses no other."""

    def __init__(self, database: sqlite3.Connection, label: str, budget: Budget) -> None:
        self._database, self._label, self._budget = database, label, budget
        self._settings: dict[str, Any] = {}
        self._unsaved: dict[int, str] = {}
        self._logging = self._noted = False

    def open(self, settings: dict[str, Any], division: dict[str, int]) -> None:
        if not self._format():
            self._patiently(lambda: self._create(settings | division))
        if self._format() > NEWEST_FORMAT:
            raise InputError(
                f"{self._label}: this store has format {self._format()}, and this release reads "
                f"up to {NEWEST_FORMAT}; upgrade unriddle"
            )
        rows = self._read("SELECT name, value FROM settings")
        self._settings = {name: self._decode(value) for name, value in rows}
        plain = {"method": "plain"}
        self._require_same(plain | self._settings, plain | settings)

    def division(self, name: str) -> int:
        number = self._settings.get(name)
        if type(number) is not int or number < 1:
            raise self.damaged()
        return number

    def get(self, number: int) -> Any:
        """Return the result with this number, or None if it has yet to be made."""
        rows = self._read("SELECT tally FROM chunks WHERE rowid = ?", number)
        if not rows:
            _unless_locked(self._start_log)  # only now, so that a finished store is left untouched
            return None
        if (result := self._decode(rows[0][0])) is None:
            raise self.damaged()
        return result

    def put(self, number: int, result: Any) -> None:
        self._unsaved[number] = json.dumps(result)
        self.flush()

    def flush(self) -> None:
        if self._unsaved:
            _unless_locked(self._write)

    def close(self, seconds: float) -> None:
        """Wait so long for a lock if need be, then leave the store as one file if we can."""
        started = monotonic()
        while self._unsaved and not _unless_locked(self._write):
            if monotonic() > started + seconds:
                count = len(self._unsaved)
                feedback.note(
                    f"{self._label}: another program still locks this store, "
                    f"so it lacks {count:,} finished chunk{'s' * (count > 1)}"
                )
                break
            self._wait(started)
        if self._logging:
            _unless_locked(lambda: self._database.execute("PRAGMA journal_mode = DELETE"))

    def _start_log(self) -> None:
        if not self._logging:
            self._database.execute("PRAGMA journal_mode = WAL").fetchall()
            # Keeps the file itself up to date, for whoever copies it alone after a kill.
            self._database.execute("PRAGMA wal_autocheckpoint = 1").fetchall()
            self._database.execute("PRAGMA synchronous = NORMAL")
            self._logging = True

    def _write(self) -> None:
        self._start_log()
        with self._transaction():
            # Another run on the same store may have got there first, with the same result.
            query = "INSERT OR IGNORE INTO chunks VALUES (?, ?)"
            self._database.executemany(query, self._unsaved.items())
        self._unsaved.clear()

    def _create(self, settings: dict[str, Any]) -> None:
        execute = self._database.execute
        format_ = 2 if "method" in settings else 1  # the older wherever it serves
        with self._transaction():
            if not self._format():  # still, now that no other run can be creating it
                execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
                execute(f"PRAGMA user_version = {format_}")
                execute("CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
                execute(f"CREATE TABLE chunks ({_CHUNKS[format_]} TEXT NOT NULL)")
                for name, value in settings.items():
                    execute("INSERT INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._database:  # commits, or rolls back
            self._database.execute("BEGIN IMMEDIATE")
            yield

    def _format(self) -> int:
        return int(self._read("PRAGMA user_version")[0][0])

    def _read(self, query: str, *values: object) -> list[Any]:
        return self._patiently(lambda: self._database.execute(query, values).fetchall())

    def _patiently(self, action: Callable[[], T]) -> T:
        started = monotonic()
        while not (done := _unless_locked(action)):
            self._budget.check()
            self._wait(started)
        return done[0]

    def _wait(self, started: float) -> None:
        if monotonic() > started + _QUIET_SECONDS and not self._noted:
            self._noted = True
            feedback.note(f"{self._label}: waiting for another program to unlock this store")
        sleep(_RETRY_SECONDS)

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
            raise self.damaged() from None

    def damaged(self) -> InputError:
        return _damaged(self._label)


def _unless_locked(action: Callable[[], T]) -> tuple[T] | None:
    try:
        return (action(),)
    except sqlite3.OperationalError as error:
        if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            raise
        return None


@contextmanager
def open_store(
    path: str, settings: dict[str, Any], division: dict[str, int], budget: Budget
) -> Iterator[Store]:
    """Open or create the store for some settings. Any other file is refused, and left untouched."""
    label = printable(path, 300)
    _require_ours(path, label)
    try:
        # A full path, since SQLite gives names such as `:memory:` a meaning.
        connection = sqlite3.connect(os.path.abspath(path), timeout=0, isolation_level=None)
        with closing(connection) as database:
            database.text_factory = bytes.decode  # whose error, unlike sqlite3's, has a class
            store, patience = Store(database, label, budget), 0.0
            try:
                store.open(settings, division)
                yield store
                patience = min(_LAST_WAIT_SECONDS, budget.seconds_left())
            finally:
                store.close(max(patience, 4 * _RETRY_SECONDS))
    except UnicodeDecodeError:  # in the store's text, or in SQLite's message that quotes it
        raise _damaged(label) from None
    except sqlite3.Error as error:
        cause = printable(str(error), 200)
        raise InputError(f"{label}: cannot be used as a store: {cause}") from None


def _damaged(label: str) -> InputError:
    return InputError(f"{label}: this store is damaged; name another file")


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
