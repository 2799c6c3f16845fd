"""Let `kill` and a closed terminal unwind a command as Ctrl-C does, so that it tidies up."""

import os
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # `signal` imports `enum`, which would slow every start

# `timeout` and a closing terminal signal twice, and the second must not break off the tidying.
_GRACE_SECONDS = 5


class Termination:
    """In its block, SIGTERM and SIGHUP raise KeyboardInterrupt. `number` is the one that came."""

    def __init__(self) -> None:
        self.number = 0
        self._caught: list[int] = []
        self._deaf_until = float("-inf")

    def __enter__(self) -> "Termination":
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:  # and not under `nohup`
                try:
                    signal.signal(number, self._interrupt)
                except ValueError:  # this is not the main thread
                    return self
                self._caught.append(number)
        if hasattr(os, "register_at_fork"):  # a child must not tidy away its parent's files
            os.register_at_fork(after_in_child=self.__exit__)
        return self

    def __exit__(self, *_: object) -> None:
        while self._caught:
            signal.signal(self._caught.pop(), signal.SIG_DFL)

    def _interrupt(self, number: int, frame: object) -> None:
        if monotonic() > self._deaf_until:
            self.number, self._deaf_until = number, monotonic() + _GRACE_SECONDS
            raise KeyboardInterrupt
