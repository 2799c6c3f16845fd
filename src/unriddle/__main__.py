"""Run the command line as `python -m unriddle`."""

from unriddle._cli import main

if __name__ == "__main__":
    raise SystemExit(main())
