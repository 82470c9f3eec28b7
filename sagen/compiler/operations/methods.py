"""Finding and calling a value's methods."""

from __future__ import annotations

import dataclasses
import inspect
import operator
from types import FunctionType
from typing import Any

import numpy as np

from sagen.compiler.core.builder import Value
from sagen.compiler.core.registry import IMPLEMENTATIONS, Intrinsic, stand_in_for
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    Array,
    Object,
    Refusal,
    Scalar,
    Tuple,
    Type,
)
from sagen.compiler.operations.values import (
    get_field,
    is_struct,
    is_tuple,
    needs_mapping,
    pack,
    present,
)

_NUMBERS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


def classes_of(kind: Type) -> tuple[type, ...]:
    """The classes in which a value's methods are looked for, in order."""
    match kind:
        case Scalar():
            return _NUMBERS[kind.kind], np.ndarray
        case Array():
            return (np.ndarray,)
        case Tuple():
            return (kind.cls, tuple) if is_tuple(kind) else (kind.cls,)
        case Object():
            return (kind.cls,)
    return ()


def find_method(kind: Type, name: str) -> Any:
    """A method, property or class attribute that can be compiled, or None."""
    if is_struct(kind):
        raise needs_mapping(kind)
    if isinstance(kind, Scalar) and name.startswith("__"):
        return None
    if isinstance(kind, Object) and not hasattr(kind.cls, "stands_for"):
        return _authors_method(kind.cls, name)
    for cls in classes_of(kind):
        found = inspect.getattr_static(cls, name, None)
        if isinstance(found, FunctionType | property | staticmethod | classmethod):
            return found
        # A text or a range is held in a tuple, but has none of a tuple's methods.
        inherited = cls is not tuple and found is vars(tuple).get(name)
        if not inherited and stand_in_for(found) is not found:
            return IMPLEMENTATIONS[found]
    return None


def family(cls: type) -> list[type]:
    children: list[type] = cls.__subclasses__()
    return [cls, *(member for child in children for member in family(child))]


def _authors_method(base: type, name: str) -> Any:
    """Derived classes share their base's type. Where their methods differ, each object holds its own."""
    found = [inspect.getattr_static(cls, name, None) for cls in family(base)]
    methods = {m for m in found if isinstance(m, FunctionType | property | staticmethod | classmethod)}
    if methods and any(m is not None and not hasattr(m, "__get__") for m in found):
        raise Refusal(f"`{name}` is a value in one class and not in another", "Make both properties.")
    if len(methods) < 2:
        return method_for(base, name, methods.pop()) if methods else None
    own = Intrinsic(
        lambda t, owner, *given, **named: t.call(get_field(t, owner, f".{name}"), owner, *given, **named)
    )
    return property(own) if isinstance(methods.pop(), property) else own  # type: ignore[arg-type]


def method_for(cls: type, name: str, method: Any) -> Any:
    """A dataclass's comparisons have no source. They compare its fields, as a tuple."""
    made = isinstance(method, FunctionType) and method.__code__.co_filename.startswith("<")
    if not (made and dataclasses.is_dataclass(cls) and hasattr(operator, name)):
        return method
    compared = [field.name for field in dataclasses.fields(cls) if field.compare]

    def compare(t: Translator, *sides: Value) -> Value:
        tuples = (pack(t, [get_field(t, present(t, side), field) for field in compared]) for side in sides)
        return t.call(getattr(operator, name), *tuples)

    return Intrinsic(compare)


def call_method(t: Translator, owner: Value, name: str, /, *arguments: Any, **named: Any) -> Value:
    owner = present(t, owner)
    if method := find_method(owner.type, name):
        return t.call(method, owner, *arguments, **named)
    raise Refusal(f"{owner.type} has no `{name}` in the browser", "Write it another way.")
