"""A figure on its post's card: the top of its phone layout, whose text stays legible, as a short film."""

from __future__ import annotations

from itertools import accumulate
from pathlib import Path

from sagen.common.built import SlideLayout
from sagen.common.theme import MODES
from sagen.render.changes import Changes
from sagen.render.film import timeline
from sagen.render.mp4 import mp4
from sagen.render.recorded import RecordedFigure, row_heights
from sagen.render.stills import write_png

WIDTH, _TALLEST = 400, 290  # CSS pixels; the card is 260 high
_SMALLEST = 1.2  # how far a drawing is reduced at most
PIXELS = 720, 468
_FPS, _SECONDS, _FASTEST, _HOLD = 12, 7, 4, 1.5
_X264 = "crf=31:threads=1"  # several cards share a page, so small files matter more than fine detail


def write_card(picture: RecordedFigure, film: bool, folder: Path) -> None:
    """Write `MODE.png` for each mode and, if asked, `MODE.mp4`."""
    with picture.laid_out(narrow=True) as scene:
        ends = list(accumulate(row_heights(scene.scene)))
    # The rows that fit the card are stretched to fill it. A first row that is taller is set smaller instead.
    kept = max((end for end in ends if end <= _TALLEST), default=ends[0])
    width = WIDTH * min(_SMALLEST, max(1, kept / _TALLEST))
    picture.layout = SlideLayout(True, width, (PIXELS[0], round(PIXELS[1] * ends[-1] / kept)))
    frames = _frames(picture.recording.frames, picture.figure.fps) if film else []
    for mode in MODES:
        with picture.frames(mode, picture.layout.pixels, [picture.poster, *frames]) as paint:
            write_png(paint(picture.poster)[: PIXELS[1]], folder / f"{mode}.png")
            if frames:
                changes = Changes(PIXELS)
                with mp4(folder / f"{mode}.mp4", PIXELS, _FPS, _X264, round(_HOLD * _FPS)) as movie:
                    for frame in frames:
                        movie.add(changes.to(paint(frame)[: PIXELS[1]]))


def _frames(recorded: int, fps: float) -> list[int]:
    """A long run is sped up as far as it can still be followed. Beyond that its end is left out."""
    shown = min(recorded, round(_FASTEST * _SECONDS * fps))
    return timeline(shown, max(2, round(_FPS * min(_SECONDS, shown / fps))), _FPS, hold=0)
