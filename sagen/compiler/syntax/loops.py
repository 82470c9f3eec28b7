"""Conditions and loops, and assigning to their targets."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from sagen.compiler.core.builder import UNKNOWN, Value, number
from sagen.compiler.core.source import assigned
from sagen.compiler.core.translator import Binding, Edge, Loop, Translator, joined, translates
from sagen.compiler.core.types import INT, Refusal
from sagen.compiler.operations import names
from sagen.compiler.operations.conversions import truth, whole
from sagen.compiler.operations.operators import get_item, operate, set_attribute, set_item
from sagen.compiler.operations.values import FALSE, TRUE, is_tuple, pack, present, stands_for, static, unpack

Edges = list[Edge]
# A loop over one of these may not change its size.
_RIGID: tuple[type, ...] = (dict, defaultdict, Counter, type({}.items()), set, deque)


def branch(t: Translator, node: ast.expr) -> tuple[Edges, Edges]:
    """The paths on which a condition holds, and those on which it does not."""
    true, false = list[Edge](), list[Edge]()
    with t.attempt():
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            false, true = branch(t, node.operand)
        elif not isinstance(node, ast.BoolOp):
            true, false = t.split(truth(t, t.evaluate(node)))
            true, false = _narrowed(t, node, true, false)
        else:
            settled, going = (false, true) if isinstance(node.op, ast.And) else (true, false)
            for part in node.values:
                yes, no = branch(t, part)
                settled += no if settled is false else yes
                t.merge(yes if settled is false else no)
            going += t.leave()
    return true, false


def _narrowed(t: Translator, node: ast.expr, true: Edges, false: Edges) -> tuple[Edges, Edges]:
    """Where `x is None` is false, the variable is known to hold a value."""
    match node:
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as kind], [ast.Constant(None)]):
            if true and false and name in true[0].variables:
                holds = t.follow(true if isinstance(kind, ast.IsNot) else false, partial(_unwrap, t, name))
                return (holds, false) if isinstance(kind, ast.IsNot) else (true, holds)
    return true, false


def _unwrap(t: Translator, name: str) -> None:
    t.set(name, present(t, t.get(name)))


def test(t: Translator, node: ast.expr) -> Value:
    true, false = branch(t, node)
    return t.merge([*(edge._replace(value=TRUE) for edge in true), *(e._replace(value=FALSE) for e in false)])


def assign(t: Translator, target: ast.expr, value: Value) -> None:
    value = names.kept(t, value)
    match target:
        case ast.Name():
            names.store(t, target.id, value.force())
        case ast.Attribute():
            value = value.force()
            set_attribute(t, t.evaluate(target.value), target.attr, value)
        case ast.Subscript():
            value = value.force()
            set_item(t, t.evaluate(target.value), t.evaluate(target.slice), value)
        case ast.Tuple() | ast.List():
            for part, item in zip(target.elts, _unpacked(t, target.elts, value.force()), strict=True):
                assign(t, part.value if isinstance(part, ast.Starred) else part, item)


def _unpacked(t: Translator, targets: list[ast.expr], value: Value) -> list[Value]:
    value, count = present(t, value), len(targets)
    stars = [place for place, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if not stars:
        items = unpack(t, value if is_tuple(value.type) else t.library("fixed_tuple", value, count))
        if len(items) != count:
            raise Refusal(f"{len(items)} values are unpacked into {count} names")
        return items
    before, after = stars[0], count - stars[0] - 1
    value = value if is_tuple(value.type) else t.call(list, value)
    enough = operate(t, ast.GtE, t.call(len, value), number(count - 1, INT))
    t.require(enough.ref, "there are too few values to unpack", ValueError)
    picked = [*range(before), slice(before, -after or None), *range(-after, 0)]
    return [get_item(t, value, t.constant(index)) for index in picked]


def repeat(t: Translator, key: Any, changed: set[str], turn: Callable[[Loop], None]) -> tuple[Edges, Edges]:
    """A loop. Gives the paths on which it ended, and those that broke off.

    The function is translated again if a variable widens in the loop. If one takes quite another type in the
    first turn, as a row does that is stacked on, that turn gets code of its own.
    """
    key, first = (key, t.path), Loop()
    if key in t.function.peeled:
        t.path += (-1,)
        t.merge(_turn(t, first, turn))
        t.path = t.path[:-1]
    hints, head, loop = t.function.loops.setdefault(key, {}), t.new_block(), Loop()
    at_head = joined({name: _unfixed(b) if name in changed else b for name, b in t.variables.items()}, hints)
    t.adapt(at_head)
    t.jump(head)
    t.block, t.variables = head, dict(at_head)
    raised, turns = len(t.raised), _turn(t, loop, turn)
    after = reduce(joined, (edge.variables for edge in turns), at_head)
    new = {name: _unfixed(b)._replace(unsure=True) for name, b in after.items() if name not in at_head}
    wider = {
        name: _unfixed(b) for name, b in after.items() if name in at_head and b[::2] != at_head[name][::2]
    }
    if wider := wider | {name: binding for name, binding in new.items() if name in t.unbound}:
        hints |= wider
        t.widened = True
    if key not in t.function.peeled and any(hints[name].clash for name in t.clashing & hints.keys()):
        t.function.peeled.add(key)
        t.function.loops, t.widened = {}, True
    for edge in turns:
        with t.attempt():
            t.enter(edge)
            t.adapt(after)
            t.jump(head)

    def with_new(edges: Edges) -> Edges:
        """A variable that is first set inside the loop has that value after it."""
        return [edge._replace(variables=new | edge.variables) for edge in edges]

    t.raised[raised:] = with_new(t.raised[raised:])
    return first.ends + with_new(loop.ends), first.breaks + with_new(loop.breaks)


def _unfixed(binding: Binding) -> Binding:
    return binding._replace(const=UNKNOWN)


def _turn(t: Translator, loop: Loop, turn: Callable[[Loop], None]) -> Edges:
    """Translate a loop's body, and give the paths that go round again."""
    t.loops.append(loop)
    with t.attempt():
        turn(loop)
    t.loops.pop()
    return loop.continues + t.leave()


def iterate(
    t: Translator, node: ast.AST, source: ast.expr, body: Callable[[Value], None]
) -> tuple[Edges, Edges]:
    """Run `body` on each item. Gives the paths that ran out of items, and those that broke off."""
    changed, is_range = assigned([node]), isinstance(source, ast.Call) and _is_range(t, source)
    if is_range:
        return _count(t, node, changed, [whole(t, t.evaluate(x)) for x in source.args], body)  # type: ignore[attr-defined]
    return iterate_over(t, node, changed, sequence(t, source), body)


def _is_range(t: Translator, call: ast.Call) -> bool:
    named = getattr(call.func, "id", "") == "range" and not any(isinstance(x, ast.Starred) for x in call.args)
    return named and static(t.evaluate(call.func)) is range


def sequence(t: Translator, node: ast.expr) -> Value:
    """Something to go through once. A list that is written out needs no memory for that."""
    if isinstance(node, ast.List) and not any(isinstance(part, ast.Starred) for part in node.elts):
        return pack(t, [t.evaluate(part) for part in node.elts])
    return t.evaluate(node)


def iterate_over(
    t: Translator, key: Any, changed: set[str], items: Value, body: Callable[[Value], None]
) -> tuple[Edges, Edges]:
    items = present(t, items)
    if is_tuple(items.type) and (len(set(items.type.items)) != 1 or _is_short(t, items)):
        return _unroll(t, unpack(t, items), body)
    items, cursor = t.library("iterable", items), f"cursor {id(key)}"
    t.set(cursor, t.library("first", t.keep(items)))

    is_rigid = t.dialect == "python" and stands_for(items.type) in _RIGID
    size = t.call(len, items) if is_rigid else None

    def turn(loop: Loop) -> None:
        if size:
            same = operate(t, ast.Eq, t.call(len, items), size)
            t.require(same.ref, "a dict, set or deque changes size during a loop over it", RuntimeError)
        more, place = unpack(t, t.library("advance", items, t.get(cursor)))
        true, false = t.split(more)
        loop.ends += false
        t.merge(true)
        t.set(cursor, place)
        body(t.library("current", items, place))

    return repeat(t, key, changed | {cursor}, turn)


def _is_short(t: Translator, items: Value) -> bool:
    return t.dialect == "library" and len(items.type.items) <= 4


def _count(t: Translator, key: Any, changed: set[str], bounds: list[Value], body: Any) -> tuple[Edges, Edges]:
    start, stop, step = (
        [number(0, INT), *bounds, number(1, INT)] if len(bounds) == 1 else [*bounds, number(1, INT)][:3]
    )
    if not step.is_const or not step.const:
        return iterate_over(t, key, changed, t.call(range, start, stop, step), body)
    counter = f"counter {id(key)}"
    t.set(counter, start)

    def turn(loop: Loop) -> None:
        now = t.get(counter)
        true, false = t.split(operate(t, ast.Lt if step.const > 0 else ast.Gt, now, stop))
        loop.ends += false
        t.merge(true)
        t.set(counter, Value(INT, t.emit(f"add nsw {now}, {step.const}")))
        body(now)

    return repeat(t, key, changed | {counter}, turn)


def _unroll(t: Translator, items: list[Value], body: Callable[[Value], None]) -> tuple[Edges, Edges]:
    """Items of several types each get their own copy of the body."""
    path, loop = t.path, Loop()
    t.loops.append(loop)
    with t.attempt():
        for place, item in enumerate(items):
            t.path, loop.continues = (*path, place), []
            with t.attempt():
                body(item)
            t.merge(loop.continues + t.leave())
    t.loops.pop()
    return t.leave(), loop.breaks


def _finish(t: Translator, node: ast.For | ast.While, ended: Edges, broken: Edges) -> None:
    t.merge([*t.follow(ended, lambda: t.run(node.orelse)), *broken])


@translates(ast.For)
def _for(t: Translator, node: ast.For) -> None:
    def body(item: Value) -> None:
        assign(t, node.target, item)
        t.run(node.body)

    _finish(t, node, *iterate(t, node, node.iter, body))


@translates(ast.While)
def _while(t: Translator, node: ast.While) -> None:
    def turn(loop: Loop) -> None:
        true, false = branch(t, node.test)
        loop.ends += false
        t.merge(true)
        t.run(node.body)

    _finish(t, node, *repeat(t, node, assigned([node]), turn))


@translates(ast.Break, ast.Continue)
def _leave_turn(t: Translator, node: ast.Break | ast.Continue) -> None:
    (t.loops[-1].breaks if isinstance(node, ast.Break) else t.loops[-1].continues).extend(t.leave())
