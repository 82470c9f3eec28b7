"""Reading and writing `array[index]`: numbers, slices, new axes, masks and arrays of indices."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sagen.compiler.core.builder import Value
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import BOOL, INT, INT32, NONE, Array, Refusal, Scalar
from sagen.compiler.operations.arithmetic import fitted
from sagen.compiler.operations.arrays import (
    View,
    array_of,
    broadcast,
    new_array,
    numeric,
    stretched,
    sweep,
    times,
    view_of,
)
from sagen.compiler.operations.conversions import cast, i32, whole
from sagen.compiler.operations.methods import call_method
from sagen.compiler.operations.values import is_tuple, stands_for, static, unpack

OUT_OF_BOUNDS = "an index is out of bounds"


@dataclass
class _Pick:
    """An array of indices along one axis."""

    indices: View
    size: str
    stride: str


@dataclass
class Selection:
    """A view; and, for advanced indexing, what to add to each of its addresses."""

    view: View
    picks: list[_Pick] = field(default_factory=list)

    def each(self, t: Translator, other: View | None, body: Any) -> None:
        """Run `body(address of a selected element, address in other)` for each element."""

        def visit(addresses: list[str]) -> None:
            address = addresses[0]
            for pick, at in zip(self.picks, addresses[1:], strict=False):
                index = _position(t, t.load(pick.indices.item, at), pick.size, checked=True)
                address = t.offset(address, times(t, index, pick.stride))
            body(address, addresses[-1])

        views = [self.view, *(pick.indices for pick in self.picks), *filter(None, [other])]
        sweep(t, self.view.shape, views, visit)


def _position(t: Translator, index: Value, size: str, checked: bool) -> str:
    """An index as an i32 from zero."""
    signed = index.type.kind == "i" if isinstance(index.type, Scalar) else True
    wraps = index.const < 0 if index.is_const else signed and (checked or t.dialect != "library")
    index, length = whole(t, index), t.emit(f"zext i32 {size} to i64")
    if wraps:
        from_end = Value(INT, t.emit(f"add {index}, {length}"))
        index = t.select(t.emit(f"icmp slt {index}, 0"), from_end, index)
    if checked:
        t.require(t.emit(f"icmp ult {index}, {length}"), OUT_OF_BOUNDS, IndexError)
    return i32(t, index)


def _is_slice(item: Value) -> bool:
    return stands_for(item.type) is slice


def _items(t: Translator, index: Value, view: View) -> list[Value | None]:
    """An index with its masks as arrays of indices, and None for each axis that it leaves whole."""
    if stands_for(index.type) is tuple:
        index = t.library("fixed_tuple", index, len(view.shape))
    given = unpack(t, index) if is_tuple(index.type) else [index]
    given = [x if x.type == NONE or static(x) is ... or _is_slice(x) else numeric(t, x) for x in given]
    widths = [0 if x.type == NONE or static(x) is ... else x.type.ndim if _is_mask(x) else 1 for x in given]
    spare, axis, items = len(view.shape) - sum(widths), 0, list[Value | None]()
    if spare < 0:
        raise Refusal(f"a {len(view.shape)}-D array gets {sum(widths)} indices")
    for item, width in zip(given, widths, strict=True):
        if static(item) is ...:
            items, axis, spare = items + [None] * spare, axis + spare, 0
        elif _is_mask(item):
            for own, size in zip(view_of(t, item).shape, view.shape[axis:], strict=False):
                t.require(t.emit(f"icmp eq i32 {own}, {size}"), "a mask has another shape than its array")
            items += unpack(t, t.call(np.nonzero, item))
        else:
            items.append(None if _is_slice(item) and set(item.type.items) == {NONE} else item)
        axis += width
    return items + [None] * spare


def _is_mask(item: Value) -> bool:
    return isinstance(item.type, Array) and item.type.item == BOOL


def select(t: Translator, array: Value, index: Value) -> Selection:
    view = view_of(t, array)
    data, dense, axes = view.data, view.dense, iter(zip(view.shape, view.strides, strict=True))
    kept: list[tuple[str, str]] = []
    picks: list[_Pick] = []
    places: set[int] = set()  # where numbers and arrays of indices stand among the axes that are kept
    spans = False  # whether an axis of the array has been kept, after which a cut leaves gaps
    for item in _items(t, index, view):
        if item and item.type == NONE:
            kept.append(("1", "0"))
            continue
        size, stride = next(axes)
        dense &= item is None or not spans
        if item is None:
            kept, spans = [*kept, (size, stride)], True
        elif _is_slice(item):
            bounds = unpack(t, call_method(t, item, "bounds", cast(t, Value(INT32, size), INT)))
            start, count, step = (i32(t, bound) for bound in bounds)
            data, spans = t.offset(data, times(t, start, stride)), True
            kept.append((count, times(t, step, stride)))
            dense &= item.type.items[2] == NONE
        elif isinstance(item.type, Array):
            picks.append(_Pick(view_of(t, item), size, stride))
            places.add(len(kept))
        else:
            data = t.offset(data, times(t, _position(t, item, size, t.definition.checked), stride))
            places.add(len(kept))
    if picks:
        # NumPy puts the picked axes where the indices stood if those are together, and else first.
        at, shape = min(places) if len(places) == 1 else 0, broadcast(t, [p.indices.shape for p in picks])
        for pick in picks:
            after, own = len(kept) - at, pick.indices
            pick.indices = replace(
                own, shape=own.shape + ["1"] * after, strides=own.strides + ["0"] * after, dense=False
            )
        kept[at:at], dense = [(size, "0") for size in shape], False
    shape, strides = [size for size, _ in kept], [stride for _, stride in kept]
    return Selection(View(view.item, view.owner, data, shape, strides, dense), picks)


def read(t: Translator, selection: Selection) -> Value:
    view = selection.view
    if not selection.picks:
        return array_of(t, view) if view.shape else t.load(view.item, view.data)
    result = new_array(t, view.item, view.shape)
    selection.each(t, result, lambda source, target: t.store(t.load(view.item, source), target))
    return array_of(t, result)


def write(t: Translator, selection: Selection, value: Value) -> None:
    view, fresh = selection.view, type(value) is not Value
    value = numeric(t, value.force())
    if selection.picks and issubclass(IndexError, tuple(t.catching)):
        selection.each(t, None, lambda *_: None)  # NumPy checks every index before it stores anything
    if isinstance(value.type, Scalar):
        stored = fitted(t, value, view.item)
        return selection.each(t, None, lambda target, _: t.store(stored, target))
    if not fresh:
        value = t.library("apart", value, array_of(t, view))
    source = view_of(t, value)
    sizes = ["1"] * len(source.shape) + view.shape
    for own, size in zip(source.shape[::-1], sizes[::-1], strict=False):
        both = broadcast(t, [[own], [size]])[0]
        t.require(t.emit(f"icmp eq i32 {both}, {size}"), "an array does not fit where it is stored")

    def copy(target: str, address: str) -> None:
        t.store(fitted(t, t.load(source.item, address), view.item), target)

    selection.each(t, stretched(t, source, view.shape), copy)
