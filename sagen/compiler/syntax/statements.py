"""Statements, other than loops; and `yield`."""

from __future__ import annotations

import ast
from functools import partial
from importlib import import_module

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value, number
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.translator import Translator, translates
from sagen.compiler.core.types import INT, ITEM, Array, Refusal
from sagen.compiler.operations import indexing, names, operators
from sagen.compiler.operations.conversions import truth
from sagen.compiler.operations.functions import suspend
from sagen.compiler.operations.methods import call_method, family
from sagen.compiler.operations.values import (
    get_field,
    is_tuple,
    note_set,
    pack,
    present,
    set_field,
    static,
    unpack,
)
from sagen.compiler.syntax import loops


@translates(ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(t: Translator, node: ast.stmt) -> None:
    pass


@translates(ast.Expr)
def _expression(t: Translator, node: ast.Expr) -> None:
    if not isinstance(node.value, ast.Constant):  # a docstring
        t.evaluate(node.value)


@translates(ast.Assign, ast.AnnAssign)
def _assign(t: Translator, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = t.evaluate(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            loops.assign(t, target, value)


@translates(ast.AugAssign)
def _augment(t: Translator, node: ast.AugAssign) -> None:
    target, kind = node.target, type(node.op)
    if isinstance(target, ast.Name):
        before = names.load(t, target.id)
        return names.store(t, target.id, operators.in_place(t, kind, before, t.operand(node.value)))
    owner = present(t, t.evaluate(target.value))
    if isinstance(target, ast.Attribute):
        before = operators.get_attribute(t, owner, target.attr)
        return operators.set_attribute(
            t, owner, target.attr, operators.in_place(t, kind, before, t.operand(node.value))
        )
    index = t.evaluate(target.slice)
    if isinstance(owner.type, Array):
        selection = indexing.select(t, owner, index)
        before = indexing.read(t, selection)
        return indexing.write(t, selection, operators.operate(t, kind, before, t.operand(node.value)))
    before = operators.get_item(t, owner, index)
    operators.set_item(t, owner, index, operators.in_place(t, kind, before, t.operand(node.value)))


@translates(ast.Delete)
def _delete(t: Translator, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            call_method(t, t.evaluate(target.value), "__delitem__", t.evaluate(target.slice))
        elif isinstance(target, ast.Attribute):
            owner = present(t, t.evaluate(target.value))
            operators.get_attribute(t, owner, target.attr)
            if any(hasattr(cls, target.attr) for cls in family(owner.type.cls)):
                raise Refusal("an attribute that its class has too cannot be deleted", "Set it again.")
            note_set(t, owner, target.attr, t.constant(False))


@translates(ast.If)
def _if(t: Translator, node: ast.If) -> None:
    true, false = loops.branch(t, node.test)
    t.merge([*t.follow(true, lambda: t.run(node.body)), *t.follow(false, lambda: t.run(node.orelse))])


@translates(ast.Match)
def _match(t: Translator, node: ast.Match) -> None:
    subject, ends = t.evaluate(node.subject), []
    with t.attempt():
        for case in node.cases:
            true, false = t.split(_matches(t, case.pattern, subject))
            if case.guard and true:
                t.merge(true)
                true, refused = loops.branch(t, case.guard)
                false += refused
            ends += t.follow(true, partial(t.run, case.body))
            t.merge(false)
    t.merge(ends + t.leave())


def _matches(t: Translator, pattern: ast.pattern, subject: Value) -> Value:
    match pattern:
        case ast.MatchValue() | ast.MatchSingleton():
            wanted = (
                t.evaluate(pattern.value)
                if isinstance(pattern.value, ast.expr)
                else t.constant(pattern.value)
            )
            return truth(t, operators.operate(t, ast.Eq, subject, wanted))
        case ast.MatchAs(pattern=inner, name=name):
            if name:
                names.store(t, name, subject)
            return _matches(t, inner, subject) if inner else t.constant(True)
        case ast.MatchOr(patterns):
            return t.call(any, pack(t, [_matches(t, inner, subject) for inner in patterns]))
        case ast.MatchSequence(patterns) if is_tuple(subject.type) and len(patterns) == len(
            subject.type.items
        ):
            return t.call(all, pack(t, list(map(partial(_matches, t), patterns, unpack(t, subject)))))
    raise Refusal("this kind of `case` is not compiled", "Write it with `if`.")


@translates(ast.Return)
def _return(t: Translator, node: ast.Return) -> None:
    t.returns += t.leave(t.evaluate(node.value) if node.value else NOTHING)


@translates(ast.FunctionDef)
def _define(t: Translator, node: ast.FunctionDef) -> None:
    function = names.closure(t, node)
    for decorator in reversed(node.decorator_list):
        function = t.call(t.evaluate(decorator), function)
    names.store(t, node.name, function)


@translates(ast.Import, ast.ImportFrom)
def _import(t: Translator, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            found = getattr(__import__(node.module or "", fromlist=[alias.name]), alias.name)
        else:
            found = import_module(alias.name) if alias.asname else __import__(alias.name)
        names.store(t, alias.asname or alias.name.partition(".")[0], t.constant(found))


@translates(ast.With)
def _with(t: Translator, node: ast.With) -> None:
    for item in node.items:
        # A module has no warnings to silence.
        if static(t.evaluate(getattr(item.context_expr, "func", item.context_expr))) is not np.errstate:
            raise Refusal("`with` is compiled only for `np.errstate`", "Read files at the top of the file.")
        if any(getattr(inner, "value", None) == "raise" for inner in ast.walk(item)):
            raise Refusal("NumPy's arithmetic raises no error in the browser", "Test with `np.isfinite`.")
    t.run(node.body)


@translates(ast.Yield)
def _yield(t: Translator, node: ast.Yield) -> Value:
    value = t.evaluate(node.value) if node.value else NOTHING
    if t.dialect != "library":
        t.library("note_line", number(node.lineno, INT))
    _hand_out(t, value)
    return NOTHING


@translates(ast.YieldFrom)
def _yield_from(t: Translator, node: ast.YieldFrom) -> Value:
    source = present(t, loops.sequence(t, node.value))
    delegates = getattr(source.type, "cls", None) is IMPLEMENTATIONS["Generator"]

    def body(item: Value) -> None:
        if not delegates and t.dialect != "library":
            t.library("note_line", number(node.lineno, INT))
        _hand_out(t, item)

    t.merge(loops.iterate_over(t, node, set(t.variables), source, body)[0])
    return get_field(t, source, "result") if delegates and "result" in source.type.fields else NOTHING


def _hand_out(t: Translator, value: Value) -> None:
    if not t.definition.makes_frames:
        set_field(t, t.generator, ITEM, value)
        return suspend(t)
    t.library("publish", value)
    suspend(t)
    for name, (changed, setting) in t.definition.follows.items():
        t.choose(changed(t), lambda: names.store(t, name, setting(t)), lambda: None)  # noqa: B023
