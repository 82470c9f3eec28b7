"""Comprehensions and generator expressions."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from sagen.compiler.core.builder import Value
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.translator import Binding, Translator, translates
from sagen.compiler.operations.methods import call_method
from sagen.compiler.operations.operators import operate
from sagen.compiler.operations.values import FALSE, TRUE, is_tuple, pack, unpack
from sagen.compiler.syntax.loops import Edges, assign, branch, iterate, sequence, test

_MOST_UNROLLED = 32


def _comprehend(t: Translator, clauses: Iterable[ast.comprehension], extra: set[str], take: Any) -> None:
    clause, *inner = clauses

    def body(item: Value) -> None:
        assign(t, clause.target, item)
        for condition in clause.ifs:
            true, false = branch(t, condition)
            t.loops[-1].continues += false
            t.merge(true)
        _comprehend(t, inner, extra, take) if inner else take()

    for name in extra:  # what is gathered changes in the loop, so it is no constant
        t.variables[name] = Binding(t.variables[name].type)
    t.merge(iterate(t, clause, clause.iter, body)[0])


@translates(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
def _comprehension(
    t: Translator, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
) -> Value:
    made = t.call({ast.SetComp: set, ast.DictComp: IMPLEMENTATIONS["Dict"]}.get(type(node), list))

    def take() -> None:
        if isinstance(node, ast.DictComp):
            call_method(t, made, "__setitem__", t.evaluate(node.key), t.evaluate(node.value))
        else:
            call_method(t, made, "_take", t.evaluate(node.elt))

    _comprehend(t, node.generators, set(), take)
    return made


def consume(t: Translator, function: Any, call: ast.Call) -> Value | None:
    """A generator expression that is used up at once is a list, but for these, which keep nothing."""
    source: Any = call.args[0]
    if function is tuple:
        return _static_tuple(t, source)
    if function is sum and len(call.args) == 1 and not call.keywords:
        name = f"total {id(call)}"
        t.set(name, t.constant(0))

        def add() -> None:
            item = t.evaluate(source.elt)
            t.set(name, operate(t, ast.Add, t.get(name), item).force())

        _comprehend(t, source.generators, {name}, add)
        return t.get(name)
    if function is not any and function is not all and function is not next:
        return None
    found: Edges = []

    def look() -> None:
        if function is next:
            return found.extend(t.leave(t.evaluate(source.elt)))
        true, false = branch(t, source.elt)
        found.extend(
            e._replace(value=TRUE if function is any else FALSE) for e in (true if function is any else false)
        )
        t.merge(false if function is any else true)

    with t.attempt():
        _comprehend(t, source.generators, set(), look)
        if function is next and len(call.args) == 1:
            t.fail("`next` finds no item", StopIteration)
        found += t.leave(t.evaluate(call.args[1]) if function is next else t.constant(function is all))
    return t.merge(found)


def _static_tuple(t: Translator, node: ast.GeneratorExp) -> Value | None:
    """`tuple(... for ... in a tuple)` has a length that is known, which a shape or an index needs."""
    clause, path, items = node.generators[0], t.path, []
    if len(node.generators) > 1:
        return None
    with t.scratch():
        source = sequence(t, clause.iter)
    counted = isinstance(source.const, range) and len(source.const) <= _MOST_UNROLLED
    if not (counted or is_tuple(source.type)) or (clause.ifs and t.dialect != "library"):
        return None
    source = t.constant(tuple(source.const)) if counted else sequence(t, clause.iter)
    for place, item in enumerate(unpack(t, source)):
        t.path = (*path, place)
        assign(t, clause.target, item)
        if all(test(t, condition).const for condition in clause.ifs):
            items.append(t.evaluate(node.elt))
    t.path = path
    return pack(t, items)
