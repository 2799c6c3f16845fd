"""Word what a hunt has found."""

import os
import re
from collections.abc import Iterable, Iterator

from unriddle._api.check.hunt import Hunt
from unriddle._api.check.output import without_colours
from unriddle._api.check.program import MAX_OUTPUT_BYTES, PLACEHOLDER
from unriddle._api.check.trial import Trial, ending, our_parts
from unriddle._base.errors import printable
from unriddle._base.limits import in_units
from unriddle._show.pages import counted

_MOST_LINES = 30  # of an input or a witness
_MOST_OUTPUT_LINES = 12
_WIDTH = 240
_MISSING_FILE = re.compile(r"(?i).*(?:no such file|ENOENT|FileNotFound|cannot open|NotFound).*")
_STACK_FRAME = re.compile(r"\s+(?:at |from |\d+: |#\d+ )")
_FILE_NAME = re.compile(r"[\w./-]*\w\.(?:txt|in|input|dat)\b|(?<=['\"])[\w./-]*input\w*(?=['\"])")


def report(hunt: Hunt, finished: bool) -> str:
    """Return the findings. A hunt that is not `finished` gives what it has so far."""
    paragraphs = _failed(hunt, finished) if hunt.first else _passed(hunt, finished)
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _passed(hunt: Hunt, finished: bool) -> Iterator[Iterable[str]]:
    if not (trial := hunt.last_passed):
        yield ["Nothing was checked: the first run did not finish."]
        return
    inputs = f"{hunt.origin} ({_size(hunt, trial)})"
    if hunt.passed > 1 or not finished:
        inputs = f"{counted(hunt.passed, 'generated input')}, the last of {_size(hunt, trial)}"
    yield [f"{'Passed' if finished else 'No fault so far'} on {inputs}.", *_answers(trial)]


def _failed(hunt: Hunt, finished: bool) -> Iterator[Iterable[str]]:
    first, smallest = hunt.first, hunt.smallest
    assert first
    assert smallest
    headline = f"{_headline(hunt, first)} on {hunt.origin} ({_size(hunt, first)})."
    yield [headline, *_answers(first)]
    fault = first.faults[0]
    if hunt.diagnosis:
        yield _diagnosis(hunt, first)
    if hunt.diagnosis == "ignores-input":
        return
    if hunt.diagnosis == "always" and fault.kind != "wrong":
        yield _evidence(first)
        return
    if fault.kind == "slow" and hunt.last_passed:
        before = hunt.last_passed
        yield [f"It was right on {_size(hunt, before)}, in {before.run.seconds:.2g} s."]

    case = hunt.rules.read(smallest.data)
    lines = hunt.rules.write(case).splitlines()
    if smallest is first and len(lines) > _MOST_LINES:  # too long to be of any help
        yield _evidence(first)
        return
    size, runs = _size(hunt, smallest), counted(hunt.runs, "run")
    if hunt.diagnosis == "always":
        yield [f"The simplest input ({size}):"]
    elif smallest is first:
        yield ["The input:"]
    elif finished:
        yield [f"Shrunk in {runs} to {size}:"]
    else:
        yield [f"The smallest so far, after {runs}, is {size}:"]
    yield _indented(lines)
    yield ["--save FILE writes all of it."] * (len(lines) > _MOST_LINES)
    yield _answers(smallest) if smallest is not first else ()
    yield _evidence(smallest)
    if fault.kind == "wrong":
        yield ["Our working:", *_indented(hunt.rules.witness(case, smallest.answer))]
    if edge_cases := hunt.rules.edge_cases(case):
        yield [f"Worth a look: this input has {'; '.join(sorted(edge_cases))}."]


def _headline(hunt: Hunt, trial: Trial) -> str:
    fault = trial.faults[0]
    part = f" to part {fault.part}" if fault.part else ""
    return {
        "wrong": f"Wrong answer{part}",
        "silent": f"Missing answer{part}",
        "crash": f"Crashed with {ending(trial.run.status)}",
        "slow": f"Too slow: still running after {hunt.time_limit:g} s",
        "flood": f"Printed over {in_units(MAX_OUTPUT_BYTES)}, the limit on output,",
    }[fault.kind]


def _diagnosis(hunt: Hunt, first: Trial) -> Iterator[str]:
    if hunt.diagnosis in ("always", "ignores-input"):
        if hunt.diagnosis == "ignores-input":
            yield "The program gave the same answer on every input tried; it seems to ignore them."
        else:
            yield "The program fails in this way on every input tried, even the simplest."
        yield from _hints(hunt, first)
        return
    if hunt.diagnosis == "newline":
        how = "ends in a" if first.data.endswith(b"\n") else "lacks a final"
        yield f"The program fails whenever its input {how} newline, as this one does."
        return
    assert hunt.contrast
    before, after = hunt.contrast
    other = "passed"
    if before.faults[0] in after.faults:
        other = "gave another wrong answer"
    elif after.faults:
        other = f"failed in another way ({_headline(hunt, after)})"
    if hunt.diagnosis == "flaky":
        yield f"The program is flaky: run again on the same input, it {other}."
        yield "Look for uninitialised memory, the order of a set or hash map, threads or chance."
    else:
        yield f"On the same data, written exactly as the puzzle writes it, the program {other}."
        yield "Look at how it reads the file: line ends, blank lines, a title, the encoding."


def _hints(hunt: Hunt, trial: Trial) -> Iterator[str]:
    """Yield the likely causes of failing on everything."""
    fault, ours = trial.faults[0], our_parts(trial.answer)
    labelled = [part for part, each in trial.taken.items() if each.labelled]
    if fault.kind == "silent" and trial.taken:
        yield f"If it solves only one part, add --part {min(trial.taken)}."
    elif len(ours) == 2 and _swapped(trial):
        yield "It seems to print part 2 first; label the answers, as in 'Part 1: 7'."
    elif fault.part and labelled == [3 - fault.part]:
        yield f"If it solves only one part, add --part {labelled[0]}."
    elif hunt.diagnosis == "ignores-input" or fault.kind in ("crash", "silent"):
        complaints = " ".join(_MISSING_FILE.findall(trial.run.stderr[-2_000:]))
        name = printable(os.path.relpath([*_FILE_NAME.findall(complaints), "input.txt"][0]))
        if hunt.program.input_name is None:
            yield f"If it opens a file by a fixed name, add --input-name {name}, with that name."
        else:
            yield "Is --input-name the very path that it opens, from the current folder?"
        words = hunt.program.command
        if any(PLACEHOLDER in word != PLACEHOLDER for word in words):
            yield "Every {} in the command became the input's path; for empty braces write { }."
        elif PLACEHOLDER not in words:
            yield "If it takes the input's path as an argument, put {} there in the command."


def _swapped(trial: Trial) -> bool:
    ours = our_parts(trial.answer)
    return len(trial.taken) == 2 and all(t.means(ours[3 - n]) for n, t in trial.taken.items())


def _answers(trial: Trial) -> Iterator[str]:
    for part, value in our_parts(trial.answer).items():
        ours = "none" if value is None else value
        if not (theirs := trial.taken.get(part)):
            yield f"  Part {part}: {'yours is missing, ' * bool(trial.taken)}ours is {ours}"
            continue
        verdict = "right" if theirs.means(value) else f"ours is {ours}"
        source = f'  (from "{printable(theirs.line, 60)}")' if theirs.line != theirs.text else ""
        yield f"  Part {part}: yours is {printable(theirs.text)}, {verdict}{source}"
    if trial.objection:
        yield f"  The judge: {trial.objection}"
    if trial.run.stopped == "time" and trial.faults and trial.faults[0].kind != "slow":
        yield "  It then ran on, and was stopped."


def _evidence(trial: Trial) -> Iterator[str]:
    """Yield the end of what it printed, unless the answers taken say it all."""
    if trial.taken and trial.faults[0].kind == "wrong":
        return
    streams = {"stdout": trial.run.stdout, "stderr": trial.run.stderr}
    for name, text in streams.items():
        lines = without_colours(text[-20_000:]).rstrip().splitlines()
        cut = len(lines) > _MOST_OUTPUT_LINES
        if cut and name == "stderr":  # many languages put the message above the stack
            lines = [line for line in lines if line and not _STACK_FRAME.match(line)]
        if lines:
            yield f"Its {name}{', in part' * cut}:"
            yield from _indented(lines[-_MOST_OUTPUT_LINES:])
    if not any(map(str.strip, streams.values())):
        yield "It printed nothing."


def _size(hunt: Hunt, trial: Trial) -> str:
    return str(hunt.rules.describe(hunt.rules.read(trial.data)))


def _indented(lines: Iterable[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        if index == _MOST_LINES:
            yield "    ..."
            return
        yield f"    {printable(line.expandtabs(), _WIDTH)}".rstrip()
