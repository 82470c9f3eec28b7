"""Going through things: the protocol that loops use, generators, and `zip` and its kin.

A loop holds a cursor: `first(items)`, then at each turn `advance(items, cursor)` says whether there is
another item and where, and `current(items, cursor)` is that item. Anything with a length and indices has this
by default.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

from sagen.compiler.core.registry import Fixed, implements, stands_for
from sagen.compiler.intrinsics.addresses import resume
from sagen.compiler.intrinsics.values import beforehand, has_fixed_length


@implements("iterable")
def iterable(items: Any) -> Any:
    return items.__iter__() if hasattr(items, "__iter__") else items


@implements("first")
def first(items: Any) -> Any:
    return items._first() if hasattr(items, "_first") else -1


@implements("advance")
def advance(items: Any, cursor: Any) -> Any:
    return items._advance(cursor) if hasattr(items, "_advance") else (cursor + 1 < len(items), cursor + 1)


@implements("current")
def current(items: Any, cursor: Any) -> Any:
    return items._current(cursor) if hasattr(items, "_current") else items[cursor]


@implements("Generator")
class Generator:
    stands_for = Iterator
    done: bool
    item: Any

    def _advance(self, cursor: int) -> tuple[bool, int]:
        if not self.done:
            resume(self)
        return not self.done, 0

    def _current(self, cursor: int) -> Any:
        return self.item


@implements(iter)
def _iter(items: Any) -> Any:
    return items if isinstance(items, Generator) else _each(items)


def _each(items: Any) -> Iterator[Any]:
    yield from items


@implements(next)
def _next(generator: Any, *default: Any) -> Any:
    for item in generator:
        return item
    if len(default):
        return default[0]
    raise StopIteration("`next` finds no item")


@implements("Range")
@stands_for(range)
class Range(NamedTuple):
    start: int
    stop: int
    step: int

    def __len__(self) -> int:
        assert self.step, "a range's step is zero"
        return max(0, -((self.start - self.stop) // self.step))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start, count, step = index.bounds(len(self))  # type: ignore[attr-defined]
            return Range(self._current(start), self._current(start + count * step), step * self.step)
        return self._current(position(index, len(self)))

    def _current(self, cursor: int) -> int:
        return self.start + cursor * self.step


@implements("Slice")
@stands_for(slice)
class Slice(NamedTuple):
    start: Any
    stop: Any
    step: Any

    def bounds(self, length: int) -> tuple[int, int, int]:
        """The first index, how many there are, and the step."""
        if self.step is None:
            start = _clamped(self.start, length, 0, length, 0)
            return start, max(0, _clamped(self.stop, length, 0, length, length) - start), 1
        step = operator.index(self.step)
        low, high = (-1, length - 1) if step < 0 else (0, length)
        start = _clamped(self.start, length, low, high, high if step < 0 else low)
        stop = _clamped(self.stop, length, low, high, low if step < 0 else high)
        return start, len(Range(start, stop, step)), step


@implements(slice)
def _slice(first: Any, *rest: Any) -> Slice:
    return Slice(*(first, *rest, None)[:3]) if len(rest) else Slice(None, first, None)


def _clamped(index: Any, length: int, low: int, high: int, default: int) -> int:
    if index is None:
        return default
    place = operator.index(index)
    return max(low, place + length) if place < 0 else min(place, high)


@implements("position")
def position(index: int, length: int) -> int:
    """An index that may count from the end, as one that does not."""
    place = index + length if index < 0 else index
    assert 0 <= place < length, IndexError("an index is out of bounds")
    return place


@stands_for(zip)
class Zip(NamedTuple):
    parts: Any

    def _first(self) -> Any:
        return tuple(first(part) for part in self.parts)

    def _advance(self, cursors: Any) -> Any:
        """Once a part has ended, those after it keep their next items."""
        step: Any = (True,)
        steps = tuple(
            step := advance(part, cursor) if step[0] else (False, cursor)
            for part, cursor in zip(self.parts, cursors, strict=True)
        )
        return step[0], tuple(cursor for _, cursor in steps)

    def _current(self, cursors: Any) -> Any:
        return tuple(current(part, cursor) for part, cursor in zip(self.parts, cursors, strict=True))


@implements(zip)
def _zip(*parts: Any, strict: Fixed = False) -> Any:
    if len(parts) > 1 and isinstance(parts[0], Generator):
        assert parts[0] is not parts[1], "`zip` is given one iterator twice"
    if strict and beforehand(all, tuple(hasattr(part, "__len__") for part in parts)):
        for part in parts:
            assert len(part) == len(parts[0]), ValueError("`zip` is given parts of unequal lengths")
    if beforehand(all, tuple(has_fixed_length(part) for part in parts)):
        length = beforehand(min, tuple(len(part) for part in parts))
        return tuple(tuple(part[place] for part in parts) for place in range(length))
    return Zip(tuple(iterable(part) for part in parts))


@implements("transposed")
def transposed(rows: Any) -> Any:
    """`zip(*rows)`."""
    rows = list(rows)
    if has_fixed_length(rows[0]):
        return tuple(tuple([row[place] for row in rows]) for place in range(len(rows[0])))
    return [tuple([row[place] for row in rows]) for place in range(len(rows[0]))]


@stands_for(itertools.count)
class Count(NamedTuple):
    start: Any
    step: Any

    def _advance(self, cursor: int) -> tuple[bool, int]:
        return True, cursor + 1

    def _current(self, cursor: int) -> Any:
        return self.start + cursor * self.step


@implements(enumerate)
def _enumerate(items: Any, start: int = 0) -> Zip:
    return Zip((Count(start, 1), iterable(items)))


@stands_for(reversed)
class Reversed(NamedTuple):
    items: Any

    def _first(self) -> int:
        return len(self.items)

    def _advance(self, cursor: int) -> tuple[bool, int]:
        return cursor > 0, cursor - 1

    def _current(self, cursor: int) -> Any:
        return self.items[cursor]


@implements(reversed)
def _reversed(items: Any) -> Reversed:
    return Reversed(list(items) if hasattr(items, "_advance") else items)


@implements(map)
def _map(function: Any, *parts: Any) -> Any:
    if len(parts) == 1 and has_fixed_length(parts[0]):
        return tuple(function(item) for item in parts[0])
    return _mapped(function, zip(*parts, strict=False))


@implements(itertools.starmap)
def _mapped(function: Any, rows: Any) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


@implements(filter)
def _filter(keep: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if keep is None else keep(item):
            yield item
