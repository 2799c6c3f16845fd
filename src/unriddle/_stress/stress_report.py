"""Word what a stress test has found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from unriddle._base.errors import printable
from unriddle._base.feedback import option
from unriddle._base.limits import in_units
from unriddle._show.pages import counted
from unriddle._stress import report
from unriddle._stress.hunt import reads_elsewhere
from unriddle._stress.report import MOST_LINES, Paragraphs, Report, indented, printed
from unriddle._stress.stress import StressTest, StressTrial
from unriddle._stress.trial import ending

if TYPE_CHECKING:
    from unriddle._stress.interaction import Dialogue

_NEARLY = 1e-4
_SHOWN_BYTES = 10**6


def stress_report(test: StressTest) -> Report:
    more = {"skipped": test.skipped, "inputs": test.passed - test.skipped}
    if trial := test.smallest:
        if trial.is_broken:
            return report.report_of(test, _broken(test, trial), **more)
        return report.report_of(test, _failed(test, trial), expected=trial.expected, **more)
    if test.passed and test.skipped == test.passed:
        return report.report_of(test, _all_skipped(test), verdict="unfinished", **more)
    problem = test.problem
    if test.passed and problem.reference and not (test.prints or problem.interactor):
        return report.report_of(test, _silence(test), verdict="broken", culprit="reference")
    return report.report_of(test, _passed(test), **more)


def _silence(test: StressTest) -> Paragraphs:
    yield [
        f"Nothing was compared: the reference printed nothing on {counted(test.passed, 'input')}.",
        "Both programs must print their answers, not write them to a file.",
    ]


def _all_skipped(test: StressTest) -> Paragraphs:
    yield ["Nothing was compared.", _skips(test)]


def _skips(test: StressTest) -> str:
    return (
        f"Skipped: {counted(test.skipped, 'input')}, on which the reference ran for over "
        f"{test.reference_limit:g} s ({option('reference_time_limit')})."
    )


def _passed(test: StressTest) -> Paragraphs:
    if trial := test.last_passed:
        judged = test.passed - test.skipped
        inputs = counted(judged, "input")
        if test.passed == 1:
            inputs = f"{trial.origin} ({_size(trial.data)})"
        if test.hunt_seconds and not test.stopped:
            inputs += f", in a hunt of {test.hunt_seconds:g} s"
        yield [f"{'No fault so far' if test.stopped else 'Passed'} on {inputs}.", *_coverage(test)]
        yield _caveats(test)
    if test.stopped:
        yield from report.unfinished(test)


def _coverage(test: StressTest) -> Iterator[str]:
    if test.passed > 1:
        sizes = dict.fromkeys(in_units(size) for size in (test.sizes[0], test.sizes[-1]))
        outputs = f", with {counted(len(test.outputs), 'different expected output')}"
        different = counted(len(test.inputs), "different input")
        yield f"Covered: {different} of {' to '.join(sizes)}{outputs * bool(test.outputs)}."
    if test.skipped:
        yield _skips(test)
    yield from report.resources(test)


def _caveats(test: StressTest) -> Iterator[str]:
    if test.unjudged:
        which = "any input" if test.unjudged == test.passed else counted(test.unjudged, "input")
        yield f"The output was not checked on {which}, for want of an answer or a reference."
        yield "There the program only had to end well within the limits."
    if test.passed - test.skipped > len(test.samples) + 1 >= len(test.inputs):
        yield "The generator ignores its last argument, the seed: every input was the same."
    elif test.passed - test.skipped - test.unjudged > 1 and len(test.outputs) == 1:
        yield "That is weak evidence: a program that ignores its input would pass too."
    if test.layout:
        yield f"The words agree, but the layout differs: on {test.layout}."
        yield f"For a judge that minds, give {option('compare', 'lines')}."
    if test.hunt_seconds and test.settings.budget is None and not test.stopped:
        yield f"For a longer hunt, give {option('budget')} or {option('runs')}."


def _broken(test: StressTest, trial: StressTrial) -> Paragraphs:
    culprit, run = trial.faults[0].detail, trial.run
    what = f"crashed with {ending(run.status)}"
    if trial.objection:
        what = printable(trial.objection, 300)
    elif run.stopped == "output":
        what = "printed more than the limit on output"
    elif run.stopped:
        what = "was in a deadlock" if run.stopped == "deadlock" else "did not end in time"
    elif run.sanitiser:
        what = "was faulted by a sanitiser"
    elif culprit in ("checker", "interactor") and run.status == 3:
        what = "blames itself or the expected output (exit status 3)"
    elif culprit == "generator" and not run.status:
        what = "printed no input"
    elif culprit == "validator" or not run.status:
        what = f"gave {ending(run.status)}"
    where = f"seed {trial.seed}" if culprit == "generator" else trial.origin
    blame = f"That is the {culprit}'s fault, not your program's."
    if culprit == "validator":
        maker = "the input's" if trial.seed is None else "the generator's"
        blame = f"That is {maker} fault or the validator's, not your program's."
    elif culprit == "reference" and trial.objection and not test.problem.interactor:
        blame = "That is the fault of the reference or of the answer's file, not your program's."
    yield [f"The {culprit} {what} on {where}.", blame]
    if trial.data:
        yield ["The input:"]
        yield indented(_lines(trial.data))
    yield printed(run)
    if culprit == "generator" and "ModuleNotFoundError" in run.stderr:
        yield [f"To run it on your own Python, name that: {option('generator')} 'python3 gen.py'."]
    if culprit == "checker":
        yield _without_answer(test, trial)


def _failed(test: StressTest, smallest: StressTrial) -> Paragraphs:
    first = test.first
    assert first
    yield [f"{report.headline(first, test)} on {first.origin} ({_size(first.data)})."]
    if len(test.samples) > 1 and (failed := test.failed_samples):
        verdicts = (f"{each.origin}: {report.headline(each, test)}" for each in failed)
        yield [f"Samples that fail, of {len(test.samples)}:", *indented(verdicts)]
    if test.diagnosis == "flaky":
        yield report.flakiness(test)
    yield [report.introduction(test, _size(smallest.data), ", then ".join(test.methods))]
    yield indented(_lines(smallest.data))
    yield _dialogue(smallest, smallest.dialogue) if smallest.dialogue else _outputs(test, smallest)
    if test.inferred:
        yield [
            "This input's validity was inferred: it keeps the shape and the bounds of the inputs",
            f"that were seen. Check it against the statement, or give {option('validator')}.",
        ]
    if not smallest.is_slow and reads_elsewhere(test.program, smallest.run):
        yield [f"It did not read stdin. If it opens a file, name that with {option('input_name')}."]
    if smallest is first and len(first.data.split()) > MOST_LINES and not test.stopped:
        yield _how_to_shrink(test, first)


def _how_to_shrink(test: StressTest, first: StressTrial) -> Iterator[str]:
    if not test.can_judge_smaller(first):
        yield f"With {option('against')}, to answer smaller inputs, this input is shrunk."
    elif first.faults[0].kind in ("wrong", "silent", "crash") and not test.problem.validator:
        yield f"With {option('validator')}, to say which cuts are fair, more cuts are tried."


def _outputs(test: StressTest, trial: StressTrial) -> Iterator[str]:
    if trial.faults[0].kind == "wrong":
        yield "Yours:"
        yield from indented(_lines(trial.run.output))
    else:
        yield from printed(trial.run)
    if trial.expected is not None:
        yield "Expected:"
        yield from indented(_lines(trial.expected))
    if not trial.objection:
        return
    if test.problem.checker:
        yield f"The checker: {printable(trial.objection, 300)}"
        yield from _without_answer(test, trial)
        return
    yield f"The first difference: {printable(trial.objection, 300)}"
    comparison, outputs = test.comparison, (trial.run.output, trial.expected or b"")
    if not comparison._replace(ignore_case=True).difference(*outputs):
        yield f"Only the case differs; to allow that, give {option('ignore_case', True)}."
    elif comparison.tolerance is None and not comparison._replace(tolerance=_NEARLY).difference(
        *outputs
    ):
        yield f"The numbers nearly agree; for floats, give {option('tolerance')}."


def _without_answer(test: StressTest, trial: StressTrial) -> Iterator[str]:
    if not test.problem.reference and test.answer_to(trial.data) is None:
        yield f"Its answer file was empty. If it needs an answer, give {option('against')}."


def _dialogue(trial: StressTrial, dialogue: "Dialogue") -> Iterator[str]:
    lines = [
        f"{'program:   ' if from_program else 'interactor:'} {line}"
        for from_program, text in dialogue.turns
        for line in _lines(text)
    ]
    is_cut = len(lines) > MOST_LINES or dialogue.all_turns > len(dialogue.turns)
    yield f"The dialogue{', at its end' * is_cut}:" if lines else "Neither sent anything."
    yield from indented(lines[-MOST_LINES:])
    if trial.objection:
        who = "" if trial.faults[0].kind == "deadlock" else "The judge: "
        yield f"{who}{printable(trial.objection, 300)}"
    if trial.run.errors.strip():
        yield from printed(trial.run._replace(output=b""))


def _lines(data: bytes) -> list[str]:
    return data[:_SHOWN_BYTES].decode(errors="replace").splitlines()


def _size(data: bytes) -> str:
    return f"{counted(len(data.splitlines()), 'line')}, {in_units(len(data))}"
