"""Names that the first release's pickles hold. Only `pickle` imports this."""

import sys

from unriddle.puzzles.octopus.census import _plan, _report, _tally

for name, module in {"plan": _plan, "report": _report, "tally": _tally}.items():
    sys.modules[f"{__name__}.{name}"] = module
