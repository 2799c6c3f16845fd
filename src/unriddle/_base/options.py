"""Options, declared once for both the library and the command line.

A converter takes a Python value or the command line's text, and returns the checked value or
raises ValueError with what it expected, or OverflowError for a number with too many digits.
"""

from __future__ import annotations

from unriddle._base import feedback
from unriddle._base.errors import LimitError, OptionError, OptionLimitError, printable
from unriddle._base.limits import MAX_DIGITS, Budget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any

    Converter = Callable[[Any], Any]


class UnknownOptionError(OptionError):
    """Keeps its parts, so that the command line can say which puzzles take it."""

    owner: str
    name: str


class Option:
    def __init__(
        self,
        name: str,  # the library's keyword
        flag: str,
        metavar: str | None,  # None for a switch
        convert: Converter,
        help: str,
        repeatable: bool = False,
    ) -> None:
        self.name, self.flag, self.metavar = name, flag, metavar
        self.convert, self.help, self.repeatable = convert, help, repeatable

    def _replace(self, **changes: Any) -> Option:
        """Return a copy with other fields, as a named tuple would."""
        return Option(**vars(self) | changes)

    def check(self, value: Any) -> Any:
        """Return the converted value, a list if repeatable, or raise InputError."""
        if not self.repeatable:
            return self._check_one(value)
        several = hasattr(value, "__iter__") and not isinstance(value, str)
        return [self._check_one(each) for each in (value if several else [value])]

    def _check_one(self, value: object) -> Any:
        try:
            return self.convert(value)
        except OverflowError:
            name = feedback.option(self.name)
            raise OptionLimitError(f"{name} is over the limit of {MAX_DIGITS:,} digits") from None
        except LimitError:
            raise
        except ValueError as error:
            shown = printable(repr(value))
            raise OptionError(
                f"{feedback.option(self.name)} must be {error}, not {shown}"
            ) from None


def check_options(owner: str, known: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options converted, less those that are None."""
    by_name = {option.name: option for option in known}
    chosen = {name: value for name, value in given.items() if value is not None}
    for name in chosen:
        if name not in by_name:
            offered = ", ".join(by_name) or "none"
            message = f"{owner} has no option '{printable(name)}'; it has: {offered}"
            error = UnknownOptionError(message)
            error.owner, error.name = owner, name
            raise error
    return {name: by_name[name].check(value) for name, value in chosen.items()}


def plainly_given(
    words: list[str], known: Iterable[Option]
) -> tuple[list[str], dict[str, Any]] | None:
    """Return a command's operands and options; or None, for argparse, unless all is plain.

    >>> plainly_given(["in.txt", "--part", "1"], [PART]), plainly_given(["--part"], [PART])
    ((['in.txt'], {'part': '1'}), None)
    """
    by_flag, rest = {option.flag: option for option in known}, iter(words)
    operands: list[str] = []
    given: dict[str, Any] = {}
    for word in rest:
        if word == "-" or not word.startswith("-"):
            operands.append(word)
            continue
        flag, equals, text = word.partition("=")
        option = by_flag.get(flag)
        if option is None or (equals and not option.metavar):
            return None
        if option.metavar and not equals:
            text = next(rest, "-")
        if text.startswith("-"):
            return None
        value = text if option.metavar else True
        given[option.name] = [*given.get(option.name, ()), value] if option.repeatable else value
    return operands, given


def whole_number(least: int) -> Converter:
    """Return a converter for whole numbers, which may be written in the usual short ways.

    >>> [whole_number(0)(text) for text in ("2020", "30,000,000", "1_000", "1e9", "2^5")]
    [2020, 30000000, 1000, 1000000000, 32]
    """

    def convert(value: Any) -> int:
        try:
            number = _parsed_number(value) if isinstance(value, str) else _integer(value)
        except (TypeError, ValueError):
            number = least - 1
        if number.bit_length() > MAX_DIGITS and abs(number) >= 10**MAX_DIGITS:
            raise OverflowError
        if number < least or isinstance(value, bool):
            raise ValueError(f"a whole number from {least} up")
        return number

    return convert


def _integer(value: Any) -> int:
    import operator

    return operator.index(value)


def _parsed_number(text: str) -> int:
    if text.isdigit():
        return int(text)
    import re

    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        return int(text.replace(",", ""))
    if power := re.fullmatch(r"(\d+)(e|E|\^|\*\*)(\d{1,4})", text):
        left, exponent = int(power[1]), int(power[3])
        factor, base = (left, 10) if power[2] in "eE" else (1, left)
        if exponent * (base.bit_length() - 1) > 4 * MAX_DIGITS:
            raise OverflowError
        return int(factor * base**exponent)
    return int(text)


def one_of(*choices: str) -> Converter:
    def convert(value: Any) -> str:
        if value not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return str(value)

    return convert


def switch(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError("True or False")
    return bool(value)


def part_number(value: Any) -> int:
    if value not in (1, 2, "1", "2"):
        raise ValueError("1 or 2")
    return int(value)


def seconds(value: Any) -> float:
    try:
        if float(value) >= 0:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError("a number of seconds, or 0 for no limit")


def byte_size(value: Any) -> int:
    """Return a size in bytes.

    >>> byte_size("1.5GB"), byte_size("2 KiB"), byte_size("300m"), byte_size(7)
    (1500000000, 2048, 300000000, 7)
    """
    import re

    size = re.fullmatch(r"(\d{1,30}(?:\.\d*)?) ?(?:([kmgt])(i?))?b?", str(value).lower())
    if not size:
        raise ValueError("a size such as 500MB or 4GB, or 0 for no limit")
    power = "kmgt".index(size[2]) + 1 if size[2] else 0
    exact = float(size[1]) * (1024 if size[3] else 1000) ** power
    return max(int(exact), 1) if exact else 0  # only 0 itself lifts the limit


def _address(value: Any) -> str:
    import re

    pattern = r"((tcp|tls|ucx|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>[0-9]{1,5})"
    address = re.fullmatch(pattern, value) if isinstance(value, str) else None
    if not address or not 0 < int(address["port"]) < 2**16:  # a larger port would wrap round
        raise ValueError("an address such as tcp://127.0.0.1:8786, with a port from 1 to 65535")
    return address[0]


SCHEDULER = Option(
    "scheduler", "--scheduler", "ADDRESS", _address, "run on this Dask scheduler's workers"
)
PART = Option("part", "--part", "1|2", part_number, "solve one part, and print its bare number")
TIME_LIMIT = Option(
    "time_limit",
    "--time-limit",
    "S",
    seconds,
    "stop after S seconds; 0 lifts the limit (default: 60 for open-ended searches)",
)
MEMORY_LIMIT = Option(
    "memory_limit",
    "--memory-limit",
    "SIZE",
    byte_size,
    "use at most SIZE, such as 2GB; 0 lifts the limit (default: half of the machine's)",
)


def budget_for(given: Mapping[str, Any]) -> Budget:
    """Start the budget that unchecked options ask for, or raise InputError."""
    seconds, size = given.get("time_limit"), given.get("memory_limit")
    return Budget(
        None if seconds is None else TIME_LIMIT.check(seconds),
        None if size is None else MEMORY_LIMIT.check(size),
    )


def pop_budget(checked: dict[str, Any]) -> Budget:
    """Take the limits out of checked options, and start their budget."""
    return Budget(checked.pop("time_limit", None), checked.pop("memory_limit", None))


def open_ended_budget(time_limit: float | None, memory_limit: int | None = None) -> Budget:
    """Start a search's budget from a caller's own arguments, or raise InputError."""
    return budget_for({"time_limit": time_limit, "memory_limit": memory_limit}).open_ended()
