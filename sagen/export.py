"""One figure to one file, in the format that the file's ending names."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sagen.common.atomic import atomic_write
from sagen.common.built import Size
from sagen.common.theme import MODES, Mode, Theme
from sagen.errors import SagenError, nearest
from sagen.figure import Figure, check_timing
from sagen.render import stills
from sagen.render.film import Film, Progress, timeline
from sagen.render.recorded import RecordedFigure
from sagen.simulation.parameters import Params
from sagen.simulation.recording import MAX_FRAMES
from sagen.usercode import authors_code

FORMATS = ("mp4", "gif", "png", "svg", "pdf", "html")
SMALLEST_SIDE, LARGEST_SIDE = 64, 8192
_NUMBERED = re.compile(r"%0?\d?d")


def render(
    figure: Figure,
    path: Path | str,
    *,
    params: Mapping[str, Any] | None = None,
    mode: Mode | None = None,
    theme: Theme | None = None,
    size: Size | None = None,
    fps: float | None = None,
    frames: int | None = None,
    hold: float | None = None,
    most_bytes: float | None = None,
    progress: Progress = lambda fraction: None,
    inputs: Callable[[], Iterable[Path]] = tuple,
) -> None:
    """Simulate and write. `frames` are spread over the run.

    No file is replaced until all is done, and none that `inputs` gives, which are those read so far.
    """
    path = Path(path)
    kind = check_request(path, size, frames, most_bytes)
    fps = figure.fps if fps is None else fps
    if hold is None:
        hold = 0 if frames else figure.hold  # a count that was asked for is exact
    check_timing(fps, hold)
    if figure.kind == "chart" and kind in ("mp4", "gif"):
        raise SagenError(
            "This figure is a chart, so it has no film.",
            "Write a .png, .svg, .pdf or .html file.",
            figure.file,
        )
    if kind == "html" and (size or frames):
        _note("A page fits its window and has the whole run, so it takes no size or number of frames.")
    settings = figure.resolve(params or {})
    figure = copy(figure.seeded(settings["seed"]))
    figure.fps, figure.hold = fps, hold
    with TemporaryDirectory() as scratch:
        recording = figure.record(settings, Path(scratch) / "run", "program" if kind == "html" else "frames")
        order = timeline(recording.frames, frames, fps, hold if kind in ("mp4", "gif") else 0)
        film = Film(
            RecordedFigure(figure, recording, theme or Theme()), mode or "light", order, fps, size, progress
        )
        with atomic_write(path, inputs) as temporary:
            _Export(film, settings, temporary, mode, Path(scratch), most_bytes or math.inf).write(kind)
    if (older := _with_number(path, len(order))) != path and older.exists():
        _note(f"{older.name} and any after it are from an earlier, longer film.")


def _with_number(path: Path, number: int) -> Path:
    return path.with_name(_NUMBERED.sub(lambda pattern: pattern[0] % number, path.name))


def _note(message: str) -> None:
    print(message, file=sys.stderr)


def check_request(path: Path, size: Size | None, frames: int | None, most_bytes: float | None) -> str:
    """Refuse what cannot be written before any work is done, and return the format."""
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise SagenError(f"sagen cannot write '{path.name}'.", nearest(kind, FORMATS))
    if path.is_dir():
        raise SagenError("This is a folder.", "Name a file to write.", path)
    if size and not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in size):
        raise SagenError(
            f"{size[0]}x{size[1]} is out of range.", f"Each side is {SMALLEST_SIDE} to {LARGEST_SIDE} pixels."
        )
    if size and kind == "mp4" and (size[0] % 2 or size[1] % 2):
        even = "x".join(str(side + side % 2) for side in size)
        raise SagenError("An MP4 that plays everywhere has an even width and height.", f"Use {even}.")
    if frames is not None and not 1 <= frames <= MAX_FRAMES:
        raise SagenError(f"A film cannot have {frames:,} frames.", f"Use 1 to {MAX_FRAMES:,}.")
    if most_bytes and kind != "gif":
        raise SagenError("A size limit applies only to a GIF.", "Leave it out, or write a .gif file.")
    return kind


@dataclass
class _Export:
    film: Film
    settings: Params
    path: Path
    mode: Mode | None
    scratch: Path
    most_bytes: float

    def write(self, kind: str) -> None:
        film = self.film
        if kind == "mp4":
            film.write(video=self.path)
        elif kind == "gif":
            self._gif()
        elif kind == "html":
            self._page()
        elif _NUMBERED.search(self.path.name):
            self._numbered(kind)
        elif kind != "png":
            stills.write_vector(film.recorded, film.mode, film.size, film.recorded.poster, self.path)
        else:
            stills.write_poster(film.recorded, film.mode, film.size, self.path)
        if kind in ("mp4", "gif") and not film.recorded.moves:
            _note("Nothing moves in this film: draw what changes with marks, such as scene.trace.")

    def _gif(self) -> None:
        self.film.write(animation=self.path, most_bytes=self.most_bytes)
        if (size := self.path.stat().st_size) > self.most_bytes:
            raise SagenError(
                f"At its smallest the GIF takes {size:,} bytes.", "Allow more, or ask for a smaller size."
            )

    def _numbered(self, kind: str) -> None:
        film = self.film
        if kind == "png":
            with film.recorded.frames(film.mode, film.size, film.frames) as paint:
                for frame, path in self._each_frame():
                    stills.write_png(paint(frame), path)
        else:
            for frame, path in self._each_frame():
                stills.write_vector(film.recorded, film.mode, film.size, frame, path)

    def _each_frame(self) -> Iterator[tuple[int, Path]]:
        for number, frame in enumerate(self.film.frames):
            yield frame, _with_number(self.path, number)
            self.film.progress(number / len(self.film.frames))

    def _page(self) -> None:
        from sagen.render.web.figure import web_figure
        from sagen.render.web.page import live_page

        picture, figure = self.film.recorded, self.film.recorded.figure
        with authors_code(figure.file):
            variants = self._settle_controls()
            web = web_figure(picture)
        base: dict[str, Path] = {}
        for mode in self._page_modes():
            stills.write_poster(
                picture, mode, None, base.setdefault(f"{mode}.png", self.scratch / f"{mode}.png")
            )
        if web.still.seconds and not web.script and not variants:
            base |= self._videos(picture)
        title = figure.file.stem if figure.file else self.path.stem
        self.path.write_text(
            live_page(web, title, picture.theme, self.mode, base, variants), encoding="utf-8"
        )

    def _settle_controls(self) -> list[str | dict[str, Path]]:
        """Give the figure its verdict, and return each recorded setting's script or videos."""
        from sagen.render.controls import settings
        from sagen.render.controls.budget import Budget
        from sagen.render.controls.verdict import judge

        picture, figure = self.film.recorded, self.film.recorded.figure
        verdict = judge(picture)
        if verdict.probes:
            probed = settings.record_probes(figure, self.settings, verdict.probes, self.scratch)
            verdict = judge(picture, probed)
        picture.verdict = verdict
        if not (grid := verdict.grid):
            return []
        runs = settings.record_settings(
            figure, self.settings, grid.settings, self.scratch, Budget(grid.budget)
        )
        picture.limits, *limits = settings.shared_limits(picture, runs)
        pairs = [*zip(runs, limits, strict=True)]
        variants = settings.write_on_all_cores(picture, pairs, self._page_modes(), self.scratch, grid.budget)
        return [files["live.js"].read_text("utf-8") if "live.js" in files else files for files in variants]

    def _page_modes(self) -> tuple[Mode, ...]:
        """A page follows its reader's theme, unless one was asked for."""
        return (self.mode,) if self.mode else MODES

    def _videos(self, picture: RecordedFigure) -> dict[str, Path]:
        videos = {mode: self.scratch / f"{mode}.mp4" for mode in self._page_modes()}
        for mode, video in videos.items():
            Film.whole(picture, mode).write(video=video)
        return {f"{mode}.mp4": video for mode, video in videos.items()}
