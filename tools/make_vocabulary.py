"""List what the compiler takes, from its own registry: `python tools/make_vocabulary.py`."""

import bisect
import builtins
import cmath
import collections
import copy
import functools
import heapq
import itertools
import math
import operator
import random
import statistics
import textwrap
from collections.abc import Iterable
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

import sagen.compiler.translation  # noqa: F401 (it fills the registry)
from sagen.compiler.core.registry import IMPLEMENTATIONS, stand_in_for
from sagen.compiler.numpy.random.generators import Pcg
from sagen.compiler.numpy.random.twisters import NumpyTwister, PythonTwister
from sagen.compiler.operations.arithmetic import FLOAT_INTRINSICS, INSTRUCTIONS
from sagen.compiler.operations.operators import OPERATORS

PAGE = Path(__file__).parent.parent / "docs" / "vocabulary.md"
_INTRODUCTION = """# What a live figure may call

These [run in the browser](live.md). Reductions take `axis` and `keepdims`. An option that is not compiled is
named in the build's message. `tools/make_vocabulary.py` writes this page from the compiler's registry.
"""
_UFUNCS = {
    *INSTRUCTIONS,
    *FLOAT_INTRINSICS,
    *(function for _, function in OPERATORS.values()),
    np.logical_not,
}
_INDEXERS = ("r_", "c_", "mgrid", "ogrid")
_MODULES = (math, cmath, heapq, bisect, itertools, functools, collections, operator, copy, statistics)


def _functions(owner: Any) -> list[str]:
    members = {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}
    if owner in _MODULES:
        # Not what the module itself imports.
        members = {name: members[name] for name in members if name in getattr(owner, "__all__", members)}
    return [
        name
        for name, item in members.items()
        if stand_in_for(item) is not item or (isinstance(item, np.ufunc) and item in _UFUNCS)
    ]


def _methods(original: type, stand_in: type) -> list[str]:
    public = (name for name in dir(original) if not name.startswith("_"))
    return [name for name in public if isinstance(getattr(stand_in, name, None), FunctionType)]


def _sections() -> dict[str, Iterable[str]]:
    containers = {cls: IMPLEMENTATIONS[cls] for cls in (list, dict, set, collections.deque)}
    return {
        "`numpy`": sorted([*_functions(np), *_INDEXERS], key=str.lower),
        "Arrays' methods and attributes": _functions(np.ndarray),
        "Ufuncs' methods": [key[6:] for key in IMPLEMENTATIONS if str(key).startswith("ufunc.")],
        "`numpy.linalg`": _functions(np.linalg),
        "`numpy.fft`": _functions(np.fft),
        "`rng`": _methods(np.random.Generator, Pcg),
        "`numpy.random`": [*_functions(np.random), *_methods(np.random.RandomState, NumpyTwister)],
        "`random`": _methods(random.Random, PythonTwister),
        "Built-ins": _functions(builtins),
        **{f"Methods of `{cls.__name__}`": _methods(cls, item) for cls, item in containers.items()},
        "Methods of `str`": _methods(str, IMPLEMENTATIONS["Text"]),
        **{f"`{module.__name__}`": _functions(module) for module in _MODULES},
    }


def page() -> str:
    parts = (
        f"## {title}\n\n{textwrap.fill(', '.join(names), 110)}\n" for title, names in _sections().items()
    )
    return "\n".join([_INTRODUCTION, *parts])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
