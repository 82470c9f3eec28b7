"""Dicts that are written out. One whose keys are all literal texts is a structure, with a type for each."""

from __future__ import annotations

import ast
from itertools import combinations

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.registry import IMPLEMENTATIONS, intrinsic
from sagen.compiler.core.translator import Translator, translates
from sagen.compiler.core.types import NONE, Refusal, Type, can_join
from sagen.compiler.core.unit import Place
from sagen.compiler.operations.conversions import truth
from sagen.compiler.operations.methods import call_method
from sagen.compiler.operations.values import (
    Struct,
    get_field,
    get_key,
    has_key,
    is_struct,
    keys_of,
    needs_mapping,
    new_object,
    set_field,
    set_key,
)


@translates(ast.Dict)
def _dict(t: Translator, node: ast.Dict) -> Value:
    pairs = [
        (t.evaluate(key) if key else None, t.evaluate(value))
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    return make_dict(t, pairs)


def make_dict(t: Translator, pairs: list[tuple[Value | None, Value]]) -> Value:
    """A pair with no key is a whole dict to take in."""
    named = all(isinstance(key.const, str) if key else is_struct(value.type) for key, value in pairs)
    if not named or t.node in t.unit.mappings:
        return _make_table(t, pairs)
    made = new_object(t, t.site(Struct))
    made.type.origins.append(t.node)
    for key, value in pairs:
        if key:
            set_key(t, made, key.const, value)
        else:
            t.call(update_struct, made, value)
    return made


def _make_table(t: Translator, pairs: list[tuple[Value | None, Value]]) -> Value:
    if use := t.unit.mappings.get(t.node):
        _check_alike(t, [value.type for key, value in pairs if key], use)
    made = t.call(IMPLEMENTATIONS["Dict"])
    for key, value in pairs:
        call_method(t, made, *(("__setitem__", key, value) if key else ("update", value)))
    return made


def _check_alike(t: Translator, kinds: list[Type], use: Place) -> None:
    """A literal may hold unlike values. So the blame is on the line that needs the dict to be a table."""
    for one, other in combinations(dict.fromkeys(kinds), 2):
        if not can_join(one, other):
            t.unit.place, line = use, getattr(t.node, "lineno", 0)
            raise Refusal(
                f"it may take any value of the dict of line {line}, which holds {one} and {other}",
                "Name each key as a literal, or keep the dict to one kind of value.",
                (one, other),
            )


@intrinsic()
def _get_from_struct(t: Translator, struct: Value, key: Value, default: Value = NOTHING) -> Value:
    return t.choose(has_key(t, struct, key), lambda: get_key(t, struct, key.const), lambda: default)


@intrinsic()
def _copy_struct(t: Translator, struct: Value) -> Value:
    return make_dict(t, [(None, struct)])


@intrinsic("update_struct")
def update_struct(t: Translator, struct: Value, other: Value) -> None:
    if not is_struct(other.type):
        raise needs_mapping(struct.type)
    for name in keys_of(t, other):
        held = get_field(t, other, name)
        struct.type.admit(name, NONE)
        t.choose(truth(t, held), lambda: set_field(t, struct, name, held), lambda: None)  # noqa: B023


STRUCT_METHODS = {"get": _get_from_struct, "copy": _copy_struct, "update": update_struct}
