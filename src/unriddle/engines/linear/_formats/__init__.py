"""Read and write models as CPLEX LP and MPS files, with every number exact."""

import os
import re
from io import BytesIO

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._input.decoding import decode
from unriddle._input.text import require_small_enough
from unriddle._input.tidying import plain_text, refuse_accidents, refuse_binary
from unriddle.engines.linear._formats._opening import opened
from unriddle.engines.linear._problem import Problem

FilePath = str | os.PathLike[str]

_BLOCK = 2**20
_TYPESET = {  # what a word processor or a web page makes of a model, outside its names
    r"[\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\xad]|\x1a\s*\Z": "",
    r"\r\r?\n|[\r\v\x85\u2028\u2029]": "\n",
    r"[^\S\n\t ]": " ",
    r"\u2212|(?<![^\s<>=:+])[\u2010-\u2015\uff0d]|(?<=[\d.][eE])\u2013(?=\d)": "-",
}


def read_problem(
    path: FilePath | int, budget: Budget | None = None, maximize: bool | None = None
) -> Problem:
    """Read an LP or MPS file, gzipped or not. Its content tells which, and not its name."""
    budget = budget or Budget()
    return parse_problem(_text(path, budget), budget, maximize)


def _text(path: FilePath | int, budget: Budget) -> str:
    with opened(path, budget) as file, BytesIO() as whole:
        while block := file.read(_BLOCK):
            whole.write(block)
            require_small_enough(whole.tell())
            budget.hold(2 * whole.tell(), "the model's text")
        data = whole.getvalue()
    refuse_binary(data)
    text = decode(data)
    del data
    if text.isascii() and "<CPLEXSolution" not in text:  # which is no web page to take text from
        return plain_text(text, Budget())
    # `plain_text` makes the whole text ASCII, which would change names and could merge two.
    for pattern, plain in _TYPESET.items():
        budget.hold(8 * len(text), "the model's text")
        text = re.sub(pattern, plain, text)
    refuse_accidents(text)
    return text


def parse_problem(text: str, budget: Budget, maximize: bool | None = None) -> Problem:
    """Read a model. `maximize`, unless it is None, overrides the text's own sense."""
    start = re.search(r"\S{1,9}", text)
    if not start:
        raise InputError("the model is empty; check that the file was saved")
    word = start[0].upper()
    if word[0] == "*" or word in ("NAME", "ROWS", "OBJSENSE", "OBJSENCE", "OBJNAME"):
        from unriddle.engines.linear._formats._read_mps import read_mps

        problem, stated = read_mps(text, budget)
    else:
        from unriddle.engines.linear._formats._read_lp import read_lp

        problem, stated = read_lp(text, budget), True
    if " unriddle: [" in text:
        from unriddle.engines.linear._formats._portable import restore

        restore(problem, text, budget)
    if maximize is not None:
        if stated and problem.maximize != maximize:
            feedback.note(
                f"the file says to {'min' if maximize else 'max'}imise; that is overridden"
            )
        problem.maximize = bool(maximize)
    elif not stated and problem.costs and "maximi" in text[:2000].lower():
        feedback.note(f"the file does not state its sense, so it is minimised; {_advice()}")
    elif not stated and problem.costs and "\n* format: " in text[:1000].lower():
        feedback.note(f"GLPK's MPS cannot say that it maximises, so it is minimised; {_advice()}")
    return problem


def _advice() -> str:
    return f"to maximise, pass {feedback.option('maximize', True)}"


def write_problem(problem: Problem, path: FilePath) -> None:
    from unriddle._base.saving import saving
    from unriddle.engines.linear._formats._write import lp_lines, mps_lines

    name = os.fspath(path).lower().removesuffix(".gz")
    if not name.endswith((".lp", ".mps")):
        shown = printable(os.fspath(path))
        raise InputError(f"{shown}: the name must end in .lp or .mps, and then perhaps .gz")
    with saving(path, inputs=()) as file:
        lines = lp_lines(problem) if name.endswith(".lp") else mps_lines(problem)
        file.writelines(f"{line}\n" for line in lines)
