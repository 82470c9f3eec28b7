"""Expressions, other than calls, dicts and comprehensions."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.translator import Edge, Translator, translates
from sagen.compiler.core.types import INT, Refusal, can_join
from sagen.compiler.operations import names, operators
from sagen.compiler.operations.conversions import truth
from sagen.compiler.operations.methods import call_method
from sagen.compiler.operations.operators import get_attribute, operate
from sagen.compiler.operations.values import (
    has_key,
    is_struct,
    is_tuple,
    negate,
    pack,
    present,
    static,
    unpack,
)
from sagen.compiler.syntax import loops
from sagen.compiler.syntax.dicts import make_dict


@translates(ast.Constant)
def _constant(t: Translator, node: ast.Constant) -> Value:
    return t.constant(node.value)


@translates(ast.Name)
def _name(t: Translator, node: ast.Name) -> Value:
    return names.load(t, node.id)


@translates(ast.NamedExpr)
def _named(t: Translator, node: ast.NamedExpr) -> Value:
    names.store(t, node.target.id, value := t.evaluate(node.value))
    return value


@translates(ast.Lambda)
def _lambda(t: Translator, node: ast.Lambda) -> Value:
    return names.closure(t, node)


@translates(ast.Attribute)
def _attribute(t: Translator, node: ast.Attribute) -> Value:
    return get_attribute(t, t.evaluate(node.value), node.attr)


@translates(ast.Subscript)
def _subscript(t: Translator, node: ast.Subscript) -> Value:
    owner = t.evaluate(node.value)
    if (
        static(owner) is np.r_
        or static(owner) is np.c_
        or static(owner) is np.mgrid
        or static(owner) is np.ogrid
    ):
        name = next(name for name in ("r_", "c_", "mgrid", "ogrid") if getattr(np, name) is static(owner))
        return t.library(name, literal(t, node.slice))
    return operators.get_item(t, owner, t.evaluate(node.slice))


@translates(ast.Slice)
def _slice(t: Translator, node: ast.Slice) -> Value:
    bounds = [t.evaluate(part) if part else NOTHING for part in (node.lower, node.upper, node.step)]
    if all(bound.is_const for bound in bounds):
        return t.constant(slice(*(bound.const for bound in bounds)))
    return pack(t, bounds, IMPLEMENTATIONS["Slice"])


@translates(ast.BinOp)
def _binary(t: Translator, node: ast.BinOp) -> Value:
    left = t.operand(node.left)
    # A call on the right may change an array that the left has yet to read.
    left = left.force() if may_change_arrays(node.right) else left
    right = t.operand(node.right)
    is_whole_power = isinstance(node.op, ast.Pow) and t.dialect == "python" and left.type == INT == right.type
    if is_whole_power and _may_be_negative(t, node.right, right):
        t.unit.fractional_powers = True
        return t.library("power_as_float", left, right)
    if isinstance(node.op, ast.BitOr) and is_struct(left.type) and is_struct(right.type):
        return make_dict(t, [(None, left), (None, right)])
    return operate(t, type(node.op), left, right)


def _may_be_negative(t: Translator, exponent: ast.expr, value: Value) -> bool:
    """Whether to make a power of whole numbers a float. Either way, one that does not fit stops the run."""
    kind = getattr(exponent, "op", None)
    by_one = isinstance(kind, ast.Sub) and getattr(getattr(exponent, "right", None), "value", None) == 1
    is_difference = isinstance(kind, ast.Sub) and not by_one and not t.unit.whole_powers
    return not value.is_const and (isinstance(kind, ast.USub) or is_difference)


def may_change_arrays(node: ast.AST) -> bool:
    calls = (inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return any(
        getattr(getattr(call, "value", None), "id", "") not in ("np", "numpy", "math") for call in calls
    )


@translates(ast.UnaryOp)
def _unary(t: Translator, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return negate(t, loops.test(t, node.operand))
    return operate(t, type(node.op), t.operand(node.operand))


@translates(ast.BoolOp)
def _either(t: Translator, node: ast.BoolOp) -> Value:
    ends: list[Edge] = []
    with t.attempt():
        for part in node.values[:-1]:
            value = t.evaluate(part)
            true, false = t.split(truth(t, value))
            if isinstance(node.op, ast.Or):
                ends += t.follow(true, lambda value=value: present(t, value))  # type: ignore[misc]
            else:
                ends += [edge._replace(value=value) for edge in false]
            t.merge(false if isinstance(node.op, ast.Or) else true)
        ends += t.leave(t.evaluate(node.values[-1]))
    return t.merge(ends)


@translates(ast.IfExp)
def _conditional(t: Translator, node: ast.IfExp) -> Value:
    true, false = loops.branch(t, node.test)
    yes, no = t.follow(true, lambda: t.evaluate(node.body)), t.follow(false, lambda: t.evaluate(node.orelse))
    return t.merge([*yes, *no])


@translates(ast.Compare)
def _compare(t: Translator, node: ast.Compare) -> Value:
    if len(node.ops) == 1:
        among = isinstance(node.ops[0], ast.In | ast.NotIn)
        left = t.operand(node.left)
        left = left.force() if may_change_arrays(node.comparators[0]) else left
        right = loops.sequence(t, node.comparators[0]) if among else t.operand(node.comparators[0])
        return _comparison(t, node.ops[0], left, right)
    ends, values = list[Edge](), [t.evaluate(node.left)]
    with t.attempt():
        for kind, part in zip(node.ops, node.comparators, strict=True):
            values.append(t.evaluate(part))
            holds = truth(t, _comparison(t, kind, *next(pairwise(values[-2:]))).force())
            true, false = t.split(holds)
            ends += [edge._replace(value=t.constant(False)) for edge in false]
            t.merge(true)
        ends += t.leave(t.constant(True))
    return t.merge(ends)


def _comparison(t: Translator, kind: ast.cmpop, a: Value, b: Value) -> Value:
    if isinstance(kind, ast.Is | ast.IsNot):
        result = operators.identical(t, a.force(), b.force())
    elif not isinstance(kind, ast.In | ast.NotIn):
        return operate(t, type(kind), a, b)
    elif a.is_const and b.is_const:
        result = t.constant(a.const in b.const)
    else:
        b = present(t, b)
        result = has_key(t, b, a) if is_struct(b.type) else truth(t, t.library("contains", b, a.force()))
    return negate(t, result) if isinstance(kind, ast.IsNot | ast.NotIn) else result


def spread(
    t: Translator, nodes: Sequence[ast.expr], evaluate: Any = None, wanted: int | None = None
) -> list[Value]:
    """Some expressions' values, with each `*items` taken apart: to make as many as are `wanted`."""
    values = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append((evaluate or Translator.evaluate)(t, node))
        elif is_tuple((value := present(t, loops.sequence(t, node.value))).type):
            values += unpack(t, value)
        elif wanted is not None:
            values += unpack(t, t.library("fixed_tuple", value, wanted - len(nodes) + 1))
        else:
            raise Refusal(f"`*` cannot tell how many items {value.type} has", "Name them, as in `x, y = p`.")
    return values


def _as_tuple(t: Translator, items: Value) -> Value:
    return items if is_tuple(items.type) else t.call(tuple, items)


@translates(ast.Tuple)
def _tuple(t: Translator, node: ast.Tuple) -> Value:
    if not any(isinstance(part, ast.Starred) for part in node.elts):
        return pack(t, spread(t, node.elts))
    parts = [
        _as_tuple(t, loops.sequence(t, part.value))
        if isinstance(part, ast.Starred)
        else pack(t, [t.evaluate(part)])
        for part in node.elts
    ]
    return reduce(partial(operate, t, ast.Add), parts)


@translates(ast.List, ast.Set)
def _collection(t: Translator, node: ast.List | ast.Set) -> Value:
    starred = [isinstance(part, ast.Starred) for part in node.elts]
    values = [t.evaluate(part.value if isinstance(part, ast.Starred) else part) for part in node.elts]
    if not any(starred) and not all(can_join(a.type, b.type) for a, b in pairwise(values)):
        return pack(t, values)  # a record such as [cost, "name"], which works as long as it is not changed
    made = t.call(list if isinstance(node, ast.List) else set)
    if len(values) > 4 and not any(starred):
        values, starred = [pack(t, values)], [True]
    for value, is_starred in zip(values, starred, strict=True):
        call_method(t, made, "_take_all" if is_starred else "_take", value)
    return made


@translates(ast.JoinedStr)
def _f_string(t: Translator, node: ast.JoinedStr) -> Value:
    parts = pack(t, spread(t, node.values))
    return t.constant("".join(parts.const)) if parts.is_const else t.library("concatenate_texts", parts)


@translates(ast.FormattedValue)
def _formatted(t: Translator, node: ast.FormattedValue) -> Value:
    value, spec = t.evaluate(node.value), t.evaluate(node.format_spec) if node.format_spec else ""
    return t.call(format, t.call(repr, value) if node.conversion == ord("r") else value, spec)


def literal(t: Translator, node: ast.expr) -> Value:
    """NumPy reads a list as it does a tuple, and a tuple needs no memory."""
    if isinstance(node, ast.List | ast.Tuple) and not any(
        isinstance(part, ast.Starred) for part in node.elts
    ):
        return pack(t, [literal(t, part) for part in node.elts])
    return t.evaluate(node)
