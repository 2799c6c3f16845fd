"""Read and write machines: `[.##.] (3) (1,3) (2) (2,3) (0,2) (0,1) {3,5,4,7}`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from unriddle._base.errors import printable
from unriddle._base.limits import require_at_most
from unriddle._input.numbers import numbers
from unriddle._input.reading import Body, Line
from unriddle._input.text import Source, Text, as_text

MAX_BUTTONS = 1_000
MAX_COUNTERS = 1_000

_EXPECTED = "a machine such as [.##.] (3) (1,3) (0,2) {3,5,4,7}"
_LABEL = r"(?:[A-Za-z][A-Za-z ]{0,40}(?:\d+ *)?[:=])"
_PIECE = re.compile(rf"""[\s,;|"]*(?:(\[[^][]*\]|\([^()]*\)|\{{[^{{}}]*\}})|{_LABEL}|$)""")


class Machine(NamedTuple):
    """One machine of the input.

    Attributes:
        line: The line on which it starts.
        lights: The wanted lights, or None if the input gives none.
        buttons: For each button, the positions that it acts on.
        targets: The wanted counters.
    """

    line: int
    lights: tuple[bool, ...] | None
    buttons: tuple[tuple[int, ...], ...]
    targets: tuple[int, ...]


def parse(text: Source) -> list[Machine]:
    """Return the machines of an input, or raise InputError.

    The lights may be left out. A machine may run over several lines, with labels between.

    >>> parse("[.#] (0) (0,1) {3,2}")
    [Machine(line=1, lights=(False, True), buttons=((0,), (0, 1)), targets=(3, 2))]
    """
    text, machines, size = as_text(text), [], 0
    for machine in each_machine(text):
        machines.append(machine)
        size += machine_bytes(machine)
        if size > 2**20:
            text.budget.hold(size, f"the machines as far as line {machine.line}")
    return machines


def machine_bytes(machine: Machine) -> int:
    positions = sum(map(len, machine.buttons))
    return 400 + 72 * len(machine.buttons) + 40 * len(machine.targets) + 8 * positions


def body(text: Text) -> Body:
    return Body(text, _holds_data)


def each_machine(text: Text) -> Iterator[Machine]:
    """Do as `parse`, a machine at a time."""
    records, machine = body(text), None
    for machine in machines_on(records.lines()):
        yield machine
    if machine is None:
        raise next(records.lines()).error(f"expected {_EXPECTED}")


def machines_on(lines: Iterable[Line]) -> Iterator[Machine]:
    pieces: list[tuple[Line, str]] = []
    previous = None
    for line, piece in _pieces(lines):
        if pieces and piece[0] == "[":
            break  # the machine before has no counters
        if piece[0] == "{" and not pieces and line is previous:
            raise line.error(f"counters with no machine before them; expected {_EXPECTED}")
        previous = line
        pieces.append((line, piece))
        if piece[0] == "{":
            yield _machine(pieces)
            pieces = []
        elif len(pieces) > MAX_BUTTONS + 1:
            require_at_most(len(pieces) - 1, MAX_BUTTONS, "or more buttons", line.number)
    if pieces:
        line = pieces[-1][0]
        problem = f"the machine has no {{counters}}; was it cut short? Expected {_EXPECTED}"
        raise line.error(problem, around=len(line.text))


def format_machine(machine: Machine) -> str:
    r"""Return a machine's line, in the puzzle's own format.

    >>> format_machine(Machine(1, (False, True), ((0,), (0, 1)), (3, 2)))
    '[.#] (0) (0,1) {3,2}\n'
    """
    pieces = list(map(format_button, machine.buttons))
    if machine.lights is not None:
        pieces.insert(0, f"[{''.join(['.#'[light] for light in machine.lights])}]")
    pieces.append(f"{{{','.join(map(str, machine.targets))}}}")
    return " ".join(pieces) + "\n"


@lru_cache(maxsize=2**12)  # a long file repeats its buttons
def format_button(button: tuple[int, ...]) -> str:
    return f"({','.join(map(str, button))})"


def _holds_data(text: str) -> object:
    """Tell `buttons (0)` and `x.##.] (3)` from `My input (2025)`."""
    lights, counters = r"[.#][.#]\]|\[[.#]", r"\{ *\d|\d *\}"
    buttons = r"\( *\d+ *,|\d *\)[ ,]*\( *\d|[:=] *\(\d\)|(?i:buttons?)\W*\(\d"
    return re.search(f"{lights}|{buttons}|{counters}", text)


def _pieces(lines: Iterable[Line]) -> Iterator[tuple[Line, str]]:
    """Yield each bracketed piece, with its line."""
    for line in lines:
        position = 0
        while position < len(line.text):
            match = _PIECE.match(line.text, position)
            if not match:
                raise line.error(_fault(line.text[position:].lstrip(" \t,;")), around=position)
            if match[1]:
                yield line, match[1]
            position = match.end()


def _fault(rest: str) -> str:
    if rest[0] in "[({":
        return f"'{rest[0]}' is never closed; was the line cut short? Expected {_EXPECTED}"
    return f"cannot read '{printable(rest, 20)}'; expected {_EXPECTED}"


def _machine(pieces: list[tuple[Line, str]]) -> Machine:
    first, last = pieces[0][0], pieces[-1][0]
    targets = tuple(numbers(last, "counters such as {3,5,4,7}", pieces.pop()[1]))
    if not targets:
        raise last.error(f"the braces hold no counters; expected {_EXPECTED}", len(last.text))
    require_at_most(len(targets), MAX_COUNTERS, "counters", last.number)
    lights = _lights(*pieces.pop(0), len(targets)) if pieces and pieces[0][1][0] == "[" else None
    require_at_most(len(pieces), MAX_BUTTONS, "buttons", first.number)
    buttons = tuple(_button(line, piece, len(targets)) for line, piece in pieces)
    return Machine(first.number, lights, buttons, targets)


def _lights(line: Line, piece: str, counters: int) -> tuple[bool, ...]:
    pattern = "".join(piece[1:-1].split())
    if pattern.strip(".#"):
        raise line.error("expected only . and # in the lights, as in [.##.]")
    if len(pattern) != counters:
        raise line.error(f"{len(pattern)} lights but {counters} counters; expected as many of each")
    return tuple(light == "#" for light in pattern)


def _button(line: Line, piece: str, counters: int) -> tuple[int, ...]:
    positions = tuple(numbers(line, "a button such as (0,2)", piece))
    if positions and max(positions) >= counters:
        problem = f"acts beyond the counters; expected positions from 0 to {counters - 1}"
    elif len(set(positions)) < len(positions):
        problem = "lists a position twice; expected each at most once"
    else:
        return positions
    raise line.error(f"the button {printable(piece, 40)} {problem}", line.text.find(piece))
