"""The one private name of joblib that sagen needs. An author may use joblib; sagen does not import it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any


def send_with(kind: type, reduce: Callable[[Any], Any]) -> None:
    """Set how joblib's processes are sent objects of a kind. They do not use `multiprocessing`'s pickler."""
    if reduction := sys.modules.get("joblib.externals.loky.backend.reduction"):
        reduction.register(kind, reduce)
