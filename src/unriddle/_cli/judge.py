"""`unriddle judge`."""

import os
from argparse import Namespace

from unriddle._base.errors import InputError
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, budget_for
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle._input.text import Text
from unriddle.puzzles import _catalog, marbles

_USAGE = "marbles INPUT OUTPUT [EXPECTED]"
_DESCRIPTION = """\
Judge a program's output: accept any shortest sequence, or name the first fault.

INPUT and OUTPUT are files; one may be - for stdin. EXPECTED is never read: it is
allowed because online-judge-tools passes it. The exit status is 0 if the output is
right, and 1 if it is wrong."""
_EXAMPLES = """\
  unriddle judge marbles input.txt output.txt
  ./a.out < input.txt | unriddle judge marbles input.txt -
  oj test --command ./a.out --judge-command 'unriddle judge marbles'"""


def parser() -> Parser:
    parser = Parser("judge", f"{_USAGE} [options]", _DESCRIPTION, _EXAMPLES)
    parser.add_options(TIME_LIMIT, MEMORY_LIMIT)
    return parser


def run(arguments: Namespace) -> int:
    operands = arguments.operands + arguments.rest
    operands[1:] = _rejoined(operands[1:])
    if len(operands) not in (3, 4):
        raise InputError(f"expected {_USAGE}; see 'unriddle judge --help'")
    name, input_path, output_path = operands[:3]
    if _catalog.named(name) is not marbles.PUZZLE:
        raise InputError(f"only marbles has a judge; to test a {name} program, use 'check'")
    if input_path == output_path == "-":
        raise InputError("only one of INPUT and OUTPUT can be - for stdin")
    budget = budget_for(arguments.options)
    given, output = inputs.read_input(input_path, budget), inputs.read_input(output_path, budget)
    text = Text(given.data, budget)
    with given.blamed(), _catalog.hinting(marbles.PUZZLE, text):
        fault = marbles.judge(text, output.data, **arguments.options)
    show(f"wrong: {fault}" if fault else "accepted")
    return status.FAULT if fault else status.ANSWERED


def _rejoined(words: list[str]) -> list[str]:
    """Mend the full paths that online-judge-tools passes unquoted, and so splits at each space."""
    if len(words) < 3 or not os.path.isabs(words[0]) or all(map(os.path.isfile, words[:2])):
        return words
    from glob import escape, glob

    groups: list[list[str]] = []
    for word in words:
        if os.path.isabs(word):
            groups.append([])
        groups[-1].append(word)
    paths = []
    for group in groups:
        matches = glob(" *".join(map(escape, group)))  # there may have been several spaces
        paths.append(min((each for each in matches if each.split() == group), default=None))
    return [path for path in paths if path] if len(paths) > 1 and all(paths[:2]) else words
