"""`process.Runner` for Windows, which cannot wait on pipes or fork: output goes through files."""

import os
import subprocess
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory

from unriddle._stress.capture import POLL_SECONDS, Capture, Limits, Run


class PortableRunner:
    """Runs processes, one at a time, until `dismissed` says to give up."""

    def __init__(self, dismissed: Callable[[], bool], folder: str) -> None:
        self._dismissed, self._folder = dismissed, folder

    def enter(self, folder: str) -> None:
        os.chdir(folder)

    def run(
        self,
        command: Sequence[str] | Callable[[], int],
        stdin_path: str,
        limits: Limits,
    ) -> Run:
        assert not callable(command)
        capture, stopped = Capture(limits), None
        with ExitStack() as stack:
            folder = stack.enter_context(
                TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True)
            )
            paths = [os.path.join(folder, name) for name in ("stdout", "stderr")]
            stdin = stack.enter_context(open(stdin_path, "rb", buffering=0))
            stdout, stderr = (stack.enter_context(open(path, "ab")) for path in paths)
            readers = [stack.enter_context(open(path, "rb")) for path in paths]
            env = os.environ | ({"PYTHONUNBUFFERED": "1"} if limits.terminal else {})
            process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=env)
            stack.callback(_end, process)
            while process.returncode is None and not (stopped := capture.reason_to_stop()):
                if self._dismissed():
                    raise SystemExit
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                for add, reader in zip(
                    (capture.add_output, capture.add_errors), readers, strict=True
                ):
                    while not capture.flooded() and (chunk := reader.read(2**20)):
                        add(chunk)
            read_stdin = stdin.tell() > 0
        return capture.result(process.returncode, stopped, read_stdin)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is None and os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()
    process.wait()
