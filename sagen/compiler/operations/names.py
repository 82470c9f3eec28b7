"""Where a name's value is: a variable, a variable of an enclosing function, or a constant of the module."""

from __future__ import annotations

import ast
import builtins

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.source import Definition, FunctionNode
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import Object, Refusal
from sagen.compiler.operations.operators import get_item, set_item
from sagen.compiler.operations.values import (
    get_field,
    is_set,
    known,
    new_object,
    set_field,
    stands_for,
)

_OUTER = "^"


class Environment:
    """The variables of one call that functions inside it use."""


def closure(t: Translator, node: FunctionNode) -> Value:
    """A nested function. Its defaults are worked out now, and held between it and its maker's variables."""
    definition, bound = t.definition.nested(node), t.environment
    if definition.held_defaults:
        bound = new_object(t, t.site(Environment))
        set_field(t, bound, _OUTER, t.environment)
        for name in definition.held_defaults:
            set_field(t, bound, name, t.evaluate(definition.defaults[name]))
    return known(t, definition, bound)


def default_of(t: Translator, bound: Value, name: str) -> Value:
    if name in t.definition.held_defaults:
        return get_field(t, bound, name)
    default = t.definition.defaults[name]
    return load_outer(t, default.id) if isinstance(default, ast.Name) else t.evaluate(default)


def open_environment(t: Translator, bound: Value) -> None:
    outer = get_field(t, bound, _OUTER) if t.definition.held_defaults else bound
    t.outer = outer if isinstance(outer.type, Object) else NOTHING
    if t.definition.captured or (t.outer is not NOTHING and t.definition.has_functions):
        t.environment = new_object(t, t.site(Environment, "environment"))
        set_field(t, t.environment, _OUTER, t.outer)


def _enclosing(t: Translator, name: str) -> tuple[Value, Definition] | None:
    """The enclosing function that has this variable, after its environment."""
    definition, steps = t.definition.parent, 0
    while definition and name not in definition.locals:
        definition, steps = definition.parent, steps + 1
    environment = t.outer
    for _ in range(steps if definition else 0):
        environment = get_field(t, environment, _OUTER)
    return (environment, definition) if definition else None


def _get_captured(t: Translator, environment: Value, owner: Definition, name: str) -> Value:
    if owner.dialect == "python" and not _is_set_first(owner, name):
        t.require(is_set(t, environment, name).ref, f"'{name}' has no value yet")
    return get_field(t, environment, name)


def _is_set_first(owner: Definition, name: str) -> bool:
    """Whether a variable is plainly set before anything else names it, so that no read need check."""
    if any(parameter.arg == name for parameter in owner.parameters):
        return True
    for statement in owner.statements:
        if isinstance(statement, ast.FunctionDef) and statement.name == name:
            return True
        if uses := [x.ctx for x in ast.walk(statement) if isinstance(x, ast.Name) and x.id == name]:
            return isinstance(statement, ast.Assign) and all(isinstance(use, ast.Store) for use in uses)
    return False


def kept(t: Translator, value: Value) -> Value:
    """An iterator that is given a name goes on from where it was left."""
    restarts = t.dialect == "python" and stands_for(value.type) in (zip, reversed)
    return t.call(iter, value) if restarts else value


def _box(t: Translator, name: str) -> Value:
    """A variable that some function declares `global` is held as a list of one."""
    scope = t.definition.function.__globals__
    return t.constant(t.unit.rebound.setdefault((id(scope), name), (scope, [scope.get(name)]))[1])


def load(t: Translator, name: str) -> Value:
    if name in t.definition.captured:
        return _get_captured(t, t.environment, t.definition, name)
    if name not in t.definition.locals:
        return load_outer(t, name)
    if t.dialect == "python":
        t.require_set(name)
    return t.get(name)


def load_outer(t: Translator, name: str) -> Value:
    function = t.definition.function
    if found := _enclosing(t, name):
        return _get_captured(t, *found, name)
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
    elif found := _enclosing(t, name):
        set_field(t, found[0], name, value)
    elif t.dialect == "python" and name in t.definition.rebound_globals:
        set_item(t, _box(t, name), t.constant(0), value)
    else:
        raise Refusal(f"'{name}' belongs to a function that has already returned", "Pass it as an argument.")
