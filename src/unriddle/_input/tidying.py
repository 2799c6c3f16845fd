"""Turn a file as people save it into plain text, or name the accident that it is."""

import re
from functools import cache

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._input.decoding import decode

_BINARY_FILES = {
    b"\x1f\x8b": "a gzip archive; unpack it first",
    b"PK\x03\x04": "a zip archive or an office document; save the input as plain text",
    b"%PDF": "a PDF; save the input as plain text",
    b"\x89PNG": "a picture, not text",
    b"\xff\xd8\xff": "a picture, not text",
}
_MAGIC = tuple(_BINARY_FILES)
_REPLIES = {
    "please log in": "the site's 'please log in' reply; log in, and download the input again",
    "before it unlocks": "the site's reply that the puzzle is still locked; download it again",
    "404 not found": "a '404 Not Found' reply; check the address, and download it again",
    "404: not found": "a '404 Not Found' reply; check the address, and download it again",
    "400 bad request": "a '400 Bad Request' reply; log in, and download the input again",
    "internal server error": "a server's error page; log in, and download the input again",
}
_SNIFFED = 4096  # characters in which an accident shows
_LONGEST_REPLY = 1024
_BLOCK = 2**18  # characters translated between looks at the clock


def plain_text(source: str | bytes, budget: Budget) -> str:
    r"""Return the text with `\n` line ends, ordinary spaces, and no invisible characters.

    >>> plain_text("1,\u00a02\r\n".encode("utf-16"), Budget())
    '1, 2\n'
    """
    budget.keep(len(source), "the input as text")
    if len(source) > _BLOCK:  # for the copies on the way, in which a character may take 4 bytes
        budget.hold(len(source) * (1 if source.isascii() else 6), "decoding the input")
    if isinstance(source, bytes):
        refuse_binary(source)
    text = _tidied(source if isinstance(source, str) else decode(source), budget)
    start = text[:_SNIFFED]
    if "<" in start and re.search(r"(?i)^\s*<[!?a-z]|<html|<!doctype", start):
        from unriddle._input.pages import preformatted

        text = _tidied(preformatted(text, budget), budget)
    refuse_accidents(text)
    return text


def _tidied(text: str, budget: Budget) -> str:
    if not text.isascii():
        text = _asciify(text, budget)
    if "\r" in text:  # a file converted twice ends its lines in \r\r\n
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\v" in text or "\f" in text:  # a word processor's line and page breaks
        text = re.sub(r"(?<=.)[\v\f](?=.)", "\n", text)
    if "\x1a" in text:  # the end-of-file mark of DOS's `copy`
        text = re.sub(r"\x1a\s*\Z", "", text)
    return text


def _asciify(text: str, budget: Budget) -> str:
    """Undo what word processors, web pages and input methods do to ASCII."""
    text = text.removeprefix("\u00ef\u00bb\u00bf")  # a UTF-8 mark that was read as Windows text
    blocks = []
    for start in range(0, len(text), _BLOCK):
        if start:
            budget.tick("decoding", start, len(text), "B")
        blocks.append(re.sub(r"[^\0-\x7f]+", _replacement, text[start : start + _BLOCK]))
    return "".join(blocks)


def _replacement(characters: re.Match[str]) -> str:
    return characters[0].translate(_replacements())


@cache
def _replacements() -> dict[int, str | None]:
    table: dict[int, str | None] = {}
    for characters, replacement in (
        ("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u202a\u202c\u00ad", None),
        ("\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
        ("\x85\u2028\u2029", "\n"),
        ("\u2212\u2013", "-"),
        ("\u02dc\u223c\u301c", "~"),
        ("\u201c\u201d", '"'),
        ("\u2018\u2019", "'"),
        ("\u3001", ","),
        ("\u2026", "..."),
        ("\u2190", "<-"),
    ):
        table |= dict.fromkeys(map(ord, characters), replacement)
    table |= {full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)}
    return table


def refuse_binary(data: bytes) -> None:
    """Raise InputError for an archive, a picture or a document that is known by its first bytes."""
    if data.startswith(_MAGIC):
        kind = next(kind for magic, kind in _BINARY_FILES.items() if data.startswith(magic))
        raise InputError(f"this is a binary file: {kind}")


def refuse_accidents(text: str) -> None:
    """Raise InputError for decoded text that is a server's reply, rich text, or not text at all."""
    start = text[:_SNIFFED]
    opening = start.lstrip()[:_LONGEST_REPLY].lower()
    if opening.startswith("{\\rtf"):
        raise InputError("this is a rich text (RTF) document; save the input as plain text")
    for words, kind in _REPLIES.items():
        if words in opening:
            raise InputError(f"this is not a puzzle input but {kind}")
    if opening.replace("\n", "").isprintable():
        return
    controls = len(re.findall(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]", start))
    if controls > 1 + len(start) // 50:  # a stray one is better reported by its line
        raise InputError(
            "this is a binary file, or text cut short or in a rare encoding; save it as UTF-8"
        )
