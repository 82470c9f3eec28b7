"""Which function stands in for each of Python's and NumPy's, and the annotations that those functions use.

A stand-in is Python that is compiled with the figure, never run; or an intrinsic, which writes instructions.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

F = TypeVar("F")
IMPLEMENTATIONS: dict[Hashable, Any] = {}

# On a stand-in's parameter, these say what is done to the argument before the call.
AnyArray: TypeAlias = Any  # numpy.asarray
DenseArray: TypeAlias = Any  # and copied if it is not contiguous
FloatArray: TypeAlias = Any  # and with 64-bit floats in place of other real numbers
Fixed: TypeAlias = Any  # if it is a constant, the function is compiled for that value
Number: TypeAlias = Any  # nothing; any number


def implements(*originals: Any) -> Callable[[F], F]:
    """Make a function or class the stand-in for these. A text names a part of the runtime."""

    def register(stand_in: F) -> F:
        IMPLEMENTATIONS.update(dict.fromkeys(originals, stand_in))
        return stand_in

    return register


@dataclass(frozen=True)
class Intrinsic:
    write: Callable[..., Any]  # takes the translator, then the arguments


def intrinsic(*originals: Hashable) -> Callable[[Callable[..., Any]], Any]:
    return lambda write: implements(*originals)(Intrinsic(write))


def stand_in_for(original: Any) -> Any:
    try:
        return IMPLEMENTATIONS.get(original, original)
    except TypeError:  # it cannot be hashed
        return original


def stands_for(original: type) -> Callable[[F], F]:
    """Make a named tuple the compiled form of a class that is not a tuple to the author."""

    def mark(cls: F) -> F:
        cls.stands_for = original  # type: ignore[attr-defined]
        return cls

    return mark


def takes_any_index(function: F) -> F:
    """Check a stand-in's indices, and let them count from the end, since an author gives them."""
    function.checked = True  # type: ignore[attr-defined]
    return function


def out_of_line(function: F) -> F:
    """Keep one copy of a large function, however many places call it."""
    function.attributes = "noinline"  # type: ignore[attr-defined]
    return function
