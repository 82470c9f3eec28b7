"""Calls: finding what is called, and gathering its arguments."""

from __future__ import annotations

import ast
from types import MethodType, WrapperDescriptorType
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.registry import stand_in_for
from sagen.compiler.core.translator import Translator, translates
from sagen.compiler.core.types import Known, Object, Refusal
from sagen.compiler.operations import names, operators
from sagen.compiler.operations.calls import apply, arity, call_python
from sagen.compiler.operations.classes import CLASS
from sagen.compiler.operations.methods import family, find_method
from sagen.compiler.operations.operators import get_attribute
from sagen.compiler.operations.values import (
    get_field,
    is_struct,
    is_tuple,
    keys_of,
    known,
    present,
    static,
    unpack,
)
from sagen.compiler.syntax import comprehensions, loops
from sagen.compiler.syntax.dicts import STRUCT_METHODS, make_dict
from sagen.compiler.syntax.effects import keep_effects
from sagen.compiler.syntax.expressions import literal, may_change_arrays, spread


@translates(ast.Call)
def _call(t: Translator, node: ast.Call) -> Value:
    callee, first = _callee(t, node.func)
    function = static(callee)
    if function is print:
        keep_effects(t, node)
        return NOTHING
    if (
        node.args
        and isinstance(node.args[0], ast.GeneratorExp)
        and (made := comprehensions.consume(t, function, node))
    ):
        return made
    fuses = function is np.where or (isinstance(function, np.ufunc) and not function.signature)
    fuses = fuses and not any(map(may_change_arrays, node.args[1:]))
    for_numpy = str(getattr(stand_in_for(function), "__module__", "")).startswith("sagen.compiler.numpy")
    if function is zip and len(node.args) == 1 and isinstance(node.args[0], ast.Starred):
        rows = loops.sequence(t, node.args[0].value)
        return t.call(zip, *unpack(t, rows)) if is_tuple(rows.type) else t.library("transposed", rows)
    starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    wanted = arity(t, callee, [keyword.arg for keyword in node.keywords]) if starred else None
    evaluate = Translator.operand if fuses else literal if for_numpy else None
    given = spread(t, node.args, evaluate, wanted and wanted - len(first))
    named = {}
    for keyword in node.keywords:
        value = t.evaluate(keyword.value)
        if keyword.arg:
            named[keyword.arg] = value
        elif is_struct(value.type):
            named |= {key: operators.get_item(t, value, t.constant(key)) for key in keys_of(t, value)}
        else:
            raise Refusal("`**` needs a dict whose keys are written out", "Name each argument.")
    t.node = node
    if function is dict and (named or not given):
        return make_dict(
            t, [*((None, item) for item in given), *((t.constant(k), v) for k, v in named.items())]
        )
    return call_python(t, function, [*first, *given], named) if first else apply(t, callee, given, named)


def _callee(t: Translator, node: ast.expr) -> tuple[Value, list[Value]]:
    """What is called, and for a method its object."""
    if not isinstance(node, ast.Attribute):
        return t.evaluate(node), []
    if (
        isinstance(node.value, ast.Call)
        and getattr(node.value.func, "id", "") == "super"
        and not node.value.args
    ):
        own = names.load(t, t.definition.parameters[0].arg)
        inherited = _inherited(static(names.load_outer(t, "__class__")), node.attr)
        # That of `object`, or of an error, does nothing that can be seen.
        is_idle = node.attr == "__init__" and isinstance(inherited, WrapperDescriptorType)
        return known(t, print if is_idle else inherited), [own]
    owner = present(t, t.evaluate(node.value))
    if is_struct(owner.type) and node.attr in STRUCT_METHODS:
        return known(t, STRUCT_METHODS[node.attr]), [owner]
    method = None if isinstance(owner.type, Known) else find_method(owner.type, node.attr)
    if isinstance(method, classmethod) and isinstance(owner.type, Object):
        return known(t, method.__func__), [get_field(t, owner, CLASS)]
    if isinstance(method, staticmethod | classmethod):
        return t.constant(method.__get__(None, owner.type.cls)), []
    if method is None or isinstance(method, property):
        return get_attribute(t, owner, node.attr), []
    return known(t, method), [owner]


def _inherited(cls: type, name: str) -> Any:
    """What `super()` finds. With several bases, that can depend on the class of the object."""
    found = {getattr(super(cls, member), name, None) for member in family(cls)}
    if isinstance(own := getattr(super(cls, cls), name, None), MethodType):
        return own.__func__
    if len(found) > 1 or not own:
        raise Refusal(f"`super().{name}` depends on the order of several bases", "Name the base's class.")
    return own
