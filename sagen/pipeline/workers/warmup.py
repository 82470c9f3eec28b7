"""Work that a worker does once, so that the jobs that it forks need not each do it again."""

from __future__ import annotations

import gc
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sagen


@cache
def import_engine() -> None:
    """Always all of it, so that no job can tell from what is imported which jobs went before."""
    for name in sagen.__all__:
        getattr(sagen, name)
    for name in ("numba", "matplotlib.pyplot", "sagen.pipeline.jobs.drawings"):
        import_module(name)
    _keep()


@cache
def warm_compiler() -> None:
    """Numba fills its registries on its first compilation, and most kernels draw and clamp numbers."""

    @sagen.kernel
    def sample(rng: Any) -> float:
        x, y, i, j = sagen.uniform(rng), sagen.normal(rng), sagen.below(rng, 2), sagen.below(rng, 3)
        return min(x, y) + max(x, y) + min(i, j) + max(i, j)

    sample(sagen.stream(0))
    _keep()


def warm_kernels() -> None:
    """Painting and encoding take a dozen kernels, which each job would load from disk again."""
    from sagen.simulation.stateful.kernels import load_compiled_kernels

    if load_compiled_kernels():
        _keep()


@cache
def warm_drawing() -> None:
    """matplotlib loads its backends, finds its fonts and builds its parser of maths on their first use."""

    def draw(scene: Any, run: Any) -> None:
        ax = scene.axes()
        ax.plot([0, 1], label="$x^2$")
        ax.set(title="Title", xlabel="Label")
        ax.legend()

    from sagen.common.theme import Theme
    from sagen.render.recorded import RecordedFigure
    from sagen.render.stills import write_poster
    from sagen.render.web.figure import web_figure

    with TemporaryDirectory() as folder:
        figure = sagen.Figure(lambda: {}, draw)
        recorded = RecordedFigure(figure, figure.record(figure.resolve({}), Path(folder, "run")), Theme())
        web_figure(recorded)
        write_poster(recorded, "light", (64, 64), Path(folder, "poster.png"))
    _keep()


def _keep() -> None:
    """What is here now stays, so a job need not search it for garbage, nor copy its memory by doing so."""
    gc.collect()
    gc.freeze()
