"""Call checkers and interactors, and read their verdicts, as testlib and Kattis specify.

         arguments                            accepts  rejects      says why
testlib  input, output, answer                0        1 2 4 7 8    on stderr
Kattis   input, answer, folder; < output      42       43           in folder/judgemessage.txt
"""

import os
import re
from contextlib import suppress
from typing import Literal, NamedTuple

from unriddle._stress.capture import Limits, Run
from unriddle._stress.program import Program
from unriddle._stress.workspace import Workspace, remove

Convention = Literal["testlib", "Kattis"]

KATTIS_ACCEPTS, KATTIS_REJECTS = 42, 43

# Wrong answer, presentation error, extra output, partial points, early end of file
_TESTLIB_REJECTS = (1, 2, 4, 7, 8)
_TESTLIB_POINTS = 7
# testlib's `_pc(n)` exits with n, which may be any of the other statuses, so its words come first.
_POINTS = re.compile(r"(?m)^(?:points (-?[\d.]+)|partially correct \((\d+)\))")
# An uncaught error in Python, Java, Node or Go. Its status, 1 or 2, is also that of a rejection.
_UNCAUGHT = re.compile(
    r'(?m)^(?:  File ".*", line \d|Exception in thread |Node\.js v|goroutine 1 )'
)
# Errors that are not to be put down to a bad message, as a ValueError may be.
_OWN_ERROR = re.compile(
    r"(?m)^(?:Name|UnboundLocal|Reference|Syntax|Type|Attribute|Import|ModuleNotFound|FileNotFound"
    r"|ZeroDivision)Error\b"
)


class Ruling(NamedTuple):
    """What a checker or an interactor made of an output."""

    verdict: Literal["accepted", "rejected", "partial", "failed"]
    message: str
    points: float | None
    run: Run


def arguments(
    workspace: Workspace, convention: Convention, data: bytes, output: bytes, answer: bytes
) -> tuple[list[str], str]:
    """Write the files for a call. Return its arguments, and the path of the output."""
    files = {"input.txt": data, "output.txt": output, "answer.txt": answer}
    paths = [workspace.write(name, contents) for name, contents in files.items()]
    if convention == "testlib":
        return paths, paths[1]
    remove(feedback := _feedback_folder(workspace))
    os.mkdir(feedback)
    return [paths[0], paths[2], feedback + os.sep], paths[1]


def check(
    workspace: Workspace,
    checker: Program,
    convention: Convention,
    files: tuple[bytes, bytes, bytes],
    limits: Limits,
) -> Ruling:
    """Have the checker judge an input, an output and an answer."""
    words, output = arguments(workspace, convention, *files)
    run = checker.launch(workspace, words, output if convention == "Kattis" else os.devnull, limits)
    return ruling(workspace, convention, run, run.stderr.strip() or run.stdout)


def ruling(workspace: Workspace, convention: Convention, run: Run, said: str) -> Ruling:
    points = None
    if convention == "Kattis":
        said = _feedback(workspace, "judgemessage.txt") or said
        score = _feedback(workspace, "score.txt") or _feedback(workspace, "score_multiplier.txt")
        points = _number(score)
    lines = said.strip().splitlines() or [f"it exits with status {run.status}"]
    message = lines[-1 if convention == "Kattis" or "Traceback" in lines[0] else 0]
    if run.stopped or run.status < 0:
        return Ruling("failed", message, None, run)
    partial = _POINTS.search(said)
    if partial and (partial[2] or run.status == _TESTLIB_POINTS):  # "points 1 and 2 meet" is none
        return Ruling("partial", message, _number(partial[1] or partial[2]), run)
    if run.status == KATTIS_ACCEPTS or (run.status == 0 and convention == "testlib"):
        return Ruling("accepted", message, points, run)
    if run.status == KATTIS_REJECTS or (run.status in _TESTLIB_REJECTS and convention == "testlib"):
        return Ruling("rejected", message, None, run)
    return Ruling("failed", message, None, run)


def has_crashed(run: Run) -> bool:
    return bool(run.status and _UNCAUGHT.search(run.stderr))


def has_own_error(run: Run) -> bool:
    return bool(_OWN_ERROR.search(run.stderr))


def shortfall(ours: Ruling, best: Ruling | None) -> str | None:
    """Return the objection to a scored output, given the ruling on the expected one."""
    if best and best.points is not None and ours.points is not None:
        if ours.points >= best.points:
            return None
        return f"{ours.points:g} points, where the expected output has {best.points:g}"
    return ours.message if ours.verdict == "partial" else None


def _feedback_folder(workspace: Workspace) -> str:
    return os.path.join(workspace.folder, "feedback")


def _feedback(workspace: Workspace, name: str) -> str:
    with suppress(OSError), open(os.path.join(_feedback_folder(workspace), name), "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - 10_000))
        return file.read().decode(errors="replace")
    return ""


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    return None
