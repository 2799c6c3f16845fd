"""Word what a hunt on one of our puzzles has found."""

import textwrap
from collections.abc import Iterator

from unriddle._api.check.answers import Reading
from unriddle._api.check.hunt import PuzzleHunt
from unriddle._api.check.trial import PuzzleTrial, our_parts
from unriddle._base.errors import printable
from unriddle._base.feedback import option
from unriddle._show.pages import counted
from unriddle._stress import report, sources
from unriddle._stress.hunt import reads_elsewhere
from unriddle._stress.program import PLACEHOLDER
from unriddle._stress.report import MOST_LINES, Paragraphs, Report, indented
from unriddle._stress.trial import ending

_WIDTH = 96
_MOST_MISTAKES = 2


def puzzle_report(hunt: PuzzleHunt) -> Report:
    if not hunt.smallest:
        return report.report_of(hunt, _passed(hunt))
    answer = hunt.smallest.answer
    lines = [str(value) for value in our_parts(answer).values()] or [str(answer)]
    expected = "".join(f"{line}\n" for line in lines).encode()
    mistakes = tuple(
        hunt.mistakes.names[:_MOST_MISTAKES] if hunt.diagnosis in (None, "always") else ()
    )
    return report.report_of(hunt, _failed(hunt, mistakes), expected=expected, mistakes=mistakes)


def _passed(hunt: PuzzleHunt) -> Paragraphs:
    if not (trial := hunt.last_passed):
        yield from report.unfinished(hunt)
        return
    inputs = f"{trial.origin} ({_size(hunt, trial)})"
    if not hunt.given:
        inputs = f"{counted(hunt.passed, 'generated input')}, the last of {_size(hunt, trial)}"
    yield [f"{'No fault so far' if hunt.stopped else 'Passed'} on {inputs}.", *_answers(trial)]
    yield [*_endings(hunt, trial), *report.resources(hunt)]
    if hunt.stopped:
        yield from report.unfinished(hunt)
    if not hunt.given:
        yield _coverage(hunt)
        harder = f"For a harder test, {option('tricky')} adds edge cases that real inputs lack."
        yield [harder] * (not hunt.tricky and not hunt.stopped)


def _endings(hunt: PuzzleHunt, last: PuzzleTrial) -> Iterator[str]:
    """Yield what became of the runs that had given part 1's answer, but did not end well."""
    if hunt.passed > 1 and hunt.cut_short:
        runs = counted(hunt.cut_short, "run")
        yield f"After part 1's answer, {runs} did not end well or had to be cut short."
    elif last.run.stopped:
        yield "The run was cut short after part 1's answer, so how it ends is unknown."
    elif last.run.status:
        yield f"After part 1's answer it crashed, with {ending(last.run.status)}."


def _coverage(hunt: PuzzleHunt) -> Iterator[str]:
    real, reached = hunt.examiner.EXTREMES, hunt.reached
    met = [name.format(f"{size:,}") for name, size in reached.items() if size >= real[name]]
    short = [name.format(f"{real[name]:,}") for name in reached if reached[name] < real[name]]
    if met:
        extent = "" if short else ", as far as real inputs go"
        yield from textwrap.wrap(f"Covered{extent}: {'; '.join(met)}.", _WIDTH)
    if short:
        yield from textwrap.wrap(f"Not reached, though real inputs do: {'; '.join(short)}.", _WIDTH)
    if hunt.passed_briefly:
        whole = hunt.passed - hunt.passed_briefly
        yield f"Part 2, which takes long, was checked on {whole or 'none'} of these inputs."


def _failed(hunt: PuzzleHunt, mistakes: tuple[str, ...]) -> Paragraphs:
    first, smallest = hunt.first, hunt.smallest
    assert first
    assert smallest
    headline = report.headline(first, hunt)
    yield [f"{headline} on {first.origin} ({_size(hunt, first)}).", *_answers(first)]
    fault = first.faults[0]
    if first.rival:
        yield _rival(first.rival)
        yield report.printed(first.run)
        return
    if hunt.diagnosis:
        yield _diagnosis(hunt, first)
    if hunt.diagnosis == "ignores-input":
        return
    if hunt.diagnosis == "always" and fault.kind != "wrong":
        yield _evidence(first)
        return
    if fault.kind == "slow" and (before := hunt.last_passed):
        yield [f"It was right on {_size(hunt, before)}, in {before.run.seconds:.2g} s."]

    case = hunt.case_of(smallest)
    lines = hunt.rules.write(case).splitlines()
    if smallest is first and len(lines) > MOST_LINES:  # too long to be of any help
        yield _evidence(first)
        yield _named(mistakes)
        return
    if hunt.diagnosis == "always" and lines == hunt.rules.SIMPLEST.splitlines():
        yield [f"The simplest input ({_size(hunt, smallest)}):"]
    else:
        yield [report.introduction(hunt, _size(hunt, smallest))]
    yield indented(lines)
    yield [f"{option('save')} writes all of it to a file."] * (len(lines) > MOST_LINES)
    yield _answers(smallest) if smallest is not first else ()
    yield _evidence(smallest)
    yield _named(mistakes)
    if fault.kind == "wrong":
        yield ["Our working:", *indented(hunt.rules.witness(case, smallest.answer))]
        yield hunt.examiner.contrast(case, mistakes)
    if edge_cases := hunt.rules.edge_cases(case) - hunt.tolerated:
        yield [f"Worth a look: this input has {'; '.join(sorted(edge_cases))}."]


def _rival(reading: Reading) -> Iterator[str]:
    numbers = " and ".join(printable(each.text) for _, each in sorted(reading.items()))
    yield f"The output can also be read as {numbers}, which would be right, so it cannot be judged."
    yield "Label the answers, as in 'Part 1: 7', or print the other numbers on stderr."


def _named(mistakes: tuple[str, ...]) -> Iterator[str]:
    for index, mistake in enumerate(mistakes):
        opening = "Or else:" if index else "That is the answer of a well-known mistake:"
        yield f"{opening} {mistake}."


def _diagnosis(hunt: PuzzleHunt, first: PuzzleTrial) -> Iterator[str]:
    if hunt.diagnosis == "flaky":
        yield from report.flakiness(hunt)
    elif hunt.diagnosis == "formatting":
        other = report.second_run(hunt)
        yield f"On the same data, written exactly as the puzzle writes it, the program {other}."
        yield "Look at how it reads the file: line ends, blank lines, a title, the encoding."
    elif hunt.diagnosis == "newline":
        how = "ends in a" if first.data.endswith(b"\n") else "lacks a final"
        yield f"The program fails whenever its input {how} newline, as this one does."
    elif hunt.diagnosis == "always":
        yield "The program fails in this way on every input tried, even the simplest."
        yield from _hints(hunt, first)
    else:
        yield "The program gave the same answer on every input tried; it seems to ignore them."
        yield from _hints(hunt, first)


def _hints(hunt: PuzzleHunt, trial: PuzzleTrial) -> Iterator[str]:
    """Yield the likely causes of failing on everything."""
    fault, ours = trial.faults[0], our_parts(trial.answer)
    labelled = [part for part, each in trial.taken.items() if each.labelled]
    if hunt.diagnosis == "ignores-input":
        yield from _input_hints(hunt, trial)
    elif fault.kind == "silent" and trial.taken:
        right = [n for n in ours if any(each.means(ours[n]) for each in trial.taken.values())]
        yield f"If it solves only one part, add {option('part', min(labelled or right or ours))}."
    elif len(ours) == 2 and _swapped(trial):
        yield "It seems to print part 2 first; label the answers, as in 'Part 1: 7'."
    elif fault.part and labelled == [3 - fault.part]:
        yield f"If it solves only one part, add {option('part', labelled[0])}."
    elif fault.kind in ("crash", "silent") and not trial.run.read_stdin:
        yield from _input_hints(hunt, trial)


def _input_hints(hunt: PuzzleHunt, trial: PuzzleTrial) -> Iterator[str]:
    program, complaints = hunt.program, trial.run.stderr
    cure = "Have it read stdin, or a file such as input.txt, and check again."
    if path := sources.absolute_input(program, complaints):
        yield f"It opens {printable(path)} by its full path, so no other input can reach it."
        yield cure
        return
    ignores_input = hunt.diagnosis == "ignores-input"
    if ignores_input and (place := sources.pasted_input(program, hunt.examiner.LOOKS_LIKE)):
        yield f"Its input is embedded in its source ({place}), so no other can reach it."
        yield cure
        return
    if ignores_input:
        yield f"Its input may be embedded in its source. {cure}"
    if reads_elsewhere(program, trial.run):
        name = printable([*sources.missing_files(complaints), "input.txt"][0])
        flag = option("input_name", name)
        yield f"If it opens a file by a fixed name, add {flag}, with that name."
        yield "If it takes the input's path as an argument, put {} there in the command."
    elif program.input_name:
        yield f"Is {printable(program.input_name)} the very path that it opens, from here?"
        yield "It runs in a copy of this folder, which has only the nearest files from outside it."
    if any(PLACEHOLDER in word != PLACEHOLDER for word in program.words):
        yield "Every {} in the command became the input's path; for empty braces write { }."


def _swapped(trial: PuzzleTrial) -> bool:
    ours = our_parts(trial.answer)
    return len(trial.taken) == 2 and all(t.means(ours[3 - n]) for n, t in trial.taken.items())


def _answers(trial: PuzzleTrial) -> Iterator[str]:
    for part, value in our_parts(trial.answer).items():
        ours = "none" if value is None else value
        if not (theirs := trial.taken.get(part)):
            missing = "was not waited for" if trial.run.stopped else "is missing"
            yield f"  Part {part}: {f'yours {missing}, ' * bool(trial.taken)}ours is {ours}"
            continue
        verdict = "right" if theirs.means(value) else f"ours is {ours}"
        line = printable(theirs.line, 60, theirs.line.rfind(theirs.text))
        source = f'  (from "{line}")' * (theirs.line != theirs.text)
        yield f"  Part {part}: yours is {printable(theirs.text)}, {verdict}{source}"
    if trial.objection:
        yield f"  The judge: {trial.objection}"


def _evidence(trial: PuzzleTrial) -> Iterator[str]:
    """Yield the end of what it printed, unless the answers taken say it all."""
    if not (trial.taken and trial.faults[0].kind == "wrong"):
        yield from report.printed(trial.run)


def _size(hunt: PuzzleHunt, trial: PuzzleTrial) -> str:
    return hunt.rules.describe(hunt.case_of(trial))
