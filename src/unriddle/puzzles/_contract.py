"""What a puzzle's folder must offer: a `Puzzle`, and a module for each role.

Each role is a Protocol that a module fits, so `make lint` says what a folder still lacks.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
    from typing import Any, Generic, Protocol, TypeVar, dataclass_transform

    from matplotlib.figure import Figure

    from unriddle._base.answer import Answer
    from unriddle._base.dice import Dice
    from unriddle._base.limits import Budget
    from unriddle._base.options import Option
    from unriddle._input.text import Source, Text
    from unriddle._show.hints import Hint
    from unriddle._show.pages import Page
    from unriddle._show.web_page import PageContent
    from unriddle.puzzles._input_kind import InputKind
    from unriddle.puzzles._request import Request

    A = TypeVar("A", bound=Answer)  # the puzzle's own answer
    Case = TypeVar("Case")  # its own form of an input
    Out = TypeVar("Out", bound=Answer, covariant=True)
    In = TypeVar("In", bound=Answer, contravariant=True)
    Seen = TypeVar("Seen", contravariant=True)

    class Solver(Protocol[Out]):
        def solve(self, text: Text, budget: Budget, /, part: int | None = None) -> Out:
            """Answer an input. The puzzle's own options follow as keywords, already checked."""

    class Generator(Protocol):
        UNIT: str  # what the size counts
        MAX_SIZE: int  # keeps the text within the limit on file size

        def generate(self, dice: Dice, size: int | None, tricky: bool, /) -> str: ...

    class Explainer(Protocol[A]):
        def explain(self, page: Page, request: Request[A], /) -> object: ...

    class Comparer(Protocol[A]):
        def explain_and_compare(self, page: Page, request: Request[A], /) -> None: ...

    class Drawer(Protocol[A]):
        def draw(self, request: Request[A], /) -> Figure: ...

    class Hinter(Protocol[A]):
        def hints(self, request: Request[A], /) -> Sequence[Hint]:
            """Return hints from a nudge to the method, with no answer in them."""

    class Explorer(Protocol[A]):
        def explore(self, request: Request[A], /) -> PageContent:
            """Return the words and data of the puzzle's web page, and the folder of its scripts."""

    class Examiner(Protocol[In, Seen]):
        """The inputs that `check` tries, and the mistakes that it can name."""

        INPUT_KINDS: Sequence[InputKind]  # from tiny to as large as any real input
        EXTREMES: Mapping[str, int]  # of real inputs, each in words with {} for its size
        TRAPS: Sequence[str]  # inputs that the rules provide for but real ones avoid
        TRICKY: Sequence[str]  # other edge cases, tried on request
        TRICKY_SIZES: Sequence[int | None]  # of the tricky inputs to generate
        CONTROLS: Sequence[str]  # show which edge cases a program copes with, so may be shrunk to
        GIVEN: Sequence[int]  # numbers from the statement, which programs print in passing
        LOOKS_LIKE: str  # a pattern that finds an input, even one pasted into source code

        def measure(self, case: Seen, answer: In, /) -> dict[str, int]:
            """Return how far it goes towards each of the extremes."""

        def mistakes(
            self, case: Seen, part: int | None, said: float | str | None, budget: Budget, /
        ) -> Iterator[tuple[str, bool]]:
            """Yield well-known mistakes, each with whether it gives this answer or output."""

        def contrast(self, case: Seen, named: Sequence[str], /) -> Iterable[str]:
            """Return lines that show where the named mistakes, or the usual ones, go wrong."""

    class Shrinker(Protocol[In, Case]):
        """How `check` makes a failing input smaller, and shows it."""

        SIMPLEST: str  # a fair input that nearly any program gets right

        @property
        def PASSES(self) -> Sequence[Callable[[Case], Iterator[Case]]]:  # noqa: N802
            """Functions that each yield simpler cases, the boldest first."""

        def read(self, text: Source, /) -> Case: ...
        def write(self, case: Case, /) -> str: ...
        def describe(self, case: Case, /) -> str:
            """Return its size in words."""

        def edge_cases(self, case: Case, /) -> set[str]:
            """Return what real inputs lack and it has, in words. Shrinking never adds one."""

        def witness(self, case: Case, answer: In, /) -> Iterable[str]:
            """Return lines that show why our answer is right."""

    class Judge(Protocol):
        def judge(self, input_text: Source, output_text: Source, /) -> str | None:
            """Return the first fault in a program's output, or None if it is right."""

    @dataclass_transform(kw_only_default=True)
    class _Record(Generic[A, Case]): ...

else:

    class _Record:
        """Checked as a generic dataclass is. A real one would double the start-up."""

        def __init__(self, **fields: object) -> None:
            vars(self).update(fields)

        def __class_getitem__(cls, types: object) -> type:
            return cls


class Puzzle(_Record["A", "Case"]):
    """A folder's declaration. Each role is a loader, so a run imports only what it uses."""

    name: str
    day: tuple[int, int] | None  # its year and day in Advent of Code
    origin: str
    first_record: str | None  # a pattern that recognises an input; no record may fit two puzzles'
    solver: Callable[[], Solver[A]]
    generator: Callable[[], Generator]
    explainer: Callable[[], Explainer[A]]
    drawer: Callable[[], Drawer[A]]
    hinter: Callable[[], Hinter[A]]
    explorer: Callable[[], Explorer[A]]
    examiner: Callable[[], Examiner[A, Case]]
    shrinker: Callable[[], Shrinker[A, Case]]
    comparer: Callable[[], Comparer[A]] | None = None  # if it has several methods
    judge: Callable[[], Judge] | None = None  # if its answer is not a number for each part
    # Tells lines in the puzzle's own format, which fit `first_record`, without the cost of `re`.
    own_format: Callable[[bytes], bool] | None = None
    options: tuple[Option, ...] = ()
    one_line: bool = False  # recognised only if that record is the whole input


if TYPE_CHECKING:
    AnyPuzzle = Puzzle[Any, Any]
else:
    AnyPuzzle = Puzzle
