"""Making a value and taking it apart: None, tuples, objects, and dicts with literal keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sagen.compiler.core.builder import NOTHING, UNKNOWN, Value, number
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    INT,
    INT32,
    NEVER,
    NONE,
    Known,
    Object,
    Optional,
    Refusal,
    Tuple,
    Type,
)

TRUE, FALSE = number(True, BOOL), number(False, BOOL)
_IS_SET = " is set"


class Struct:
    """A dict that is only ever used with literal keys, such as a frame. Each key has a type of its own."""

    stands_for = dict


def stands_for(kind: Type) -> type | None:
    """The class of Python's that one of the library's stands for."""
    return getattr(getattr(kind, "cls", None), "stands_for", None)


def is_none(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Optional):
        return Value(BOOL, t.emit(f"xor i1 {t.part(value, 0)}, true"))
    return number(value.type == NONE, BOOL)


def present(t: Translator, value: Value) -> Value:
    """A value that must not be None."""
    message = "None is used as a value"
    if value.type == NONE:
        t.wait_for_type(message)
    if not isinstance(value.type, Optional):
        return value
    t.require(t.part(value, 0), message)
    return Value(value.type.item, t.part(value, 1))


def negate(t: Translator, flag: Value) -> Value:
    return number(not flag.const, BOOL) if flag.is_const else Value(BOOL, t.emit(f"xor {flag}, true"))


def pack(t: Translator, items: Sequence[Value], cls: type = tuple) -> Value:
    made = t.aggregate(Tuple(tuple(item.type for item in items), cls), list(items))
    constant = cls is tuple and all(item.is_const for item in items)
    return Value(made.type, made.ref, tuple(item.const for item in items) if constant else UNKNOWN)


def unpack(t: Translator, value: Value) -> list[Value]:
    known = value.const if isinstance(value.const, tuple) else [UNKNOWN] * len(value.type.items)
    return [Value(kind, t.part(value, place), known[place]) for place, kind in enumerate(value.type.items)]


def is_tuple(kind: Type) -> bool:
    """Whether it is a tuple to the author too; texts and ranges are only held as tuples."""
    return isinstance(kind, Tuple) and not hasattr(kind.cls, "stands_for")


def is_struct(kind: Type) -> bool:
    return isinstance(kind, Object) and kind.cls is Struct


def static(value: Value) -> Any:
    """What a value is as the code is compiled: a constant, a function, a dtype; or else UNKNOWN."""
    kind = value.type
    if isinstance(kind, Known) and len(kind.targets) == 1 and not kind.targets[0].bound:
        return kind.targets[0].value
    return None if kind == NONE else value.const


def known(t: Translator, value: Any, bound: Value = NOTHING) -> Value:
    target = t.unit.target(value, None if bound is NOTHING else bound.type)
    kind, tag = Known((target,)), f"i32 {target.number}"
    if bound is not NOTHING:
        return t.aggregate(kind, [tag, bound])
    return Value(kind, f"{{{tag}, ptr null}}", value)


def allocate(t: Translator, size: str, scanned: bool) -> str:
    """The address of a new block, which must be kept before any other is made."""
    t.allocates = True
    address = t.library("allocate", t.convert(Value(INT32, size), INT), scanned)
    return t.emit(f"inttoptr {address} to ptr")


def new_object(t: Translator, kind: Object) -> Value:
    t.touches_objects = True
    return t.keep(Value(kind, allocate(t, t.size_of(kind.layout), scanned=True)))


def _field_address(t: Translator, owner: Value, name: str) -> str:
    place = list(owner.type.fields).index(name)
    return t.emit(f"getelementptr {owner.type.layout}, {owner}, i32 0, i32 {place}")


def get_field(t: Translator, owner: Value, name: str) -> Value:
    t.touches_objects = True
    owner.type.want(name)
    kind = owner.type.fields.get(name, NEVER)
    if kind == NEVER:
        t.wait_for_type(f"'{name}' has no value")
    if _is_authors(owner.type, name):
        t.require(is_set(t, owner, name).ref, f"'{name.lstrip('.')}' has no value yet")
    return t.keep(t.load(kind, _field_address(t, owner, name)))


def set_field(t: Translator, owner: Value, name: str, value: Value) -> None:
    t.touches_objects = True
    value = t.convert(value, owner.type.admit(name, value.type))
    t.store(value, _field_address(t, owner, name))
    note_set(t, owner, name)


def _is_authors(kind: Object, name: str) -> bool:
    """Whether a field is an attribute of an author's object, and so may never have been set."""
    is_ours = name == "__class__" or name.endswith(_IS_SET)
    return not (is_ours or kind.cls.__module__.startswith("sagen.compiler"))


def is_set(t: Translator, owner: Value, name: str) -> Value:
    owner.type.admit(name + _IS_SET, BOOL)
    return get_field(t, owner, name + _IS_SET)


def note_set(t: Translator, owner: Value, name: str, flag: Value = TRUE) -> None:
    """A field has a flag beside it only if something asks whether it is set."""
    t.touches_objects = True
    if name + _IS_SET in owner.type.fields:
        set_field(t, owner, name + _IS_SET, flag)


def set_key(t: Translator, struct: Value, key: str, value: Value) -> None:
    """Each key is held as a tuple of one or else None, so that a missing key differs from a value of None."""
    struct.type.admit(key, NONE)
    set_field(t, struct, key, pack(t, [value]))


def get_key(t: Translator, struct: Value, key: str) -> Value:
    if t.catching:
        t.require(has_key(t, struct, t.constant(key)).ref, "a dict lacks a key that is asked for", KeyError)
    return unpack(t, present(t, get_field(t, struct, key)))[0]


def has_key(t: Translator, struct: Value, key: Value) -> Value:
    if not isinstance(key.const, str):
        raise needs_mapping(struct.type)
    struct.type.admit(key.const, NONE)
    return t.call(bool, get_field(t, struct, key.const))


def keys_of(t: Translator, struct: Value) -> list[str]:
    t.touches_objects = True
    struct.type.want(None)
    return list(struct.type.fields)


def needs_mapping(kind: Type) -> Refusal:
    """The compiler answers this by making the dict a hash table, and beginning again."""
    return Refusal("this dict's keys are not all written out", "Write its keys as literals.", (kind,))
