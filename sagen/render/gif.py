"""GIFs with one palette, so that nothing flickers, and only each frame's changed pixels."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from sagen.common.built import Size
from sagen.render.changes import BLOCK, Blocks, Frame, Words, no_blocks
from sagen.render.lzw import Compressor
from sagen.render.painting.glyphs import Pixels
from sagen.simulation.stateful.kernels import kernel

_UNCHANGED = 0  # the transparent index
_SHORTEST = 2  # hundredths of a second; browsers play a shorter delay as a tenth
_CONTROL = b"!\xf9\x04\x05"  # before a delay: the frame stays in place, and has a transparent index


def choose_palette(samples: Iterable[Pixels], exact: Sequence[str], size: int) -> Pixels:
    """The `exact` colours, then those that best cover the samples."""
    found = [np.unique(sample.view(np.uint32)[::2], return_counts=True) for sample in samples]
    colors, counts = (np.concatenate(part) for part in zip(*found, strict=True))
    # Weighed by area, the background would leave no colours for the edges of text.
    weighed = colors.repeat(np.ceil(np.sqrt(counts)).astype(int))
    image = Image.fromarray(weighed.view(np.uint8).reshape(1, -1, 4)).convert("RGB")
    chosen = image.quantize(size - 1 - len(exact), Image.Quantize.MAXCOVERAGE, kmeans=0).getpalette() or []
    fixed = b"".join(bytes.fromhex(color[1:]) for color in exact)
    return np.frombuffer(bytearray(3) + fixed + bytes(chosen), np.uint8).reshape(-1, 3)[:size]


class Gif:
    def __init__(self, file: BinaryIO, size: Size, fps: float, palette: Pixels) -> None:
        self._file, self._fps, self._palette = file, fps, palette
        self._shown, self._changes = np.zeros((2, *size[::-1]), np.uint8)
        self._stale = no_blocks(size)  # those that have changed since the last frame that was taken
        self._nearest = np.zeros(2**24, np.uint8)  # filled as colours are met
        self._frames = self._written = 0
        self._compress, self._waiting = Compressor(), b""  # a frame whose delay is not yet known
        screen = Image.new("P", size)
        screen.putpalette(palette.tobytes())
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])

    def add(self, frame: Frame) -> None:
        """A frame that is unchanged, or comes too soon, lengthens the one before."""
        self._stale |= frame.changed
        if not self._waiting or self._due() >= _SHORTEST:
            left, top, right, bottom = _index_changes(
                frame.pixels, self._stale, self._shown, self._changes, self._nearest, self._palette
            )
            self._stale[:] = False
            if left < right:
                self.flush()
                place = struct.pack("<c4Hx", b",", left, top, right - left, bottom - top)
                self._waiting = place + self._compress(self._changes[top:bottom, left:right])
                self._changes[top:bottom, left:right] = _UNCHANGED
        self._frames += 1

    def _due(self) -> int:
        # Delays are whole hundredths, so each is rounded against the clock rather than on its own.
        return round(100 * self._frames / self._fps) - self._written

    def flush(self) -> None:
        if self._waiting:
            delay = min(max(self._due(), _SHORTEST), 0xFFFF)
            self._file.write(_CONTROL + struct.pack("<HBx", delay, _UNCHANGED) + self._waiting)
            self._written += delay


@contextmanager
def gif(path: Path, size: Size, fps: float, palette: Pixels) -> Iterator[Gif]:
    with path.open("wb") as file:
        yield (writer := Gif(file, size, fps, palette))
        writer.flush()
        file.write(b";")


@kernel(checked=False, cache=True)
def _index_changes(
    pixels: Words,
    stale: Blocks,
    shown: Pixels,
    changes: Pixels,
    nearest: Pixels,
    palette: Pixels,
) -> tuple[int, int, int, int]:
    """Put in `changes` the palette index of each pixel that now looks different, and return their bounds."""
    height, width = pixels.shape
    left, top, right, bottom = width, height, 0, 0
    for y in range(height):
        row, was, changed = pixels[y], shown[y], changes[y]
        for block in range(stale.shape[1]):
            first = block * BLOCK
            for x in range(first, min(first + BLOCK, width) if stale[y, block] else first):
                color = row[x] & 0xFFFFFF
                if not nearest[color]:
                    nearest[color] = _closest(color, palette)
                if nearest[color] != was[x]:
                    changed[x] = was[x] = nearest[color]
                    left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), y + 1
    return left, top, right, bottom


@kernel(checked=False)
def _closest(color: int, palette: Pixels) -> int:
    best, least = 1, 1 << 30
    for index in range(1, len(palette)):
        distance = 0
        for channel in range(3):
            distance += int(((color >> (8 * channel)) & 255) - np.int64(palette[index, channel])) ** 2
        if distance < least:
            best, least = index, distance
    return best
