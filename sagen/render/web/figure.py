"""What a page shows of a run: the chart or the player's bundle, and its controls."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from sagen.common.built import Size, Still, Verdict
from sagen.compiler.program import Program
from sagen.errors import SagenError, nearest
from sagen.render.film import Film
from sagen.render.recorded import RecordedFigure, film_size, row_heights
from sagen.render.stills import write_png, write_poster
from sagen.render.svg import chart_svg, inline_svg
from sagen.render.web.bundle import bundle, layout, readable
from sagen.scene.panels import WIDE
from sagen.scene.primitives import Pointer

if TYPE_CHECKING:
    from sagen.backdrop.adopted.script import Script

_LAYOUTS = ("wide", "narrow")


class WebFigure(NamedTuple):
    still: Still
    svg: str  # a chart's markup
    script: str | None  # the player's bundle


def web_figure(recorded: RecordedFigure, poster: Path | None = None, plays: bool = True) -> WebFigure:
    """Laying a scene out is most of a picture's cost, so the light `poster` can be written on the way.

    One that never `plays`, such as a story's step, gets no bundle.
    """
    if script := recorded.figure.script:
        if poster:
            write_poster(recorded, "light", None, poster)
        return WebFigure(_adopted(recorded, script), "", None)
    verdict, compiled = recorded.verdict or Verdict(), recorded.recording.program
    program = compiled if verdict.live and isinstance(compiled, Program) else None
    sizes: list[Size] = []
    rows, charts, layouts, series = [], "", {}, dict[str, str]()
    for name in _LAYOUTS:
        with recorded.laid_out(narrow=name == "narrow") as scene:
            rows.append(row_heights(scene.scene))
            sizes.append((round(scene.width), round(scene.height)))
            series |= scene.series
            if not recorded.moves:
                charts += inline_svg(scene, recorded.poster, name)
            if plays and (recorded.moves or scene.answers_pointer or program or verdict.grid):
                layouts[name] = layout(scene, name)
            if program:
                _check_pointers([mark.action for mark in scene.marks if isinstance(mark, Pointer)], program)
            if poster and name == "wide":
                pixels = recorded.layout.pixels if recorded.layout else film_size(sizes[0])
                write_png(scene.frames(pixels)(recorded.poster), poster)
    code = bundle(recorded, layouts, program) if layouts else None
    still = replace(
        _described(recorded, sizes[0], sizes[1], film_size(sizes[0])),
        rows=rows[0],
        controls=program.controls if program else verdict.grid.controls if verdict.grid else (),
        player="kernel" if program else "recording" if code else "",
        random=bool(program and program.random and verdict.new_seeds),
        readable=readable(recorded, program) if code else (),
        series=series,
    )
    return WebFigure(still, chart_svg(charts, *sizes) if charts else "", code)


def _adopted(recorded: RecordedFigure, script: Script) -> Still:
    """An adopted script is shown as its poster or its video, in one shape on every screen."""
    pixels = script.size(recorded.theme, recorded.poster, recorded.recording.params["seed"])
    shape = WIDE, round(WIDE * pixels[1] / pixels[0])
    return replace(_described(recorded, shape, shape, pixels), one_look=not script.themed)


def _described(recorded: RecordedFigure, wide: Size, narrow: Size, pixels: Size) -> Still:
    figure = recorded.figure
    seconds = len(Film.whole(recorded, "light").frames) / figure.fps if recorded.moves else 0
    poster_at, frames = recorded.poster / figure.fps, recorded.recording.frames
    return Still(wide, narrow, pixels, seconds, poster_at, figure.alt, fps=figure.fps, frames=frames)


def recording_script(recorded: RecordedFigure) -> str | None:
    """The bundle alone, for one of a figure's recorded settings."""
    layouts = {}
    for name in _LAYOUTS:
        with recorded.laid_out(narrow=name == "narrow") as scene:
            layouts[name] = layout(scene, name)
    return bundle(recorded, layouts, None)


def _check_pointers(marked: list[str], program: Program) -> None:
    declared = [control.name for control in program.controls if control.kind in ("click", "drag")]
    for name in marked:
        if name not in declared:
            raise SagenError(f"'{name}' is not a click or a drag among the actions.", nearest(name, declared))
    for name in declared:
        if name not in marked:
            raise SagenError(
                f"No axes takes the action '{name}'.", f"Call `scene.pointer(ax, {name})` in `draw`."
            )
