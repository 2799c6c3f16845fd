"""A Dask cluster for tests, and the processes that it is made of."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def running(*words, **more):
    process = subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True, **more)
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class LocalCluster:
    """Real Dask processes on loopback. A task is given up at its first death, not its fourth."""

    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        found = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", 0, "--scheduler-file", found)
        wait_until(lambda: found.exists() and found.read_text().endswith("}"))
        self.address = json.loads(found.read_text())["address"]
        self.add_worker()

    def add_worker(self):
        alone = ["--nthreads", 1, "--no-nanny", "--local-directory", self._folder]
        self.worker = self._dask("worker", self.address, *alone)

    def _dask(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        command = running(sys.executable, "-m", "dask", *words, *local, cwd=self._folder, env=env)
        return self._stack.enter_context(command)
