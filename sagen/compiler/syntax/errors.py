"""`raise`, `assert` and `try`.

An error that some `try` is waiting for is a path of control like any other. Any other error stops the run.
"""

from __future__ import annotations

import ast
import inspect
from functools import partial
from typing import Any

from sagen.compiler.core.builder import Value
from sagen.compiler.core.translator import RAISED, Edge, Translator, translates
from sagen.compiler.core.types import BOOL, Refusal
from sagen.compiler.operations.calls import definition_of
from sagen.compiler.operations.values import new_object, static
from sagen.compiler.syntax import loops
from sagen.compiler.syntax.effects import changes_more_than_self, keep_effects
from sagen.compiler.syntax.expressions import spread

# Python may raise these where the module goes on, so a handler of one would be passed over in silence.
_NEVER_RAISED = (
    ZeroDivisionError, OverflowError, FloatingPointError, TypeError, AttributeError, RuntimeWarning,
    UnboundLocalError,
)  # fmt: skip


@translates(ast.Raise)
def _raise(t: Translator, node: ast.Raise) -> None:
    name = ast.unparse(getattr(node.exc, "func", node.exc)) if node.exc else "an error"
    error = _class_of(t, node.exc)
    if error and t.dialect == "python":
        _make(t, error, node.exc if isinstance(node.exc, ast.Call) else ast.Call(ast.Name(name), [], []))
    t.fail(_words(node.exc, f"the simulation raises {name}"), error)


def _make(t: Translator, error: type, call: ast.Call) -> None:
    """Nothing can look at a caught error, so it is made only if that may change something else."""
    own = [definition_of(t.unit, vars(cls).get("__init__")) for cls in error.__mro__]
    if not any(definition and changes_more_than_self(definition) for definition in own):
        return keep_effects(t, call)
    if not all(keyword.arg for keyword in call.keywords):
        raise Refusal("`**` is not compiled for an error", "Name each argument.")
    given = spread(t, call.args, None, None)
    named = {str(keyword.arg): t.evaluate(keyword.value) for keyword in call.keywords}
    t.call(inspect.getattr_static(error, "__init__"), new_object(t, t.site(error)), *given, **named)


@translates(ast.Assert)
def _assert(t: Translator, node: ast.Assert) -> None:
    """The library's assertions stand for what Python would raise, and name it if it may be caught."""
    error = _class_of(t, node.msg) if t.dialect == "library" else AssertionError
    t.require(loops.test(t, node.test).ref, _words(node.msg, "an assertion fails"), error)


def _words(node: ast.expr | None, otherwise: str) -> str:
    node = node.args[0] if isinstance(node, ast.Call) and node.args else node
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else otherwise


def _class_of(t: Translator, node: ast.expr | None) -> type | None:
    node = node.func if isinstance(node, ast.Call) else node
    if not t.catching or not isinstance(node, ast.Name | ast.Attribute):
        return None
    found = static(t.evaluate(node))
    return found if isinstance(found, type) else None


@translates(ast.Try)
def _try(t: Translator, node: ast.Try) -> None:
    if node.finalbody:
        raise Refusal("`finally` is not compiled", "Put its lines after the `try`.")
    caught = [_caught_by(t, handler) for handler in node.handlers]
    outer, before = t.catching, len(t.raised)
    t.catching = outer.union(*caught)
    t.run(node.body)
    t.catching, raised = outer, t.raised[before:]
    del t.raised[before:]
    t.run(node.orelse)
    ends = t.leave()
    for handler, classes in zip(node.handlers, caught, strict=True):
        mine, raised = _sort_out(t, raised, classes)
        ends += t.follow(mine, partial(_handle, t, handler))
    t.raised += raised if outer else []
    t.merge(ends)


def _caught_by(t: Translator, handler: ast.ExceptHandler) -> list[type]:
    nodes = getattr(handler.type, "elts", [handler.type])
    classes: list[Any] = [static(t.evaluate(node)) if node else BaseException for node in nodes]
    inside = list(ast.walk(handler))
    if any(getattr(x, "id", "") == handler.name or (isinstance(x, ast.Raise) and not x.exc) for x in inside):
        raise Refusal("an error that is caught cannot be used, or raised again", "Do without it.")
    if not all(isinstance(cls, type) for cls in classes):
        raise Refusal("this `except` is not compiled", "Write out the errors that it catches.")
    missed: list[type] = [error for error in _NEVER_RAISED if issubclass(error, tuple(classes))]
    if RecursionError in classes:  # `RuntimeError` catches it too, but is written for an author's own errors
        missed.append(RecursionError)
    if missed:
        raise Refusal(
            f"its `except` would catch `{missed[0].__name__}`, which the browser does not raise",
            "Catch only another error, such as `ValueError`, or test for the case with `if`.",
        )
    return classes


def _sort_out(t: Translator, raised: list[Edge], classes: list[type]) -> tuple[list[Edge], list[Edge]]:
    """The paths on which the error is of one of these classes, and the rest."""
    if raised:
        t.merge(raised)
        bits = t.emit(f"and i32 {t.emit(f'load i32, ptr {RAISED}')}, {t.unit.error_bits(classes)}")
        return t.split(Value(BOOL, t.emit(f"icmp ne i32 {bits}, 0")))
    return [], []


def _handle(t: Translator, handler: ast.ExceptHandler) -> None:
    t.do(f"store i32 0, ptr {RAISED}")
    t.run(handler.body)
