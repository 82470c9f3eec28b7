"""Most of a frame is as it was. Finding that out is far cheaper than encoding it again, and is done once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sagen.common.built import Size
from sagen.render.painting.glyphs import Pixels
from sagen.simulation.stateful.kernels import kernel

Words = NDArray[np.uint32]  # RGBA, a pixel to an element
Blocks = NDArray[np.bool_]  # an element for each `BLOCK` pixels of a row
BLOCK = 64


class Frame(NamedTuple):
    pixels: Words
    changed: Blocks  # since the frame before

    def repeated(self) -> Frame:
        return Frame(self.pixels, np.zeros_like(self.changed))


def no_blocks(size: Size) -> Blocks:
    return np.zeros((size[1], -(-size[0] // BLOCK)), bool)


class Changes:
    """Compares each picture with the one before. A frame is good until the next is asked for."""

    def __init__(self, size: Size) -> None:
        self._frame = Frame(np.zeros(size[::-1], np.uint32), no_blocks(size))

    def to(self, pixels: Pixels) -> Frame:
        _copy_changes(pixels.view(np.uint32).reshape(self._frame.pixels.shape), *self._frame)
        return self._frame


@kernel(checked=False, cache=True)
def _copy_changes(pixels: Words, last: Words, changed: Blocks) -> None:
    height, width = pixels.shape
    for y in range(height):
        row, was = pixels[y], last[y]
        is_new = _differ(row, was, 0, width)
        for block in range(changed.shape[1]):
            first, end = block * BLOCK, min((block + 1) * BLOCK, width)
            changed[y, block] = is_new and _differ(row, was, first, end)
            for x in range(np.uint64(first), np.uint64(end if changed[y, block] else first)):
                was[x] = row[x]


@kernel(checked=False, inline=True)
def _differ(a: Words, b: Words, first: int, last: int) -> bool:
    bits = np.uint32(0)
    for i in range(np.uint64(first), np.uint64(last)):  # unsigned, so that Numba vectorises the loop
        bits = np.uint32(bits | (a[i] ^ b[i]))
    return bool(bits)
