"""The `unriddle` command, also run as `python -m unriddle`."""

import gc

from unriddle._cli import main


def run() -> int:
    status = main()
    gc.freeze()  # spares the collection at exit, which is a tenth of a whole run
    return status


if __name__ == "__main__":
    raise SystemExit(run())
