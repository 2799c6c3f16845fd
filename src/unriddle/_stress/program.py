"""A command, and how an input reaches it."""

import errno
import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._stress.capture import Limits, Run
from unriddle._stress.scratch import Copy, Scratch, twin
from unriddle._stress.workspace import Workspace

PLACEHOLDER = "{}"

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

_SHELL_OPERATORS = {"|", "<", ">", ">>", "2>", "&&", "||", ";", "2>&1"}
_OUTPUT_NAME = re.compile(r"(?i)out|ans")


class CannotRun(InputError):
    """A command cannot be started."""


class Program(NamedTuple):
    words: tuple[str, ...]
    scratch: Scratch
    source: str | None = None  # the file that it was built from
    input_name: str | None = None  # under which it is served its input
    moved: tuple[int, ...] = ()  # which of the words are full paths, to be followed into the copy

    @property
    def knows_path(self) -> bool:
        """Tell whether it gets its input as a file that it could change, and not just on stdin."""
        return self.input_name is not None or PLACEHOLDER in " ".join(self.words)

    def run(self, workspace: Workspace, data: bytes, limits: Limits) -> Run:
        """Run it, in a worker. The input is a file, so that nobody need read it."""
        if not self.knows_path:
            return self.launch(workspace, (), workspace.stdin(data), limits)
        copy = workspace.copy_of(self.scratch)
        copy.mend()
        path = workspace.write(self._input_path(copy) if self.input_name else "input.txt", data)
        served = os.stat(path).st_mtime_ns
        words = tuple(word.replace(PLACEHOLDER, path) for word in self.words)
        run = self._replace(words=words).launch(workspace, (), path, limits)
        if self.input_name and not run.output.strip():
            written = _take_output(copy.here, served, path, limits.output)
            return run._replace(output=written or run.output)
        return run

    def withdraw(self, workspace: Workspace) -> bool:
        """Take its input out of the copy, and put back any file of that name."""
        copy = workspace.copy_of(self.scratch)
        with suppress(OSError):
            os.unlink(self._input_path(copy))
        copy.fill()
        return True  # a worker's None means that it has gone

    def _input_path(self, copy: Copy) -> str:
        return twin(
            copy.root, os.path.normpath(os.path.join(self.scratch.here, self.input_name or ""))
        )

    def launch(self, workspace: Workspace, more: Sequence[str], stdin: str, limits: Limits) -> Run:
        """Run it with more arguments, and the file `stdin`."""
        words = [*self.enter(workspace), *more]
        try:
            run = workspace.runner.run(words, stdin, limits)
        except OSError as error:
            raise self.cannot_run(error) from None
        return self.with_own_paths(workspace, run)

    def enter(self, workspace: Workspace) -> list[str]:
        """Go to its copy of the folder, and return its words as they hold there."""
        copy, words = workspace.copy_of(self.scratch), list(self.words)
        copy.mend()
        workspace.runner.enter(copy.here)
        for index in self.moved:
            words[index] = twin(copy.root, words[index])
        return words

    def with_own_paths(self, workspace: Workspace, run: Run) -> Run:
        """Make a run's error messages name the user's files, and not their copies."""
        if not run.errors:
            return run
        root = workspace.copy_of(self.scratch).root
        errors = run.errors.replace(os.fsencode(root), b"")
        return run._replace(errors=errors, sanitiser=run.sanitiser.replace(root, ""))

    def cannot_run(self, error: OSError) -> CannotRun:
        name = self.words[0]
        return CannotRun(f"cannot run '{printable(name)}': {_why(name, error)}")


def _take_output(folder: str, since: int, input_path: str, most: int) -> bytes:
    """Read and remove the file, such as output.txt, that a run wrote in place of stdout."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            fits = _OUTPUT_NAME.search(entry.name) and entry.path != input_path
            if fits and entry.is_file() and entry.stat().st_mtime_ns >= since:
                with open(entry, "rb") as file:
                    output = file.read(min(most, entry.stat().st_size))
                os.unlink(entry)
                return output
    return b""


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
    return Program(tuple(words), Scratch(os.getcwd()))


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
