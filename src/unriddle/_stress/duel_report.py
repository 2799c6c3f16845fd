"""Word what a duel has found."""

from collections.abc import Iterator

from unriddle._base.errors import printable
from unriddle._base.feedback import option
from unriddle._base.limits import in_units
from unriddle._show.pages import counted
from unriddle._stress import report
from unriddle._stress.compare import difference
from unriddle._stress.duel import Duel, DuelTrial
from unriddle._stress.hunt import reads_elsewhere
from unriddle._stress.report import Paragraphs, Report, indented, printed
from unriddle._stress.trial import ending

_NEARLY = 1e-4


def duel_report(duel: Duel) -> Report:
    if not (trial := duel.smallest):
        if duel.passed and not duel.prints:
            return report.report_of(duel, _silence(duel), verdict="broken", culprit="reference")
        return report.report_of(duel, _passed(duel))
    if trial.faults[0].kind == "broken":
        return report.report_of(duel, _broken(duel, trial))
    return report.report_of(duel, _failed(duel, trial), expected=trial.reference.output)


def _silence(duel: Duel) -> Paragraphs:
    yield [
        f"Nothing was compared: the reference printed nothing on {counted(duel.passed, 'input')}.",
        "Both programs must print their answers, not write them to a file.",
    ]


def _passed(duel: Duel) -> Paragraphs:
    if not (trial := duel.last_passed):
        yield ["Nothing was checked: the first run did not finish."]
        return
    opening = "No fault so far" if duel.stopped else "Passed"
    if duel.passed == 1:
        yield [f"{opening} on {trial.origin} ({_size(trial.data)})."]
        return
    sizes = dict.fromkeys(in_units(size) for size in (duel.sizes[0], duel.sizes[-1]))
    different, outputs = len(duel.inputs), len(duel.outputs)
    yield [
        f"{opening} on {counted(duel.passed, 'input')}.",
        f"Covered: {counted(different, 'different input')} of {' to '.join(sizes)}, "
        f"with {counted(outputs, 'different expected output')}.",
    ]
    if different == 1:
        yield ["The generator ignores its last argument, the seed: every input was the same."]
    elif outputs == 1:
        yield ["That is weak evidence: a program that ignores its input would pass too."]


def _broken(duel: Duel, trial: DuelTrial) -> Paragraphs:
    culprit, run = trial.faults[0].detail, trial.run
    what = f"crashed with {ending(run.status)}"
    if run.stopped:
        slow = f"was still running after {duel.time_limit:g} s"
        what = slow if run.stopped == "time" else "printed more than the limit on output"
    elif trial.objection:
        what = "rejects the reference's own output"
    elif culprit == "validator":
        what = f"gave {ending(run.status)}"
    elif culprit == "checker" and run.status == 3:
        what = "blames itself or the reference (exit status 3)"
    elif not run.status:
        what = "printed no input"
    where = f"seed {trial.seed}" if culprit == "generator" else trial.origin
    blame = f"That is the {culprit}'s fault, not your program's."
    if culprit == "validator":
        maker = "the input's" if trial.seed is None else "the generator's"
        blame = f"That is {maker} fault or the validator's, not your program's."
    yield [f"The {culprit} {what} on {where}.", blame]
    if trial.data:
        yield ["The input:"]
        yield indented(_lines(trial.data))
    yield printed(run)
    if culprit == "generator" and "ModuleNotFoundError" in run.stderr:
        yield [f"To run it on your own Python, name that: {option('generator')} 'python3 gen.py'."]


def _failed(duel: Duel, smallest: DuelTrial) -> Paragraphs:
    first = duel.first
    assert first
    yield [f"{report.headline(first, duel.time_limit)} on {first.origin} ({_size(first.data)})."]
    if duel.diagnosis == "flaky":
        yield report.flakiness(duel)
    yield [report.introduction(duel, _size(smallest.data), duel.method)]
    yield indented(_lines(smallest.data))
    yield _outputs(duel, smallest)
    if smallest.faults[0].kind != "slow" and reads_elsewhere(duel.program, smallest.run):
        yield [f"It did not read stdin. If it opens a file, name that with {option('input_name')}."]
    if smallest is first and first.seed is None and not duel.referee.validator:
        yield [f"With {option('validator')}, to say which cuts are fair, this input is shrunk."]


def _outputs(duel: Duel, trial: DuelTrial) -> Iterator[str]:
    if trial.faults[0].kind == "wrong":
        yield "Yours:"
        yield from indented(_lines(trial.run.output))
    else:
        yield from printed(trial.run)
    yield "Expected:"
    yield from indented(_lines(trial.reference.output))
    if trial.objection:
        who = "The checker" if duel.referee.checker else "The first difference"
        yield f"{who}: {printable(trial.objection, 300)}"
        exact = duel.referee.tolerance is None and not duel.referee.checker
        if exact and not difference(trial.run.output, trial.reference.output, _NEARLY):
            yield f"The numbers nearly agree; for floats, give {option('tolerance')}."


def _lines(data: bytes) -> list[str]:
    return data.decode(errors="replace").splitlines()


def _size(data: bytes) -> str:
    return f"{counted(len(data.splitlines()), 'line')}, {in_units(len(data))}"
