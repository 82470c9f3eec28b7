"""Python's operators, attributes and subscripts, on values of any type."""

from __future__ import annotations

import ast
import inspect
import operator
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from sagen.compiler.core.builder import UNKNOWN, Value, number
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    COMPLEX,
    FLOAT,
    ITEM,
    NEVER,
    NONE,
    Array,
    Known,
    Object,
    Optional,
    Record,
    Refusal,
    Scalar,
    Target,
    Tuple,
    join,
    scalar,
)
from sagen.compiler.operations import indexing
from sagen.compiler.operations.arithmetic import fitted, ufunc
from sagen.compiler.operations.arrays import array_of, dense_view, numeric, view_of
from sagen.compiler.operations.conversions import i32, truth
from sagen.compiler.operations.methods import call_method, family, find_method
from sagen.compiler.operations.values import (
    FALSE,
    get_field,
    get_key,
    is_none,
    is_struct,
    is_tuple,
    known,
    needs_mapping,
    negate,
    pack,
    present,
    set_field,
    set_key,
    static,
    unpack,
)
from sagen.errors import nearest

# Each operator's name in Python's `operator` module, and its ufunc.
OPERATORS: dict[type, tuple[str, np.ufunc]] = {
    ast.Add: ("add", np.add), ast.Sub: ("sub", np.subtract), ast.Mult: ("mul", np.multiply),
    ast.Div: ("truediv", np.divide), ast.FloorDiv: ("floordiv", np.floor_divide),
    ast.Mod: ("mod", np.remainder), ast.Pow: ("pow", np.power), ast.MatMult: ("matmul", np.matmul),
    ast.BitAnd: ("and", np.bitwise_and), ast.BitOr: ("or", np.bitwise_or),
    ast.BitXor: ("xor", np.bitwise_xor), ast.Invert: ("invert", np.invert),
    ast.LShift: ("lshift", np.left_shift), ast.RShift: ("rshift", np.right_shift),
    ast.Eq: ("eq", np.equal), ast.NotEq: ("ne", np.not_equal), ast.Lt: ("lt", np.less),
    ast.LtE: ("le", np.less_equal), ast.Gt: ("gt", np.greater), ast.GtE: ("ge", np.greater_equal),
    ast.USub: ("neg", np.negative), ast.UAdd: ("pos", np.positive),
}  # fmt: skip
_PARTS = ("real", "imag")
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq"}


def operate(t: Translator, kind: type, *operands: Value) -> Value:
    name, function = OPERATORS[kind]
    if (folded := _folded(name, operands)) is not UNKNOWN:
        return t.constant(folded)
    types = [operand.type for operand in operands]
    on_arrays = any(isinstance(getattr(x, "item", x) if isinstance(x, Optional) else x, Array) for x in types)
    if name == "ne" and isinstance(types[0], Object) and find_method(types[0], "__ne__"):
        return call_method(t, operands[0], "__ne__", operands[1].force())
    if name in ("eq", "ne") and not on_arrays and not all(isinstance(x, Scalar) for x in types):
        same = _equal(t, *operands)
        return same if name == "eq" else negate(t, same)
    operands = tuple(present(t, operand) for operand in operands)
    if name == "matmul":
        return t.call(np.matmul, *(operand.force() for operand in operands))
    if on_arrays or all(isinstance(operand.type, Scalar) for operand in operands):
        return ufunc(t, function, list(operands))
    return _by_method(t, name, *operands)


def _folded(name: str, operands: tuple[Value, ...]) -> Any:
    given = [static(operand) for operand in operands]
    if all(item is not UNKNOWN for item in given) and not (name == "invert" and isinstance(given[0], bool)):
        with suppress(ArithmeticError, TypeError, ValueError):
            if name not in ("pow", "lshift") or abs(given[1]) < 2000:
                return getattr(operator, f"__{name}__")(*given)
    return UNKNOWN


def _by_method(t: Translator, name: str, first: Value, *rest: Value) -> Value:
    if find_method(first.type, f"__{name}__"):
        return call_method(t, first, f"__{name}__", *rest)
    mirrored = f"__{_MIRRORED.get(name, 'r' + name)}__"
    if rest and find_method(rest[0].type, mirrored):
        return call_method(t, rest[0], mirrored, first)
    raise Refusal(f"`{name}` is not compiled for {' and '.join(str(x.type) for x in (first, *rest))}")


def _equal(t: Translator, a: Value, b: Value) -> Value:
    if any(x.type == NONE or isinstance(x.type, Optional) for x in (a, b)):
        return _both_or_neither(t, a, b, lambda x, y: truth(t, operate(t, ast.Eq, x, y).force()))
    for first, second in ((a, b), (b, a)):
        if find_method(first.type, "__eq__"):
            return truth(t, call_method(t, first, "__eq__", second))
    return identical(t, a, b)


def _both_or_neither(t: Translator, a: Value, b: Value, compare: Any) -> Value:
    def first_is_there() -> Value:
        return t.choose(is_none(t, b), lambda: FALSE, lambda: compare(present(t, a), present(t, b)))

    return t.choose(is_none(t, a), lambda: is_none(t, b), first_is_there)


def identical(t: Translator, a: Value, b: Value) -> Value:
    """Python's `is`."""
    if NONE in (a.type, b.type):
        return is_none(t, b if a.type == NONE else a)
    if isinstance(a.type, Optional) or isinstance(b.type, Optional):
        return _both_or_neither(t, a, b, lambda x, y: identical(t, x, y))
    if static(a) is not UNKNOWN and static(b) is not UNKNOWN:
        return number(static(a) is static(b), BOOL)
    if type(a.type) is not type(b.type):
        return FALSE
    if isinstance(a.type, Scalar | Tuple):
        return operate(t, ast.Eq, a, b)
    if isinstance(a.type, Array) and a.type.ndim != b.type.ndim:
        return FALSE
    llvm, path = {Known: ("i32", (0,)), Array: ("ptr", (1,))}.get(type(a.type), ("ptr", ()))
    same = t.emit(f"icmp eq {llvm} {t.part(a, *path)}, {t.part(b, *path)}")
    if isinstance(a.type, Array):
        mine, other = view_of(t, a), view_of(t, b)
        for x, y in zip(mine.shape + mine.strides, other.shape + other.strides, strict=True):
            same = t.emit(f"and i1 {same}, {t.emit(f'icmp eq i32 {x}, {y}')}")
    return Value(BOOL, same)


def in_place(t: Translator, kind: type, target: Value, value: Value) -> Value:
    """`target op= value`, which changes an array or a list and leaves anything else."""
    target, name = present(t, target), f"__i{OPERATORS[kind][0]}__"
    if kind is ast.BitOr and is_struct(target.type):
        t.library("update_struct", target, value.force())
        return target
    if isinstance(target.type, Object) and find_method(target.type, name):
        return call_method(t, target, name, value.force())
    result = operate(t, kind, target, value).force()
    if isinstance(target.type, Array):
        return t.library("overwrite", target, result)
    is_collection = isinstance(target.type, Object) and hasattr(target.type.cls, "stands_for")
    return t.library("refill", target, result) if is_collection else result


def get_attribute(t: Translator, owner: Value, name: str) -> Value:
    owner = present(t, owner)
    kind = owner.type
    if isinstance(kind, Known):
        if any(target.bound or not hasattr(target.value, name) for target in kind.targets):
            raise Refusal(f"{kind} has no `{name}` that is known before the run")
        return _attribute_of_any(t, owner, name, *kind.targets)
    if isinstance(kind, Record):
        return _record_field(t, owner, name)[0]
    if isinstance(kind, Tuple) and name in getattr(kind.cls, "_fields", ()):
        return unpack(t, owner)[kind.cls._fields.index(name)]  # type: ignore[attr-defined]
    if t.dialect == "python" and isinstance(kind, Array) and kind.item == COMPLEX and name in _PARTS:
        view = view_of(t, owner)
        data = t.offset(view.data, FLOAT.size * _PARTS.index(name))
        return array_of(t, replace(view, item=FLOAT, data=data, dense=False))
    if found := find_method(kind, name):
        if isinstance(found, property) or _is_array_property(name, kind):
            return t.call(getattr(found, "fget", found), owner)
        if isinstance(kind, Object):
            return known(t, found, owner)
    elif isinstance(kind, Object) and (name in (*kind.fields, ITEM) or not hasattr(kind.cls, "stands_for")):
        return get_field(t, owner, name)
    raise Refusal(f"{kind} has no `{name}` in the browser", "Write it another way.")


def _attribute_of_any(t: Translator, owner: Value, name: str, first: Target, *rest: Target) -> Value:
    if not rest:
        return t.constant(getattr(first.value, name))
    return t.choose(
        Value(BOOL, t.emit(f"icmp eq i32 {t.part(owner, 0)}, {first.number}")),
        lambda: _attribute_of_any(t, owner, name, first),
        lambda: _attribute_of_any(t, owner, name, *rest),
    )


def _is_array_property(name: str, kind: Any) -> bool:
    return isinstance(kind, Array | Scalar) and inspect.isdatadescriptor(getattr(np.ndarray, name, None))


def _record_field(t: Translator, record: Value, name: str) -> tuple[Value, str]:
    fields = record.type.dtype.fields
    if name not in fields:
        if hasattr(np.random.Generator, name):
            remedy = "Draw with sagen.uniform(s.rng), sagen.below(s.rng, n) or sagen.normal(s.rng)."
            raise Refusal(f"a kernel's random stream has no '{name}'", remedy)
        raise Refusal(f"the state has no field '{name}'", nearest(name, fields))
    t.unit.is_random |= name == "seed"
    dtype, address = fields[name][0], t.offset(record.ref, fields[name][1])
    if dtype.fields:
        return Value(Record(dtype), address), address
    if not dtype.shape:
        return t.load(scalar(dtype), address), address
    return array_of(t, dense_view(t, scalar(dtype.base), "null", address, [*map(str, dtype.shape)])), address


def _setter(base: type, name: str) -> Any:
    """The function that setting an attribute calls, if it is a property."""
    if any("__setattr__" in vars(cls) and not is_dataclass(cls) for cls in family(base)):
        raise Refusal("`__setattr__` is not compiled", "Use a property.")
    found = {getattr(inspect.getattr_static(cls, name, None), "fset", None) for cls in family(base)} - {None}
    if len(found) > 1:
        raise Refusal(f"classes of one family set `{name}` in different ways", "Use a method.")
    return found.pop() if found else None


def set_attribute(t: Translator, owner: Value, name: str, value: Value) -> None:
    owner = present(t, owner)
    if isinstance(owner.type, Object):
        if t.dialect == "python" and (setter := _setter(owner.type.cls, name)):
            t.call(setter, owner, value.force())
            return None
        if t.dialect == "python" and find_method(owner.type, name):
            raise Refusal(f"`{name}` is a method or a property, and cannot be set", "Use another name.")
        return set_field(t, owner, name, value.force())
    if not isinstance(owner.type, Record):
        raise Refusal(f"`{name}` of {owner.type} cannot be set in the browser", "Use a variable.")
    field, address = _record_field(t, owner, name)
    if isinstance(field.type, Array):
        return set_item(t, field, t.constant(...), value)
    value = numeric(t, value.force())
    if not isinstance(field.type, Scalar) or not isinstance(value.type, Scalar):
        raise Refusal(f"the field '{name}' cannot hold {value.type}")
    t.store(fitted(t, value, field.type), address)


def get_item(t: Translator, owner: Value, index: Value) -> Value:
    owner, key = present(t, owner), index.const
    if isinstance(owner.type, Array):
        return indexing.read(t, indexing.select(t, owner, index))
    if isinstance(owner.type, Record) and isinstance(key, str):
        return get_attribute(t, owner, key)
    if is_struct(owner.type) and isinstance(key, str):
        return get_key(t, owner, key)
    if isinstance(owner.const, str) and isinstance(key, int | slice):
        return t.constant(owner.const[key])
    if not is_tuple(owner.type):
        return call_method(t, owner, "__getitem__", index)
    items = unpack(t, owner)
    if isinstance(key, slice):
        return pack(t, items[key])
    if isinstance(key, int) and -len(items) <= key < len(items):
        return items[key]
    if isinstance(index.type, Tuple):
        return get_item(t, t.library("any_length", owner), index)
    return _item_at_run_time(t, items, index)


def _item_at_run_time(t: Translator, items: list[Value], index: Value) -> Value:
    if not items:
        t.fail(indexing.OUT_OF_BOUNDS, IndexError)
    kind = reduce(join, (item.type for item in items), NEVER)
    place = i32(t, t.library("position", index, len(items)))
    layout = f"[{len(items)} x {kind.llvm}]"
    table = t.slot(layout)
    for at, item in enumerate(items):
        t.store(t.convert(item, kind), t.emit(f"getelementptr {kind.llvm}, ptr {table}, i32 {at}"))
    return t.keep(t.load(kind, t.emit(f"getelementptr {kind.llvm}, ptr {table}, i32 {place}")))


def set_item(t: Translator, owner: Value, index: Value, value: Value) -> None:
    owner = present(t, owner)
    if isinstance(owner.type, Array):
        if t.dialect == "python" and isinstance(index.type, Array) and index.type.item == owner.type.item:
            index = t.library("apart", index, owner)
        indexing.write(t, indexing.select(t, owner, index), value)
    elif isinstance(owner.type, Record) and isinstance(index.const, str):
        set_attribute(t, owner, index.const, value)
    elif is_struct(owner.type):
        if not isinstance(index.const, str):
            raise needs_mapping(owner.type)
        set_key(t, owner, index.const, value.force())
    else:
        call_method(t, owner, "__setitem__", index, value.force())
