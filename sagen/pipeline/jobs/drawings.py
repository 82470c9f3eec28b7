"""The jobs that draw a recorded run: pictures, films and bundles. Each writes only into `out`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sagen.common.built import Limits, Still, Verdict
from sagen.common.theme import MODES, Mode
from sagen.figure import load_figure
from sagen.pipeline.jobs.job import Job, Order
from sagen.pipeline.jobs.runs import RUN, write_values
from sagen.render.card import write_card
from sagen.render.controls import settings
from sagen.render.controls.budget import Budget
from sagen.render.controls.verdict import judge
from sagen.render.film import Film
from sagen.render.recorded import RecordedFigure
from sagen.render.stills import write_poster
from sagen.render.web.figure import web_figure
from sagen.simulation.recording import Recording
from sagen.usercode import authors_code

_LARGEST_GIF = 8_000_000


def make(file: Path, order: Order) -> Any:
    job, out = order.job, order.out
    with authors_code(file):
        recorded = _recorded(file, order)
        if job.task == "still":
            return still(recorded, job, out)
        if job.task in ("controls", "limits", "variant"):
            return _for_controls(recorded, order)
        if job.task == "slide":
            return slide(recorded, job, out)
        if job.task == "card":
            return write_card(recorded, not job.poster_only, out)
        assert job.mode
        return film(recorded, job.mode, out)


def _recorded(file: Path, order: Order) -> RecordedFigure:
    job = order.job
    assert job.theme
    theme = replace(job.theme, sans_files=tuple(str(order.root / name) for name in job.theme.sans_files))
    recording = Recording(order.needs[0] / RUN)
    recorded = RecordedFigure(load_figure(file, recording.params["seed"]), recording, theme, job.layout)
    recorded.quoted, recorded.verdict = job.quoted, job.verdict
    recorded.limits = job.limits[0] if job.limits else {}
    if job.frame is not None:
        recorded.poster = min(job.frame, recording.frames - 1)
    return recorded


def _for_controls(recorded: RecordedFigure, order: Order) -> Verdict | list[Limits] | None:
    """These jobs read the author's run, and after it runs at other settings."""
    job, batches = order.job, order.needs[1:]
    others = [Recording(file) for batch in batches for file in sorted(batch.glob("*.bin"))]
    if job.task == "controls":
        return judge(recorded, others if batches else None)
    if job.task == "limits":
        return settings.shared_limits(recorded, others)
    assert job.verdict and job.verdict.grid
    variants = zip(others, job.limits, strict=True)
    settings.write_variants(recorded, variants, MODES, order.out, Budget(job.verdict.grid.budget))
    return None


def still(recorded: RecordedFigure, job: Job, out: Path) -> Still:
    """Write `light.png` and `dark.png`, and what a browser draws."""
    shown = _for_browsers(recorded, job, out, out / "light.png")
    if job.frame is not None:  # a story's step quotes the values at its frame
        last, at = recorded.recording.values(), partial(recorded.recording.at, frame=recorded.poster)
        is_final = recorded.poster == recorded.recording.frames - 1
        moving = [] if is_final else [name for name in last if recorded.recording.is_tracked(name)]
        write_values(last | {name: at(name) for name in moving}, out)
    write_poster(recorded, "dark", None, out / "dark.png")
    return shown


def _for_browsers(recorded: RecordedFigure, job: Job, out: Path, poster: Path | None = None) -> Still:
    """Write a chart's `inline.svg`, and `live.js` if there is a player."""
    web = web_figure(recorded, poster, plays=not job.poster_only)
    for name, text in (("inline.svg", web.svg), ("live.js", web.script)):
        if text:
            (out / name).write_bytes(text.encode())
    return web.still


def film(recorded: RecordedFigure, mode: Mode, out: Path) -> None:
    """Write `MODE.mp4` and `MODE.gif`."""
    Film.whole(recorded, mode).write(out / f"{mode}.mp4", out / f"{mode}.gif", _LARGEST_GIF)


def slide(recorded: RecordedFigure, job: Job, out: Path) -> None:
    """Write a figure in a slide's layout: for browsers, and as `MODE.png` with `MODE.mp4` or `MODE.gif`."""
    assert job.layout
    poster = out / f"{job.mode}.png"
    if job.web:
        _for_browsers(recorded, job, out, poster if job.mode == "light" and not job.film else None)
    if not job.mode or poster.exists():
        return
    if not job.film:
        write_poster(recorded, job.mode, job.layout.pixels, poster)
        return
    film = Film.whole(recorded, job.mode)
    film.size, film.poster = job.layout.pixels, poster
    if job.film == "gif":
        film.write(animation=poster.with_suffix(".gif"), most_bytes=_LARGEST_GIF)
    else:
        film.write(video=poster.with_suffix(".mp4"))
