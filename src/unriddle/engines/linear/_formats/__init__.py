"""Read and write models as CPLEX LP and MPS files, with every number exact."""

import os
import re
from io import BytesIO
from typing import IO, cast

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._input.text import Text, require_small_enough
from unriddle.engines.linear._formats._saving import FilePath, saving
from unriddle.engines.linear._problem import Problem

__all__ = ["FilePath", "parse_problem", "read_problem", "read_stream", "write_problem"]

_BLOCK = 2**20
_MPS_START = re.compile(r"\*|(NAME|ROWS|OBJSENSE|OBJSENCE|OBJNAME)(?!\S)", re.I)
_TYPESET = {  # what a word processor or a web page makes of a model, outside its names
    r"[\ufeff\u200b\u2060]": "",
    r"\r\r?\n|[\r\x85\u2028\u2029]": "\n",
    r"[^\S\n\t ]": " ",
    r"\u2212|(?<![^\s<>=:])\u2013": "-",
}


def read_problem(path: FilePath, budget: Budget | None = None) -> Problem:
    """Read an LP or MPS file, gzipped or not. Its content tells which, and not its name."""
    with open(path, "rb") as file:
        return read_stream(file, budget or Budget())


def read_stream(file: IO[bytes], budget: Budget) -> Problem:
    data = _whole(file, budget)
    if data.startswith(b"\x1f\x8b"):
        import gzip
        import zlib

        try:
            data = _whole(cast(IO[bytes], gzip.GzipFile(fileobj=BytesIO(data))), budget)
        except (EOFError, OSError, zlib.error) as error:
            raise InputError(f"the gzip archive is damaged or cut short: {error}") from None
    text = _decoded(data)
    del data
    return parse_problem(text, budget)


def _decoded(data: bytes) -> str:
    if data.isascii() or b"\0" in data[:100]:
        return Text(data).plain()
    # A puzzle's text is made ASCII throughout, which would change names and could merge two.
    Text(data[:4096]).plain()  # refuses a picture, a web page and the like
    text = data.decode(errors="surrogateescape")
    for pattern, plain in _TYPESET.items():
        text = re.sub(pattern, plain, text)
    return text


def parse_problem(text: str, budget: Budget) -> Problem:
    start = re.search(r"\S.{0,20}", text)
    if not start:
        raise InputError("the model is empty; check that the file was saved")
    if _MPS_START.match(start[0]):
        from unriddle.engines.linear._formats._read_mps import read_mps

        problem = read_mps(text, budget)
    else:
        from unriddle.engines.linear._formats._read_lp import read_lp

        problem = read_lp(text, budget)
    if " unriddle: [" in text:
        from unriddle.engines.linear._formats._portable import restore

        restore(problem, text, budget)
    return problem


def write_problem(problem: Problem, path: FilePath) -> None:
    from unriddle.engines.linear._formats._write import lp_lines, mps_lines

    name = os.fspath(path).lower().removesuffix(".gz")
    if not name.endswith((".lp", ".mps")):
        shown = printable(os.fspath(path))
        raise InputError(f"{shown}: the name must end in .lp or .mps, and then perhaps .gz")
    with saving(path) as file:
        lines = lp_lines(problem) if name.endswith(".lp") else mps_lines(problem)
        file.writelines(f"{line}\n" for line in lines)


def _whole(file: IO[bytes], budget: Budget) -> bytes:
    data = BytesIO()
    while block := file.read(_BLOCK):
        data.write(block)
        require_small_enough(data.tell())
        budget.hold(2 * data.tell(), "the model's text")
    return data.getvalue()
