"""The command line: the only part of the package that prints or exits.

Each command is a module with `parser()` and `run(arguments)`, imported only when it is chosen.
One that also has `run_with(operands, options)` and its `OPTIONS` is spared argparse if it can be.
"""

import os
import sys

from unriddle import __version__
from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, MissingExtraError, printable
from unriddle._base.imports import import_module
from unriddle._base.options import plainly_given
from unriddle._cli import status
from unriddle._cli.terminal import Terminal, abandon, complain
from unriddle._cli.termination import Termination
from unriddle._native import kernels
from unriddle.puzzles import NAMES

_COMMANDS = {
    "solve": "answer a puzzle",
    "explain": "work through the solution, in a page of text",
    "draw": "draw the solution, as a picture or an animation",
    "explore": "write the input as a web page to play with",
    "generate": "make a new input, of any size",
    "check": "find the bug in your own program",
    "judge": "judge a marbles output, which has many right forms",
    "optimize": "solve your own linear or integer program, from an LP or MPS file",
    "verify": "check a certificate that proves such a program's answer",
    "audit": "check another solver's answer to such a program",
    "census": "sort many octopus grids by the cycle that they fall into",
}
_HELP = """\
usage: unriddle COMMAND [arguments]

Solve linear and integer programs exactly, and these puzzles:
{puzzles}.

commands:
{commands}

options:
  -h, --help  show this help; after a command, show that command's
  --version   show the version, and whether the kernels are compiled

examples:
  unriddle solve input.txt
  unriddle solve memory 0,3,6 --part 1
  unriddle optimize plan.lp

exit status: 0 answered, 1 a fault was found, 2 bad input or usage, 3 stopped by a limit"""


def main(argv: list[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # closed by the caller, as with `2>&-`
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115 (kept until exit)
    with Termination() as termination:
        return _run_and_report(sys.argv[1:] if argv is None else argv, termination)


def _run_and_report(words: list[str], termination: Termination) -> int:
    terminal = Terminal()
    listening = feedback.listener.set(terminal)
    try:
        try:
            return _run(words, terminal)
        except KeyboardInterrupt:
            if termination.number:  # flushing to a stalled reader would never end
                abandon(sys.stdout)
            raise
        finally:
            terminal.clear_progress()
            sys.stdout.flush()
    except LimitError as error:
        flag = error.option and feedback.option(error.option)
        complain(f"{error}; raise it with {flag}" if flag else str(error))
        return status.LIMIT
    except (InputError, MissingExtraError) as error:
        complain(str(error))
        return status.BAD_INPUT
    except MemoryError:
        complain("stopped: the machine has no more memory to give")
        return status.LIMIT
    except KeyboardInterrupt:
        return status.SIGNALLED + termination.number if termination.number else status.INTERRUPTED
    except OSError as error:
        abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return status.CLOSED_PIPE
        complain(f"{printable(str(error.filename or 'stdout'), 300)}: {error.strerror or error}")
        return status.BAD_INPUT
    finally:
        feedback.listener.reset(listening)


def _run(words: list[str], terminal: Terminal) -> int:
    first, *rest = words or [""]
    if first == "help" and rest:
        first, rest = rest[0], ["--help"]
    if first == "--version":
        why = kernels.why_plain()
        kind = f"not compiled: {why}" if why else f"compiled, {kernels.instruction_sets()[0]}"
        print(f"unriddle {__version__} (kernels {kind})")
        return status.ANSWERED
    if first in ("", "-h", "--help", "help"):
        commands = "\n".join(f"  {name:<10}{summary}" for name, summary in _COMMANDS.items())
        page = _HELP.format(puzzles=", ".join(NAMES), commands=commands)
        print(page, file=sys.stdout if first else sys.stderr)
        return status.ANSWERED if first else status.BAD_INPUT
    if first not in _COMMANDS:
        raise InputError(
            f"there is no command '{printable(first)}'; choose from {', '.join(_COMMANDS)}"
        )
    command = import_module(f"{__name__}.{first}")
    if hasattr(command, "run_with") and (given := plainly_given(rest, command.OPTIONS)):
        terminal.flags = {option.name: option.flag for option in command.OPTIONS}
        _note_if_slow()
        return int(command.run_with(*given))
    parser = command.parser()
    terminal.flags = parser.flags()
    arguments = parser.parse(rest)
    _note_if_slow()
    return int(command.run(arguments))


def _note_if_slow() -> None:
    if sys.stderr.isatty() and (why := kernels.why_plain()):
        feedback.note(f"running slowly, without compiled kernels: {why}")
