"""Python's values as part of a module: whatever the top of a figure's file has made, with any library."""

from __future__ import annotations

import ast
import random
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import accumulate
from types import SimpleNamespace
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value, number
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import INT, INT32, UINT64, Object, Refusal, scalar
from sagen.compiler.operations.arrays import array_of, dense_view
from sagen.compiler.operations.classes import blank_object, is_authors_class
from sagen.compiler.operations.conversions import cast, i32
from sagen.compiler.operations.methods import call_method
from sagen.compiler.operations.operators import get_item, operate
from sagen.compiler.operations.values import Struct, known, new_object, pack, set_field, set_key

MAX_CONSTANT_BYTES = 64 * 2**20
_LONGEST_TUPLE, _MOST_CASES = 32, 256
_NUMBERS = (int, float, complex, np.number, np.bool_)
_COLLECTIONS = (list, tuple, set, frozenset, deque, dict)


def constant(t: Translator, value: Any) -> Value:
    if value is None:
        return NOTHING
    if isinstance(value, _NUMBERS):
        return _number(value)
    if isinstance(value, str):
        codes = _array(t, np.frombuffer(value.encode("utf-32-le", "replace"), np.int32), ("text", value))
        made = pack(t, [codes], IMPLEMENTATIONS["Text"])
        return Value(made.type, made.ref, str(value))
    if isinstance(value, range | slice):
        bounds = [constant(t, bound) for bound in (value.start, value.stop, value.step)]
        made = pack(t, bounds, IMPLEMENTATIONS[type(value).__name__.title()])
        return Value(made.type, made.ref, value)
    if isinstance(value, tuple) and len(value) <= _LONGEST_TUPLE:
        return pack(
            t, [constant(t, item) for item in value], type(value) if hasattr(value, "_fields") else tuple
        )
    if type(value) is np.ndarray and value.dtype.kind in "biufc":
        t.unit.constants[id(value)] = value
        return _array(t, value, id(value)) if value.ndim else _number(value[()])
    if isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
        t.unit.constants[id(value)] = value
        cls, state = IMPLEMENTATIONS["stream_state"](value)
        return pack(t, [_array(t, state, id(value))], cls)
    return _built_once(t, value) if is_built(value) else known(t, value)


def is_built(value: Any) -> bool:
    """Whether a module builds its own copy of a value, on the heap."""
    return isinstance(value, (*_COLLECTIONS, SimpleNamespace)) or _is_instance(value)


def _is_instance(value: Any) -> bool:
    return is_authors_class(type(value)) and hasattr(value, "__dict__")


def _number(value: Any) -> Value:
    if isinstance(value, np.generic) or not isinstance(value, int) or isinstance(value, bool):
        return number(value, scalar(np.asarray(value).dtype))
    if not -(2**63) <= value < 2**64:
        raise Refusal(f"{value:.3g} is a whole number of more than 64 bits", "Write it as a float.")
    return number(value, INT if value < 2**63 else UINT64)


def _array(t: Translator, array: Any, key: Any) -> Value:
    item = scalar(array.dtype)
    if array.nbytes > MAX_CONSTANT_BYTES:
        raise Refusal(f"an array takes more than {MAX_CONSTANT_BYTES >> 20} MB", "Use a smaller one.")
    data = (
        t.unit.globals[key][0]
        if key in t.unit.globals
        else t.unit.data(key, array.astype(item.dtype).tobytes())
    )
    return array_of(t, dense_view(t, item, "null", data, [str(size) for size in array.shape]))


def _built_once(t: Translator, value: Any) -> Value:
    """A list, dict or object is built on the heap when it is first used, and then never collected."""
    t.unit.constants[id(value)] = value
    t.touches_objects = True
    if id(value) in t.unit.building:
        raise Refusal("a constant holds itself", "Build it inside the simulation.")
    slot, outer = t.unit.define(("built", id(value)), lambda: "ptr null"), t.path
    empty, after = t.fork(t.emit(f"icmp eq ptr {t.emit(f'load ptr, ptr {slot}')}, null"))
    t.block, t.path = empty, ()
    t.unit.building.add(id(value))
    try:
        made = _Column(t, id(value)).read([value], number(0, INT), ())
    finally:
        t.unit.building.remove(id(value))
    t.store(made, slot)
    t.library("pin", made)
    t.jump(after)
    t.block, t.path = after, outer
    return t.load(made.type, slot)


class _Column:
    """Writes code that makes `values[index]`, from flat arrays: its size does not grow with their number."""

    def __init__(self, t: Translator, identity: int) -> None:
        self.t, self.identity = t, identity

    def read(self, values: Sequence[Any], index: Value, path: tuple[Any, ...]) -> Value:
        t, first = self.t, values[0]

        def all_are(kinds: Any) -> bool:
            return all(isinstance(value, kinds) for value in values)

        if all_are(_NUMBERS) and (numbers := np.array(values)).dtype != object:
            return self._at(numbers, index, path)
        if any(value is None for value in values) and (some := [v for v in values if v is not None]):
            missing = self._at(np.array([value is None for value in values]), index, (*path, None))
            filled = [some[0] if value is None else value for value in values]
            return t.choose(missing, lambda: NOTHING, lambda: self.read(filled, index, path))
        if all_are(str):
            start, stop = self._span(values, index, path)
            return call_method(t, constant(t, "".join(values)), "between", start, stop)
        if (
            all_are(tuple)
            and {len(value) for value in values} == {len(first)}
            and len(first) <= _LONGEST_TUPLE
        ):
            parts = [self.read(part, index, (*path, at)) for at, part in enumerate(zip(*values, strict=True))]
            return pack(t, parts, type(first) if hasattr(first, "_fields") else tuple)
        if all_are(dict) and self._is_struct(values, path):
            return self._fields(self._new(Struct, path), values, index, path, set_key)
        if all(type(value) is type(first) for value in values):
            if isinstance(first, _COLLECTIONS):
                return self._collection(values, index, path)
            if isinstance(first, SimpleNamespace) or _is_instance(first):
                made = (
                    blank_object(t, type(first)) if _is_instance(first) else self._new(SimpleNamespace, path)
                )
                return self._fields(made, [vars(value) for value in values], index, path, set_field)
        return self._cases(values, index)

    def _at(self, array: Any, index: Value, path: tuple[Any, ...]) -> Value:
        column = _array(self.t, array, (self.identity, path, array.tobytes()))
        at = self.t.emit(
            f"getelementptr [{array.itemsize} x i8], ptr {self.t.part(column, 1)}, i32 {i32(self.t, index)}"
        )
        return self.t.load(column.type.item, at)

    def _span(self, values: Sequence[Any], index: Value, path: tuple[Any, ...]) -> tuple[Value, Value]:
        edges = np.array([0, *accumulate(map(len, values))])
        return self._at(edges[:-1], index, (*path, "from")), self._at(edges[1:], index, (*path, "to"))

    def _new(self, cls: type, path: tuple[Any, ...]) -> Value:
        key, unit = (self.identity, path), self.t.unit
        if key not in unit.objects:
            unit.objects[key] = Object(cls, unit.inference)
            unit.objects[key].origins.append(key)
        return new_object(self.t, unit.objects[key])

    def _is_struct(self, values: Sequence[Any], path: tuple[Any, ...]) -> bool:
        keys = list(values[0])
        alike = all(type(value) is dict and list(value) == keys for value in values)
        named = 0 < len(keys) <= _MOST_CASES and all(isinstance(key, str) for key in keys)
        return alike and named and (self.identity, path) not in self.t.unit.mappings

    def _fields(
        self,
        made: Value,
        values: Sequence[Any],
        index: Value,
        path: tuple[Any, ...],
        put: Callable[..., None],
    ) -> Value:
        # What is never read is left out, so that a key beside a setting is not published with it.
        for name in filter(made.type.wants, values[0]):
            put(self.t, made, name, self.read([value.get(name) for value in values], index, (*path, name)))
        return made

    def _collection(self, values: Sequence[Any], index: Value, path: tuple[Any, ...]) -> Value:
        t, first = self.t, values[0]
        kinds = (kind for kind in type(first).__mro__ if isinstance(IMPLEMENTATIONS.get(kind), type))
        made = self._new(next((IMPLEMENTATIONS[kind] for kind in kinds), IMPLEMENTATIONS["Items"]), path)
        options = [first.default_factory] if isinstance(first, defaultdict) else []
        call_method(t, made, "__init__", *([(), first.maxlen] if isinstance(first, deque) else options))
        items = [item for value in values for item in (value.items() if isinstance(value, dict) else value)]
        if items:
            start, stop = self._span(values, index, path)
            with t.counting(i32(t, operate(t, ast.Sub, stop, start))) as step:
                place = operate(t, ast.Add, start, cast(t, Value(INT32, step), INT))
                call_method(t, made, "_take", self.read(items, place, (*path, "items")))
        return made

    def _cases(self, values: Sequence[Any], index: Value) -> Value:
        t = self.t
        if len(values) > _MOST_CASES:
            raise Refusal(f"a constant holds over {_MOST_CASES} arrays or objects", "Make it one array.")
        if all(isinstance(value, _COLLECTIONS) for value in values) and len(values) == 1:
            raise Refusal(f"a {type(values[0]).__name__} is not compiled", "Make it a list or a dict.")
        return get_item(t, pack(t, [constant(t, value) for value in values]), index)
