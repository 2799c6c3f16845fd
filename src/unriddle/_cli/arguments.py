"""The argument parser that every command builds on."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from unriddle._base.errors import InputError, printable
from unriddle._base.options import Option
from unriddle.puzzles._catalog import PUZZLE_OPTIONS, takers_of


class Parser(argparse.ArgumentParser):
    """Takes options before, between or after the operands.

    The result has `operands`, the words that are not options; `rest`, the words after `--`; and
    `options`, the declared `Option`s that were given, by name and still as text.
    """

    def __init__(self, command: str, usage: str, description: str, examples: str) -> None:
        super().__init__(
            prog=f"unriddle {command}",
            usage=f"%(prog)s {usage}",
            description=description,
            epilog=f"examples:\n{examples}",
            formatter_class=_formatter,
            allow_abbrev=False,  # or a new option could break a script's abbreviation
        )
        self.add_argument("operands", nargs="*", help=argparse.SUPPRESS)
        self._declared: dict[str, argparse.Action] = {}

    def add_options(self, *options: Option) -> None:
        self._add_to(self, options)

    def add_puzzle_options(self) -> None:
        groups: dict[str, Any] = {}
        for option in PUZZLE_OPTIONS:
            title = f"{takers_of(option)} options"
            if title not in groups:
                groups[title] = self.add_argument_group(title)
            self._add_to(groups[title], [option])

    def _add_to(self, group: Any, options: Iterable[Option]) -> None:
        for option in options:
            if shared := self._declared.get(option.name):  # by two puzzles
                shared.help = f"{shared.help}; {option.help}"
                continue
            kind: dict[str, Any] = {"action": "store_const", "const": True}
            if option.metavar:
                action = "append" if option.repeatable else "store"
                kind = {"action": action, "metavar": option.metavar}
            self._declared[option.name] = group.add_argument(
                option.flag, dest=option.name, help=option.help, **kind
            )

    def flags(self) -> dict[str, str]:
        return {name: action.option_strings[0] for name, action in self._declared.items()}

    def parse(self, words: list[str]) -> argparse.Namespace:
        split = words.index("--") if "--" in words else len(words)
        # A space keeps argparse from taking `-1,0,1~1,0,1` for an option.
        spaced = [f" {word}" if word[:1] == "-" and _is_list(word) else word for word in words]
        arguments = self.parse_intermixed_args(spaced[:split])
        arguments.rest = words[split + 1 :]
        given = {name: getattr(arguments, name) for name in self._declared}
        arguments.options = {name: value for name, value in given.items() if value is not None}
        return arguments

    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="")  # argparse's own hides a failure to write

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{printable(message, 300)}; see '{self.prog} --help'")


def _is_list(word: str) -> bool:
    return word[1:2].isdigit() and "," in word


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Left to measure the terminal, argparse imports shutil: a tenth of a whole run.
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=28, width=88)
