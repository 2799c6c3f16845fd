"""An input on its way to a solver: bytes for a kernel, or plain text for the reader."""

from unriddle._base.errors import LimitError
from unriddle._base.limits import MAX_INPUT_BYTES, Budget


class Text:
    """One input, and the budget for reading it. It is decoded when first needed, and only once."""

    __slots__ = ("_forms", "_source", "budget")

    def __init__(self, source: str | bytes, budget: Budget | None = None) -> None:
        if not isinstance(source, (str, bytes)):
            kind = type(source).__name__
            raise TypeError(f"the input must be its text, as str or bytes, not {kind}")
        require_small_enough(len(source))
        self._source = source
        self._forms: dict[str, str] = {}
        self.budget = budget or Budget()
        self.budget.keep(len(source), "the input")

    def within(self, budget: Budget) -> "Text":
        """Return the same input, to be read under another budget."""
        text = Text(self._source, budget)
        text._forms = self._forms
        return text

    def as_bytes(self) -> bytes:
        """Return the input as a kernel reads it. A kernel declines anything outside ASCII."""
        if isinstance(self._source, str):
            return self._source.encode("ascii", "replace")
        return bytes(self._source)  # Cython refuses a subclass; plain bytes are not copied

    def head(self, size: int) -> bytes:
        start = self._source[:size]
        return start.encode("ascii", "replace") if isinstance(start, str) else start

    def plain(self) -> str:
        """Return the input as text, or raise InputError if it is none."""
        if "plain" not in self._forms:
            import unriddle._input.tidying as tidying

            self._forms["plain"] = tidying.plain_text(self._source, self.budget)
        return self._forms["plain"]

    def unwrapped(self) -> str:
        """Return the text less the code round it, if it was copied from a program."""
        if "unwrapped" not in self._forms:
            import unriddle._input.unwrapping as unwrapping

            self._forms["unwrapped"] = unwrapping.unwrapped(self.plain(), self.budget)
        return self._forms["unwrapped"]

    def ends_mid_line(self) -> bool:
        """Tell whether the last line lacks its line end, as in a paste that was cut short."""
        return not self.unwrapped().rstrip(" \t").endswith(("\n", "```", "~~~"))


Source = str | bytes | Text  # what a public function takes


def as_text(source: Source, budget: Budget | None = None) -> Text:
    if isinstance(source, Text):
        return source.within(budget) if budget else source
    return Text(source, budget)


def require_small_enough(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise LimitError(f"the input is over the file size limit of {MAX_INPUT_BYTES >> 20} MiB")
