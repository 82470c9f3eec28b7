"""Making objects: of an author's classes, dataclasses and named tuples, and of the library's."""

from __future__ import annotations

import dataclasses
import inspect
import sys
from types import FunctionType
from typing import Any

from sagen.compiler.core.builder import Value
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import Object, Refusal
from sagen.compiler.operations.methods import method_for
from sagen.compiler.operations.values import new_object, pack, set_field
from sagen.usercode import is_authors

CLASS = "__class__"  # the field that says which class of its family an object is of


def is_authors_class(cls: type) -> bool:
    """Whether it and all its bases are an author's, but for `object` and `ABC`."""
    own = _own_bases(cls)
    return bool(own) and all(map(_is_authors, own))


def _own_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__ if base is not object and base.__module__ != "abc"]


def _is_authors(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)
    return not module or cls.__module__ == "__main__" or is_authors(getattr(module, "__file__", None) or "")


def construct(t: Translator, cls: type, given: list[Value], named: dict[str, Value]) -> Value:
    if issubclass(cls, tuple):
        arguments = _bound(cls, given, named)
        arguments.apply_defaults()
        return pack(t, [t.constant(value) for value in arguments.arguments.values()], cls)
    if isinstance(cls.__new__, FunctionType):
        raise Refusal("`__new__` is not compiled", "Use `__init__`, or a function.")
    made = blank_object(t, cls) if is_authors_class(cls) else new_object(t, t.site(cls))
    initialise = inspect.getattr_static(cls, "__init__")
    if dataclasses.is_dataclass(cls) and initialise.__code__.co_filename.startswith("<"):
        _fill_dataclass(t, cls, made, _bound(cls, given, named).arguments)
    elif isinstance(initialise, FunctionType):
        t.call(initialise, made, *given, **named)
    return made


def _bound(cls: type, given: list[Value], named: dict[str, Value]) -> inspect.BoundArguments:
    try:
        return inspect.signature(cls).bind(*given, **named)
    except TypeError as error:
        raise Refusal(f"`{cls.__name__}` cannot take these arguments") from error


def blank_object(t: Translator, cls: type) -> Value:
    """An author's class has one type, since its objects may hold one another."""
    base = _own_bases(cls)[-1]
    if base not in t.unit.objects:
        t.unit.objects[base] = Object(base, t.unit.inference)
    made = new_object(t, t.unit.objects[base])
    if made.type.wants(CLASS):
        set_field(t, made, CLASS, t.constant(cls))
    for name, value in inspect.getmembers_static(cls):
        if isinstance(value, FunctionType | property):
            if made.type.wants(f".{name}"):
                set_field(
                    t, made, f".{name}", t.constant(getattr(value, "fget", method_for(cls, name, value)))
                )
        elif made.type.wants(name) and not name.startswith("__") and not hasattr(value, "__get__"):
            set_field(t, made, name, t.constant(value))
    return made


def _fill_dataclass(t: Translator, cls: Any, made: Value, values: dict[str, Any]) -> None:
    path = t.path
    for place, field in enumerate(dataclasses.fields(cls)):
        if field.name in values:
            set_field(t, made, field.name, values[field.name])
        elif field.default_factory is not dataclasses.MISSING:
            t.path = (*path, place)  # so that each field's list is a list of its own type
            set_field(t, made, field.name, t.call(field.default_factory))
    t.path = path
    if hasattr(cls, "__post_init__"):
        t.call(cls.__post_init__, made)
