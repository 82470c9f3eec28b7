"""A job, and what is known once it has run. Plain data, which crosses processes and machines."""

from __future__ import annotations

import sys
from pathlib import Path, PurePosixPath
from typing import Any, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from sagen.common.built import Kind, Limits, SlideLayout, Verdict
from sagen.common.theme import Mode, Theme
from sagen.errors import SagenError
from sagen.pipeline.store.dependencies import Fingerprints
from sagen.pipeline.store.digests import digest

Task = Literal[
    "outline", "simulate", "merge", "controls", "probe", "limits", "still", "film", "variant", "slide", "card"
]


class RunSpec(Struct, frozen=True):
    """All that names a run. Figures that share a helper's simulation get equal specs."""

    file: str  # the module to load, relative to the figure's folder
    name: str  # a helper's name for the simulation; empty for the figure's own file
    params: dict[str, Any]  # the seed and the parameters, as JSON values, less those that the file supplies
    trials: int = 0  # an ensemble's size; it may be run in spans and merged
    options: dict[str, Any] = {}  # those of the figure's options that a helper's simulation runs under
    drawing: tuple[str, ...] = ()  # the file's functions that only `draw` uses, which the run is made without
    source: str = ""  # a digest of the rest of the file
    frames_only: bool = False  # no browser runs it, so its controls' ends need no check


class Outline(Struct, frozen=True):
    """What loading a figure's file tells, before anything is simulated."""

    kind: Kind
    run: RunSpec
    adjustable: bool  # whether it has controls or listed values, or may run in the browser
    inputs: list[str]  # files and folders that the figure declares it reads, relative to its folder
    public: list[str]  # and those whose data it may send to readers


class Job(Struct, frozen=True):
    """One call of a function in `runs` or `drawings`. Paths are relative to the blog's folder."""

    task: Task
    folder: str  # of figures
    file: str  # the figure or the simulation's module, in that folder
    overrides: dict[str, Any] = {}
    spec: RunSpec | None = None
    span: tuple[int, int] | None = None
    settings: tuple[dict[str, Any], ...] = ()  # to run in place of the spec's own: changes to its parameters
    budget: int = 0  # as a grid's
    theme: Theme | None = None
    verdict: Verdict | None = None
    limits: tuple[Limits, ...] = ()  # for each run that it draws
    mode: Mode | None = None
    layout: SlideLayout | None = None
    film: str = ""  # the kind that a slide wants, if it moves: "mp4" or "gif"
    web: bool = False  # whether a slide needs its SVG or bundle too
    quoted: tuple[str, ...] = ()  # values that the prose follows, which the player must be able to read
    poster_only: bool = False  # for a step of a story, or a card that does not move: no film and no player
    frame: int | None = None  # to show in place of the figure's poster
    declared: tuple[str, ...] = ()  # files and folders that it reads unseen
    needs: tuple[str, ...] = ()  # digests of the results that it reads

    @property
    def key(self) -> str:
        # Merged spans are the same run as an unsplit one, and are stored as that.
        job = replace(self, task="simulate") if self.task == "merge" else self
        return digest(repr((job, sys.version_info[:3], sys.platform)))

    @property
    def post(self) -> str:
        return str(PurePosixPath(self.folder).parent)

    @property
    def label(self) -> str:
        name = f"{PurePosixPath(self.post).name}/{PurePosixPath(self.file).stem}"
        return " ".join(filter(None, (name, self.task, self.mode)))


class Order(Struct, frozen=True):
    """A job with the folders that it is to use."""

    job: Job
    root: Path
    needs: list[Path]
    out: Path
    environment: dict[str, str] | None = None  # the build's variables; on a cluster, the worker's own stand

    @property
    def journal(self) -> Path:
        return self.out.with_suffix(".journal")

    @property
    def temporary(self) -> Path:
        return self.out.with_suffix(".tmp")


class Outcome(Struct, frozen=True):
    inputs: Fingerprints = {}
    reads: list[str] = []  # the files whose contents it took
    notices: list[str] = []  # what the author should know, though the result is right
    value: Any = None  # what the function returned, as JSON values
    error: SagenError | None = None
    seconds: float = 0
    compiling: float = 0  # the part of `seconds` spent in Numba's compiler


class Runner(Protocol):
    """Where jobs run. `run` blocks, and is called from up to `size` threads at once."""

    size: int

    def run(self, order: Order) -> Outcome: ...
    def cancel(self, order: Order) -> None: ...
    def close(self) -> None: ...
