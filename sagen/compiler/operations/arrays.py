"""Arrays as shapes and strides, and the loops that sweep over several at once, broadcasting them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from sagen.compiler.core.builder import Value
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import INT, INT32, Array, Scalar
from sagen.compiler.operations.conversions import cast
from sagen.compiler.operations.values import pack, present

Element = Callable[[Value], Value]


@dataclass(frozen=True)
class View:
    """An array taken apart. Its sizes, and its strides in bytes, are i32."""

    item: Scalar
    owner: str
    data: str
    shape: list[str]
    strides: list[str]
    dense: bool


def times(t: Translator, a: str, b: str) -> str:
    return str(int(a) * int(b)) if a.isdigit() and b.isdigit() else t.emit(f"mul nsw i32 {a}, {b}")


def dense_view(t: Translator, item: Scalar, owner: str, data: str, shape: list[str]) -> View:
    strides = [str(item.size)]
    for size in shape[:0:-1]:
        strides.insert(0, times(t, size, strides[0]))
    return View(item, owner, data, shape, strides[: len(shape)], True)


def view_of(t: Translator, array: Value) -> View:
    kind = array.type
    owner, data, *sizes = (t.part(array, place) for place in range(2 + kind.ndim * (2 - kind.dense)))
    if kind.dense:
        return dense_view(t, kind.item, owner, data, sizes)
    return View(kind.item, owner, data, sizes[: kind.ndim], sizes[kind.ndim :], False)


def array_of(t: Translator, view: View) -> Value:
    sizes = view.shape if view.dense else view.shape + view.strides
    parts = [f"ptr {view.owner}", f"ptr {view.data}", *(f"i32 {size}" for size in sizes)]
    return t.aggregate(Array(view.item, len(view.shape), view.dense), parts)


def as_integers(t: Translator, sizes: Sequence[str]) -> Value:
    return pack(t, [cast(t, Value(INT32, size), INT) for size in sizes])


def new_array(t: Translator, item: Scalar, shape: list[str]) -> View:
    t.allocates = True
    address = t.library("array_block", item.size, as_integers(t, shape))
    data = t.emit(f"inttoptr {address} to ptr")
    t.keep(array_of(t, view := dense_view(t, item, data, data, shape)))
    return view


def broadcast(t: Translator, shapes: Sequence[list[str]]) -> list[str]:
    def both(a: str, b: str) -> str:
        return (
            a if a == b or b == "1" else b if a == "1" else t.emit(f"call i32 @broadcast(i32 {a}, i32 {b})")
        )

    ndim = max(map(len, shapes))
    padded = [["1"] * (ndim - len(shape)) + shape for shape in shapes]
    return [reduce(both, sizes) for sizes in zip(*padded, strict=True)]


def stretched(t: Translator, view: View, shape: list[str]) -> View:
    """A view that repeats along its axes of one, to fill a shape that it is known to broadcast to."""
    strides = ["0"] * (len(shape) - len(view.shape))
    for own, stride, size in zip(view.shape[::-1], view.strides[::-1], shape[::-1], strict=False):
        if own != size:
            stride = t.emit(f"select i1 {t.emit(f'icmp eq i32 {own}, 1')}, i32 0, i32 {stride}")
        strides.insert(max(0, len(shape) - len(view.shape)), stride)
    return replace(view, shape=shape, strides=strides, dense=False)


def sweep(t: Translator, shape: list[str], views: list[View], body: Callable[[list[str]], None]) -> None:
    """Run `body` at each place of a shape, in C order, with the address of each view's element there."""
    if len(shape) > 1 and all(view.dense and view.shape == shape for view in views):
        shape = [reduce(lambda a, b: times(t, a, b), shape)]
        views = [replace(view, shape=shape, strides=view.strides[-1:]) for view in views]
    strides = [stretched(t, view, shape).strides for view in views]

    def level(axis: int, addresses: list[str]) -> None:
        if axis == len(shape):
            return body(addresses)
        with t.counting(shape[axis]) as index:
            steps = [times(t, index, own[axis]) for own in strides]
            level(axis + 1, list(map(t.offset, addresses, steps)))

    level(0, [view.data for view in views])


@dataclass(frozen=True)
class Lazy(Value):
    """An array expression whose loop has not been written yet, so that it needs no temporary arrays."""

    t: Translator = field(kw_only=True)
    operands: list[Value] = field(kw_only=True)
    compute: Callable[..., Value] = field(kw_only=True)  # one element, from one of each operand

    def leaves(self) -> list[Value]:
        arrays = [item for item in self.operands if isinstance(item.type, Array)]
        return [leaf for item in arrays for leaf in (item.leaves() if isinstance(item, Lazy) else [item])]

    def element(self, loaded: dict[str, Value]) -> Value:
        return self.compute(
            *(x.element(loaded) if isinstance(x, Lazy) else loaded.get(x.ref, x) for x in self.operands)
        )

    def force(self) -> Value:
        t, leaves = self.t, self.leaves()
        views = [view_of(t, leaf) for leaf in leaves]
        result = new_array(t, self.type.item, broadcast(t, [view.shape for view in views]))

        def body(addresses: list[str]) -> None:
            loaded = {x.ref: t.load(x.type.item, at) for x, at in zip(leaves, addresses[1:], strict=True)}
            t.store(cast(t, self.element(loaded), result.item), addresses[0])

        sweep(t, result.shape, [result, *views], body)
        return array_of(t, result)


def elementwise(t: Translator, compute: Callable[..., Value], operands: list[Value], item: Scalar) -> Value:
    ndim = max(getattr(operand.type, "ndim", 0) for operand in operands)
    if not ndim:
        return compute(*operands)
    # A smaller operand would be worked out again for each row that it is broadcast to.
    operands = [x.force() if getattr(x.type, "ndim", 0) < ndim else x for x in operands]
    return Lazy(Array(item, ndim), "", t=t, operands=operands, compute=compute)


def numeric(t: Translator, value: Value) -> Value:
    """A number or an array of at least one axis, from whatever NumPy would take for one."""
    value = present(t, value)
    if not isinstance(value.type, Scalar | Array):
        value = t.call(np.asarray, value)
    return unboxed(t, value)


def unboxed(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Array) and not value.type.ndim:
        return t.load(value.type.item, t.part(value, 1))
    return value


def item_of(value: Value) -> Scalar:
    kind: Scalar = getattr(value.type, "item", value.type)
    return kind
