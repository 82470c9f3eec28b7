"""Streaming a figure's frames to the encoders: painted once, however many files are wanted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

from sagen.backdrop.style import distinct, roles_by_color
from sagen.common.built import Size
from sagen.common.theme import Mode
from sagen.render.changes import Changes, Frame
from sagen.render.gif import choose_palette, gif
from sagen.render.mp4 import X264, X264_BUSY, X264_THOROUGH, mp4
from sagen.render.recorded import Paint, RecordedFigure
from sagen.render.stills import write_png

Progress = Callable[[float], None]
_COLORS, _FEWER_COLORS = 128, 32
_SAMPLES = 8
_BUSY = 0.1  # the share of its pixels that change from one frame to the next
_SMOOTH = 30  # frames a second, at the least, of a film whose items glide
_SLOWEST_GIF = 8  # frames a second, below which a smaller picture is the better way to save bytes
_SMALLEST_GIF = 240


def timeline(recorded: int, frames: int | None, fps: float, hold: float) -> list[int]:
    """The recorded frame that each frame of the film shows."""
    spread = np.linspace(recorded - 1, 0, frames or recorded)[::-1]
    return [*map(round, spread), *[recorded - 1] * round(hold * fps)]


def held_frames(positions: Sequence[float]) -> int:
    """How many frames at the end of a timeline repeat the one before."""
    return len(list(takewhile(lambda position: position == positions[-1], reversed(positions)))) - 1


def tweened(frames: list[int], fps: float) -> tuple[list[float], float]:
    """A timeline with positions between its frames, and its rate. It lasts as long as before."""
    steps = math.ceil(_SMOOTH / fps)
    pairs = zip(frames, [*frames[1:], frames[-1]], strict=True)
    return [now + (then - now) * step / steps for now, then in pairs for step in range(steps)], fps * steps


@dataclass
class Film:
    recorded: RecordedFigure
    mode: Mode
    frames: list[int]
    fps: float
    size: Size | None = None
    progress: Progress = lambda fraction: None
    poster: Path | None = None  # where to write the poster too, which spares it a layout of its own

    @classmethod
    def whole(cls, recorded: RecordedFigure, mode: Mode) -> Film:
        """Every recorded frame, as the figure times them."""
        figure = recorded.figure
        return cls(
            recorded, mode, timeline(recorded.recording.frames, None, figure.fps, figure.hold), figure.fps
        )

    def write(
        self, video: Path | None = None, animation: Path | None = None, most_bytes: float = np.inf
    ) -> None:
        """Write an MP4, a GIF or both. The GIF is thinned, as far as it can be, to fit in `most_bytes`."""
        wanted = [*self.frames, self.recorded.poster] if self.poster else self.frames
        with self.recorded.frames(self.mode, self.size, wanted) as paint:
            if self.poster:
                write_png(paint(self.recorded.poster), self.poster)
            positions, fps = self._timing()
            size = self._encode(paint, video, animation)
            stride, colors = 1, _COLORS
            # A size that was asked for is kept, so there the frame rate gives way without limit.
            longest = len(positions) if self.size else max(1, int(fps / _SLOWEST_GIF))
            while animation and (excess := animation.stat().st_size / most_bytes) > 1:
                if stride >= longest and colors == _FEWER_COLORS:
                    break
                if colors == _COLORS:
                    colors, excess = _FEWER_COLORS, 0.8 * excess  # which saves about a fifth
                stride = min(longest, int(np.ceil(stride * excess)))
                self._encode(paint, None, animation, stride, colors)
        if animation and not self.size:
            self._shrink(animation, most_bytes, size, stride)

    def _timing(self) -> tuple[Sequence[float], float]:
        return tweened(self.frames, self.fps) if self.recorded.figure.tween else (self.frames, self.fps)

    def _shrink(self, animation: Path, most_bytes: float, size: Size, stride: int) -> None:
        while (excess := animation.stat().st_size / most_bytes) > 1 and size[0] > _SMALLEST_GIF:
            factor = max(0.92 / excess**0.6, _SMALLEST_GIF / size[0])
            size = round(size[0] * factor), round(size[1] * factor)
            with self.recorded.frames(self.mode, size, self.frames) as paint:
                self._encode(paint, None, animation, stride, _FEWER_COLORS)

    def _encode(
        self, paint: Paint, video: Path | None, animation: Path | None, stride: int = 1, colors: int = _COLORS
    ) -> Size:
        height, width, _ = paint(self.frames[0]).shape
        size, (positions, fps) = (width, height), self._timing()
        held = held_frames(positions)
        with ExitStack() as files:
            movie = video and files.enter_context(
                mp4(video, size, fps, self._settings(paint, positions), held)
            )
            loop = animation and files.enter_context(gif(animation, size, fps, self._palette(paint, colors)))
            for place, frame in enumerate(_thinned(paint, size, positions, stride)):
                if movie and place < len(positions) - held:
                    movie.add(frame)
                if loop:
                    loop.add(frame)
                self.progress(place / len(positions))
        return size

    def _settings(self, paint: Paint, positions: Sequence[float]) -> str:
        """The encoder's, by how much moves in the middle of the film."""
        if self.recorded.figure.script:
            return X264_THOROUGH
        middle = len(positions) // 2
        before = paint(positions[middle - 1]).view(np.uint32).copy()
        return X264_BUSY if (paint(positions[middle]).view(np.uint32) != before).mean() > _BUSY else X264

    def _palette(self, paint: Paint, colors: int) -> np.ndarray:
        places = np.unique(np.linspace(0, len(self.frames) - 1, _SAMPLES).astype(int))
        roles = list(roles_by_color(distinct(self.recorded.theme.palette(self.mode))))
        return choose_palette((paint(self.frames[place]) for place in places), roles, colors)


def _thinned(paint: Paint, size: Size, positions: Sequence[float], stride: int) -> Iterator[Frame]:
    """A frame for each position. One in `stride` is painted, counting from the end, which must show."""
    changes = Changes(size)
    yield (frame := changes.to(paint(painted := positions[0])))
    for left, position in zip(reversed(range(len(positions) - 1)), positions[1:], strict=True):
        is_new = position != painted and left % stride == 0
        yield changes.to(paint(painted := position)) if is_new else frame.repeated()
