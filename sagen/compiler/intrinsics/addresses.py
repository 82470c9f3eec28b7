"""Intrinsics on raw memory, for the heap and for the tables inside lists, dicts and sets."""

from __future__ import annotations

import ast
from typing import Any

from sagen.compiler.core.builder import Value
from sagen.compiler.core.registry import intrinsic
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    INT,
    INT32,
    NEVER,
    Array,
    Record,
    Type,
)
from sagen.compiler.operations import values
from sagen.compiler.operations.conversions import cast, i32
from sagen.compiler.operations.operators import operate


def _pointer(t: Translator, address: Value) -> str:
    return t.emit(f"inttoptr i32 {i32(t, address)} to ptr")


@intrinsic()
def peek(t: Translator, address: Value) -> Value:
    """The 32 bits at an address."""
    return cast(t, Value(INT32, t.emit(f"load volatile i32, ptr {_pointer(t, address)}")), INT)


@intrinsic()
def poke(t: Translator, address: Value, value: Value) -> None:
    t.do(f"store volatile i32 {i32(t, value)}, ptr {_pointer(t, address)}")


@intrinsic()
def address_of(t: Translator, value: Value) -> Value:
    """Of an object, or of an array's first element."""
    pointer = t.part(value, 1) if isinstance(value.type, Array) else value.ref
    return Value(INT, t.emit(f"ptrtoint ptr {pointer} to i64"))


@intrinsic()
def owner_of(t: Translator, array: Value) -> Value:
    return Value(INT, t.emit(f"ptrtoint ptr {t.part(array, 0)} to i64"))


@intrinsic()
def move_bytes(t: Translator, target: Value, source: Value, count: Value) -> None:
    pointers = (f"ptr {_pointer(t, address)}" for address in (target, source))
    t.intrinsic("memmove.p0.p0.i32", "void", *pointers, f"i32 {i32(t, count)}", "i1 false")


@intrinsic()
def clear_bytes(t: Translator, target: Value, count: Value) -> None:
    t.intrinsic(
        "memset.p0.i32", "void", f"ptr {_pointer(t, target)}", "i8 0", f"i32 {i32(t, count)}", "i1 false"
    )


@intrinsic()
def grow_memory(t: Translator, pages: Value) -> Value:
    """Add pages, and give how many there were; or −1."""
    return cast(
        t, Value(INT32, t.intrinsic("wasm.memory.grow.i32", "i32", "i32 0", f"i32 {i32(t, pages)}")), INT
    )


@intrinsic()
def memory_size(t: Translator) -> Value:
    """In pages."""
    return cast(t, Value(INT32, t.intrinsic("wasm.memory.size.i32", "i32", "i32 0")), INT)


@intrinsic()
def stack_pointer(t: Translator) -> Value:
    return Value(INT, t.emit(f"ptrtoint ptr {t.slot('i32')} to i64"))


@intrinsic()
def slot_size(t: Translator, owner: Value, field: Value) -> Value:
    """The bytes that each item takes in a table whose items have the type of an object's field."""
    t.touches_objects = True
    return cast(t, Value(INT32, t.size_of(owner.type.fields.get(field.const, NEVER).llvm)), INT)


@intrinsic()
def new_table(t: Translator, owner: Value, field: Value, count: Value) -> Value:
    """The address of room for items. It must be stored in an object before anything else is allocated."""
    size = operate(t, ast.Mult, slot_size.write(t, owner, field), count)
    t.allocates = True
    return t.library("allocate", size, bool(owner.type.fields.get(field.const, NEVER).pointers))


def _slot(t: Translator, kind: Type, table: Value, index: Value) -> str:
    return t.emit(f"getelementptr {kind.llvm}, ptr {_pointer(t, table)}, i32 {i32(t, index)}")


@intrinsic()
def read_slot(t: Translator, owner: Value, field: Value, table: Value, index: Value) -> Value:
    t.touches_objects, kind = True, owner.type.fields.get(field.const, NEVER)
    if kind == NEVER:
        t.wait_for_type("an item is taken from an empty collection")
    return t.keep(t.load(kind, _slot(t, kind, table, index)))


@intrinsic()
def write_slot(t: Translator, owner: Value, field: Value, table: Value, index: Value, value: Value) -> None:
    value = admit.write(t, owner, field, value)
    t.store(value, _slot(t, value.type, table, index))


@intrinsic()
def admit(t: Translator, owner: Value, field: Value, value: Value) -> Value:
    """Widen an object's field to hold a value, and give the value as that type."""
    t.touches_objects = True
    return t.convert(value, owner.type.admit(field.const, value.type))


@intrinsic()
def blank_like(t: Translator, model: Value) -> Value:
    """A new object of the same type, whose `__init__` has yet to be called."""
    return values.new_object(t, model.type)


def new_record(t: Translator, dtype: Any) -> Value:
    return t.keep(Value(Record(dtype), values.allocate(t, str(dtype.itemsize), scanned=True)))


@intrinsic()
def resume(t: Translator, generator: Value) -> None:
    t.allocates = True
    t.intrinsic("coro.resume", "void", f"ptr {_pointer(t, values.get_field(t, generator, 'handle'))}")
