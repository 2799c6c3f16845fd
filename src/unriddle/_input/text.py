"""An input on its way to a solver: bytes for a kernel, or plain text for the reader."""

from unriddle._base.errors import LimitError
from unriddle._base.limits import MAX_INPUT_BYTES


class Text:
    """One input. It is decoded when first read as text, and only once."""

    __slots__ = ("_plain", "_source")

    def __init__(self, source: str | bytes) -> None:
        if not isinstance(source, (str, bytes)):
            kind = type(source).__name__
            raise TypeError(f"the input must be its text, as str or bytes, not {kind}")
        require_small_enough(len(source))
        self._source = source
        self._plain: str | None = None

    def as_bytes(self) -> bytes:
        """Return the input as a kernel reads it. A kernel declines anything outside ASCII."""
        if isinstance(self._source, str):
            return self._source.encode("ascii", "replace")
        return bytes(self._source)  # Cython refuses a subclass; plain bytes are not copied

    def plain(self) -> str:
        """Return the input as the reader reads it, or raise InputError if it is no text."""
        if self._plain is None:
            from unriddle._input.decoding import plain_text

            self._plain = plain_text(self._source)
        return self._plain

    def ends_mid_line(self) -> bool:
        """Tell whether the last line lacks its line end, as in a paste that was cut short."""
        return not self.plain().rstrip(" \t").endswith(("\n", "```", "~~~"))


Source = str | bytes | Text  # what a public function takes


def as_text(source: Source) -> Text:
    return source if isinstance(source, Text) else Text(source)


def require_small_enough(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise LimitError(f"the input is over the file size limit of {MAX_INPUT_BYTES >> 20} MiB")
