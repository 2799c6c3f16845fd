"""Names that the first release's pickles hold. Only `pickle` imports this."""

import sys
from typing import NamedTuple

from unriddle._base import errors, options


class Verdict(NamedTuple):
    status: str
    reason: str


class Limits(NamedTuple):
    time_limit: float | None
    memory_limit: int | None


sys.modules[f"{__name__}.errors"], sys.modules[f"{__name__}.options"] = errors, options
sys.modules[f"{__name__}.answer"] = sys.modules[f"{__name__}.limits"] = sys.modules[__name__]
