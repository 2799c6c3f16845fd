"""What `solve` returns."""

from __future__ import annotations

from unriddle._base.errors import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, ClassVar, Literal

    Status = Literal["solved", "unproved", "impossible", "unknown", "absent"]
else:
    Status = str

PARTS = ("part1", "part2")


class Verdict:
    """A part's status with its reason, where the value alone does not tell it."""

    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason


class Answer:
    """A solved puzzle. Its attributes are the keys of the JSON answer.

    Details, such as a record per brick, are worked out when first asked for.
    `str(answer)` is what `unriddle solve` prints.
    """

    puzzle: ClassVar[str]
    _keys: ClassVar[tuple[str, ...]]

    def _by_key(self) -> dict[str, Any]:
        """Return the attributes by name, with records left as they are."""
        return {key: getattr(self, key) for key in ("puzzle", *self._keys)}

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON answer, made of plain dicts, lists, strings and integers."""
        return {key: as_json(value) for key, value in self._by_key().items()}


class PartsAnswer(Answer):
    """The answer to a puzzle in two parts."""

    _counts: ClassVar[tuple[str, str]]  # what each part's number counts
    _keys: ClassVar[tuple[str, ...]] = (*PARTS, "status", "reason")

    part1: int | None = None
    part2: int | None = None
    _verdicts: Mapping[str, Verdict] = {}  # by part; a part without one is solved or absent

    @property
    def status(self) -> dict[str, Status]:
        """For each part: solved, unproved, impossible, unknown or absent."""
        plain: dict[str, Status] = {
            part: "absent" if getattr(self, part) is None else "solved" for part in PARTS
        }
        return plain | {part: verdict.status for part, verdict in self._verdicts.items()}

    @property
    def reason(self) -> dict[str, str | None]:
        """For each part: why it is not simply solved, or None."""
        reasons = {part: verdict.reason for part, verdict in self._verdicts.items()}
        return dict.fromkeys(PARTS) | reasons

    def _stopped_by(self, error: LimitError, part: int | None) -> None:
        """Mark what was asked for and not found as unknown, and hand this answer to the error."""
        missing = [name for name in parts_asked(part) if getattr(self, name) is None]
        self._verdicts = dict.fromkeys(missing, Verdict("unknown", str(error)))
        error.partial = self

    def _counted(self, part: int) -> str:
        return self._counts[part - 1]

    def __str__(self) -> str:
        lines = []
        for number, part in enumerate(PARTS, 1):
            value, verdict = getattr(self, part), self._verdicts.get(part)
            if value is not None:
                caveat = f"; {verdict.status}: {verdict.reason}" if verdict else ""
                lines.append(f"Part {number}: {value} ({self._counted(number)}{caveat})")
            elif verdict:
                word = "unknown" if verdict.status == "unknown" else "none"
                lines.append(f"Part {number}: {word} ({verdict.reason})")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<{self.puzzle} answer: part1={self.part1}, part2={self.part2}>"


def parts_asked(part: int | None) -> tuple[str, ...]:
    return (PARTS[part - 1],) if part else PARTS


def as_json(value: Any) -> Any:
    """Return a value with named tuples as dicts, other sequences as lists and keys as strings."""
    if value is None or isinstance(value, int | str | float):
        return value
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, map(as_json, value), strict=True))
    if hasattr(value, "items"):
        return {str(key): as_json(each) for key, each in value.items()}
    return [as_json(each) for each in value]
