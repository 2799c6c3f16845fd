"""A command, and how an input reaches it."""

import errno
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._stress.desk import Desk
from unriddle._stress.process import Patience, Run
from unriddle._stress.scratch import Scratch

PLACEHOLDER = "{}"

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_SHELL_OPERATORS = {"|", "<", ">", ">>", "2>", "&&", "||", ";", "2>&1"}


class CannotRun(InputError):
    """A command cannot be started."""


class Program(NamedTuple):
    words: tuple[str, ...]
    folder: str  # the user's current one
    input_name: str | None = None  # under which it is served its input, in the scratch folder
    scratch: Scratch | None = None
    moved: tuple[int, ...] = ()  # which of the words are paths to be followed into the scratch

    def run(self, desk: Desk, data: bytes, seconds: float, patience: Patience | None = None) -> Run:
        """Run it, in a worker. The input is a file, so that nobody need read it."""
        words, folder, name = list(self.words), self.folder, "input.txt"
        if scratch := self.scratch:
            scratch.build(desk.folder)
            folder, name = (
                str(scratch.twin(desk.folder, p)) for p in (scratch.here, scratch.wanted)
            )
            for index in self.moved:
                words[index] = str(scratch.twin(desk.folder, Path(words[index])))
        path = desk.write(name, data)
        words = [word.replace(PLACEHOLDER, path) for word in words]
        return self.launch(desk, words, path, seconds, patience, folder)

    @property
    def knows_path(self) -> bool:
        """Tell whether it gets its input as a file that it could change, and not just on stdin."""
        return bool(self.scratch) or PLACEHOLDER in " ".join(self.words)

    def launch(
        self,
        desk: Desk,
        words: Sequence[str],
        stdin_path: str,
        seconds: float,
        patience: Patience | None = None,
        folder: str | None = None,
    ) -> Run:
        """Run these words in place of its own."""
        self.enter(desk, folder)
        try:
            return desk.runner.run(words, stdin_path, seconds, patience)
        except OSError as error:
            name = self.words[0]
            raise CannotRun(f"cannot run '{printable(name)}': {_why(name, error)}") from None

    def enter(self, desk: Desk, folder: str | None = None) -> None:
        folder = folder or self.folder
        try:
            desk.runner.enter(folder)
        except OSError:
            raise CannotRun(f"the folder {printable(folder, 300)} has gone") from None


def program(command: Command, role: str) -> Program:
    """Return the program for a list of words, a path, or a line that is split as a shell would."""
    if isinstance(command, os.PathLike):
        words = [os.path.abspath(command)]
    elif not isinstance(command, str):
        words = [os.fspath(word) for word in command]
    elif os.path.isfile(command):
        words = [command]
    else:
        try:
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"{role} cannot be split into words: {str(error).lower()}") from None
        if operators := _SHELL_OPERATORS.intersection(words):
            raise InputError(
                f"{role} has '{min(operators)}', but no shell reads it; write sh -c \"...\""
            )
    if not words or not words[0]:
        raise InputError(f"{role} is empty")
    return Program(tuple(words), os.getcwd())


def _why(name: str, error: OSError) -> str:
    interpreter = "put its interpreter first, as in: python3 solve.py"
    if os.path.isdir(name):
        return "it is a folder"
    if error.errno == errno.ENOEXEC:
        return f"it is not a program for this machine and has no #! line; {interpreter}"
    if not os.path.exists(name):
        if " " in name:
            return "no such program; no shell splits the command, so leave out its quotes"
        return "no such program" if error.errno == errno.ENOENT else str(error.strerror)
    if not os.access(name, os.X_OK):
        return f"it is not executable; use chmod +x, or {interpreter}"
    if not os.path.dirname(name):
        return f"it is not on the PATH; write ./{printable(name)}"
    if error.errno == errno.ENOENT:
        return f"the interpreter in its #! line is missing; {interpreter}"
    return str(error.strerror)
