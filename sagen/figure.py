"""A figure: a simulation and how to draw it; loading one from its file."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from sagen.common.built import Kind
from sagen.errors import SagenError
from sagen.simulation import verification
from sagen.simulation.function import as_simulation
from sagen.simulation.kinds import Compilable, Simulation
from sagen.simulation.parameters import Params
from sagen.simulation.recording import Recording, record
from sagen.simulation.run import Run
from sagen.usercode import FigureFile, authors_code, seed_globals

if TYPE_CHECKING:
    from sagen.backdrop.adopted.script import Script
    from sagen.scene import Scene

MAX_VARIANTS = 64
MIN_FPS, MAX_FPS = 0.1, 120
MAX_HOLD = 60
# What a recording is to hold. A simulation with controls is compiled if it can be, and its "frames" are then
# those that a browser computes. The "program" comes with them, once it is checked at each control's ends.
# "plain frames" are Python's own.
Result = Literal["program", "frames", "plain frames"]


@dataclass
class Figure:
    """`simulate` is a function, a generator, a `Live` or an `Ensemble`. Without `draw`: values only."""

    simulate: Any
    draw: Callable[[Scene, Run], None] | None = None
    _: KW_ONLY
    seed: int = 0
    params: Mapping[str, Any] = field(default_factory=dict)
    # Values for the reader to switch among; each combination is recorded.
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    frames: int | None = None  # how much of a generator is recorded; if it goes on, so does the browser
    live: bool = False  # compile it or fail, where by default it would be recorded over its controls
    chart: bool = False  # draw an animation's run once, as SVG, for its telemetry
    fps: float = 30
    hold: float = 0  # seconds on the last frame before the film loops
    tween: bool = False  # glide items from each frame to the next
    poster: int = -1  # the frame that stands for an animation
    alt: str = ""
    inputs: Sequence[str] = ()  # what it reads unseen by Python, relative to the figure's folder
    public: Sequence[str] = ()  # files and folders, named in the same way, whose data readers may be sent
    file: Path | None = field(default=None, init=False)
    script: Script | None = field(default=None, init=False)  # draws it, if it is from `from_matplotlib`
    source: FigureFile | None = field(default=None, init=False, repr=False)  # its file, as sagen loaded it

    def __post_init__(self) -> None:
        _check_functions(self.simulate, self.draw)
        self.vary = _listed(self.vary)
        self.simulation: Simulation = as_simulation(self.simulate, self.frames, self.live)
        self._module: ModuleType | None = None
        self._find: Callable[[ModuleType], Figure] | None = None
        check_timing(self.fps, self.hold)
        if not 0 < math.prod(len(values) for values in self.vary.values()) <= MAX_VARIANTS:
            raise SagenError(f"`vary` must list from 1 to {MAX_VARIANTS} combinations.", "List fewer values.")
        if self.vary and self.live:
            raise SagenError(
                "A figure with `vary` is recorded, so it cannot be live.", "Leave one of them out."
            )
        for name, values in self.vary.items():
            for value in values:
                self.resolve({name: value})

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """How Jupyter and its kin show it. That takes all of sagen, so it is loaded only now."""
        return import_module("sagen.jupyter").display_data(self)  # type: ignore[no-any-return]

    @property
    def kind(self) -> Kind:
        if not (self.draw or self.script):
            return "values"
        return "animation" if self.simulation.animated and not self.chart else "chart"

    @property
    def runs_live(self) -> bool:
        """Whether the browser gets its code, if that can be compiled."""
        return self.simulation.compiles and self.kind != "values" and not (self.chart or self.vary)

    @property
    def is_adjustable(self) -> bool:
        """Whether a reader may get controls, or at least other seeds."""
        return bool(self.runs_live or self.vary or self.simulation.declared_controls())

    def resolve(self, overrides: Mapping[str, Any]) -> Params:
        return self.simulation.resolve({"seed": self.seed, **self.params, **overrides})

    def options(self, params: Params) -> dict[str, list[Any]]:
        """The values of each varied parameter, the one in use among them."""
        listed = {
            name: [self.resolve({**params, name: v})[name] for v in vs] for name, vs in self.vary.items()
        }
        return {name: vs if params[name] in vs else [params[name], *vs] for name, vs in listed.items()}

    def poster_frame(self, frames: int) -> int:
        return min(self.poster, frames - 1) if self.poster >= 0 else max(0, frames + self.poster)

    def seeded(self, seed: int) -> Figure:
        """The figure as its file makes it under this seed."""
        return self._now(self.source.seeded(seed)) if self.source else self

    def record(self, params: Params, path: Path, result: Result = "program") -> Recording:
        """Run the simulation from the state in which its file loads, whatever has run since."""
        if not self.source or self.script:
            seed_globals(params["seed"])
            return record_run(self.simulation, params, path, self.file, result)
        own = {**self.simulation.defaults(), **self.params}
        with self.source.running(params["seed"], path) as module:
            figure = self._now(module)
            fresh = {**figure.simulation.defaults(), **figure.params}
            # A list or an object that came from the file is taken from it as it now stands.
            params = {
                k: fresh[k] if k in own and v is own[k] and not np.isscalar(v) else v
                for k, v in params.items()
            }
            return record_run(figure.simulation, params, path, self.file, result)

    def drawing(self, recording: Recording) -> tuple[Callable[[Scene, Run], None], Run]:
        """`draw`, and the run to call it with, both untouched by any earlier call."""
        seed, figure = recording.params["seed"], self
        if self.source:
            figure = self._now(self.source.after_run(seed, recording.path))
        else:
            seed_globals(seed)
        if figure.draw is None:
            raise SagenError("This figure has values but no `draw`.", "Use `sagen run`, or give it one.")
        run = recording.run()
        vars(run).update(deepcopy(vars(run)))
        return figure.draw, run

    def alters_variables(self, recording: Recording) -> bool:
        """Whether the run left anything in the file's variables, where `draw` could read it."""
        return bool(self.source and self.source.changes_by(recording.path))

    def _now(self, module: ModuleType) -> Figure:
        assert self.source
        return self if module is self._module else figure_in(self.source, self._find)


def _check_functions(simulate: object, draw: object) -> None:
    if (
        _first_argument(simulate) == "scene"
        or isinstance(draw, Simulation)
        or inspect.isgeneratorfunction(draw)
    ):
        raise SagenError(
            "`Figure` takes the simulation first, and then the function that draws it.",
            "Write `sagen.Figure(simulate, draw)`.",
        )
    if draw is None:
        return
    try:
        inspect.signature(draw).bind("scene", "run")  # type: ignore[arg-type]
    except TypeError:
        raise SagenError(
            "The second argument of `Figure` must be a function of a scene and a run.",
            "Write `def draw(scene, run):`, and then `sagen.Figure(simulate, draw)`.",
        ) from None


def _first_argument(function: object) -> str:
    return next(iter(inspect.signature(function).parameters), "") if callable(function) else ""


def _listed(vary: Any) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping):
        raise SagenError(
            "`vary` gives a list of values for each parameter.", 'Write `vary={"n": [50, 200]}`.'
        )
    for name, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise SagenError(
                f"`vary` needs a list of values for '{name}', not {values!r} alone.",
                f'Write `vary={{"{name}": [{values!r}, ...]}}`. For one value, use `params`.',
            )
    return {name: list(itertools.islice(values, MAX_VARIANTS + 1)) for name, values in vary.items()}


def record_run(
    simulation: Simulation, params: Params, path: Path, file: Path | None, result: Result
) -> Recording:
    with authors_code(file):
        if result != "plain frames" and isinstance(simulation, Compilable) and simulation.compiles:
            return record(verification.play(simulation, params, result == "program"), params, path)
        return record(simulation.play(params), params, path)


def check_timing(fps: float, hold: float) -> None:
    if not (MIN_FPS <= fps <= MAX_FPS and 0 <= hold <= MAX_HOLD):
        raise SagenError(
            f"A film cannot run at {fps} frames a second and hold for {hold} seconds.",
            f"Use {MIN_FPS} to {MAX_FPS} frames a second, and hold for at most {MAX_HOLD} seconds.",
        )


def load_figure(file: Path, seed: int | None = None) -> Figure:
    """The `figure` that a file defines. Call this, and use the figure, inside `authors_folder`.

    Giving the run's seed, if it is known, spares a second load of a file that uses randomness as it loads.
    """
    return figure_in(FigureFile(file, seed))


def figure_in(source: FigureFile, find: Callable[[ModuleType], Figure] | None = None) -> Figure:
    figure = find(source.module) if find else getattr(source.module, "figure", None)
    if not isinstance(figure, Figure):
        remedy = "End it with `figure = sagen.Figure(simulate, draw)`."
        raise SagenError("This file defines no figure.", remedy, source.path)
    figure.file, figure.source, figure._module, figure._find = source.path, source, source.module, find
    return figure
