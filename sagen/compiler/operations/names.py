"""Where a name's value is: a variable, a variable of an enclosing function, or a constant of the module."""

from __future__ import annotations

import builtins

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import Refusal
from sagen.compiler.operations.operators import get_item, set_item
from sagen.compiler.operations.values import get_field, new_object, set_field

_OUTER = "^"


class Environment:
    """The variables of one call that functions inside it use."""


def open_environment(t: Translator) -> None:
    if t.definition.captured or (t.outer is not NOTHING and t.definition.has_functions):
        t.environment = new_object(t, t.site(Environment, "environment"))
        set_field(t, t.environment, _OUTER, t.outer)


def _enclosing(t: Translator, name: str) -> Value | None:
    """The environment of the enclosing function that has this variable."""
    definition, steps = t.definition.parent, 0
    while definition and name not in definition.locals:
        definition, steps = definition.parent, steps + 1
    environment = t.outer
    for _ in range(steps if definition else 0):
        environment = get_field(t, environment, _OUTER)
    return environment if definition else None


def _box(t: Translator, name: str) -> Value:
    """A variable that some function declares `global` is held as a list of one."""
    scope = t.definition.function.__globals__
    return t.constant(t.unit.rebound.setdefault((id(scope), name), (scope, [scope.get(name)]))[1])


def load(t: Translator, name: str) -> Value:
    if name in t.definition.captured:
        return get_field(t, t.environment, name)
    if name not in t.definition.locals:
        return load_outer(t, name)
    if t.dialect == "python":
        t.require_set(name)
    return t.get(name)


def load_outer(t: Translator, name: str) -> Value:
    function = t.definition.function
    if environment := _enclosing(t, name):
        return get_field(t, environment, name)
    if name in function.__code__.co_freevars and function.__closure__:
        return t.constant(function.__closure__[function.__code__.co_freevars.index(name)].cell_contents)
    if t.dialect == "python" and name in t.definition.rebound_globals:
        return get_item(t, _box(t, name), t.constant(0))
    for scope in (function.__globals__, vars(builtins)):
        if name in scope:
            return t.constant(scope[name])
    raise Refusal(f"'{name}' is not defined")


def store(t: Translator, name: str, value: Value) -> None:
    if name in t.definition.captured:
        set_field(t, t.environment, name, value)
    elif name in t.definition.locals:
        t.set(name, value)
        if t.dialect == "python":
            t.note_set(name)
    elif environment := _enclosing(t, name):
        set_field(t, environment, name, value)
    elif t.dialect == "python" and name in t.definition.rebound_globals:
        set_item(t, _box(t, name), t.constant(0), value)
    else:
        raise Refusal(f"'{name}' belongs to a function that has already returned", "Pass it as an argument.")
