"""Each figure's jobs: outline, simulate, controls, still, then films, variants, a slide and a card."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import convert
from msgspec.structs import replace

from sagen.common.built import Built, Still
from sagen.common.theme import MODES, Mode, Theme
from sagen.errors import SagenError
from sagen.pipeline.jobs.controls import ControlJobs
from sagen.pipeline.jobs.job import Job, Outline, RunSpec
from sagen.pipeline.jobs.public import PublicData
from sagen.pipeline.store.dependencies import ON_DISK, Snapshot
from sagen.pipeline.store.results import Result, Store
from sagen.site.talk.geometry import Aspect, needs_own_web_layout, slide_layout

if TYPE_CHECKING:
    from sagen.site.resolve import Need


class Decks(NamedTuple):
    """The figures that go into decks, by their keys, and how."""

    keys: Collection[str]
    mode: Mode | None = "light"  # of the `.pptx` file; None if there is none
    gif: bool = False
    aspect: Aspect = "16:9"
    web: bool = True  # whether there is an HTML deck


class Plan:
    """One build's figures. Each is taken as far as finished jobs allow, and again as each more finishes."""

    def __init__(
        self,
        snapshot: Snapshot,
        store: Store,
        needs: Iterable[Need],
        theme: Theme,
        decks: Decks,
        spans: Callable[[Job, int], int],
        public: Collection[Path] = (),
        redo: bool = False,
        cards: Mapping[str, bool] | None = None,
        settled: dict[str, Job] | None = None,
    ) -> None:
        """`public` are the files that pages link to. With `redo`, no earlier result is used.

        `cards` are the figures on posts' cards, by their keys, and whether each moves.
        `settled` passes from plan to plan, and holds each figure's last job for drawing.
        """
        self.public, self.redo = public, redo
        self.root, self.store, self.snapshot = snapshot.root, store, snapshot
        self._relative = cache(partial(_relative, self.root))
        self.theme = replace(theme, sans_files=tuple(map(self._relative, theme.sans_files)))
        self.decks, self.cards = decks, cards or {}
        self._settled = {} if settled is None else settled
        self.needs = {need.key: need for need in needs}
        self.builts: dict[str, Built] = {}  # an animation is here from when it has its poster
        self.errors: dict[str, SagenError] = {}
        self.ready: dict[str, tuple[Job, list[Result]]] = {}  # to be run, or running
        self.results: dict[str, Result] = {}
        self.consulted: set[str] = set()  # the dependencies of the jobs that ran, failed ones too
        self._failed: dict[str, SagenError] = {}
        self._waiting: dict[str, set[str]] = defaultdict(set)
        self._spans, self._split = spans, dict[str, int]()
        for need in self.needs.values():
            self._advance(need)

    @property
    def has_posters(self) -> bool:
        """Whether the pages can be written, though videos may be missing."""
        return self.needs.keys() <= self.builts.keys() | self.errors.keys()

    @property
    def notices(self) -> list[str]:
        return sorted({notice for result in self.results.values() for notice in result.notices})

    def reads(self) -> set[Path]:
        """The files whose contents the figures have taken."""
        return {self.root / name for result in self.results.values() for name in result.reads}

    def sources(self) -> set[Path]:
        """The files and folders on which the figures depend, as far as is known yet."""
        dependencies = self.consulted.union(*(result.inputs for result in self.results.values()))
        parts = (dependency.partition(":") for dependency in dependencies)
        return {self.root / subject for kind, _, subject in parts if kind in ON_DISK}

    def finish(self, key: str, result: Result | SagenError | None) -> None:
        """Take a job's result; given None, look for it in the store again."""
        if self.ready.pop(key, None):
            if isinstance(result, SagenError):
                self._failed[key] = result
            elif result:
                self.results[key] = result
            for need in sorted(self._waiting.pop(key)):
                self._advance(self.needs[need])

    def _advance(self, need: Need) -> None:
        try:
            if built := self._figure(need):
                self.builts[need.key] = built
        except SagenError as error:
            self.builts.pop(need.key, None)
            self.errors[need.key] = error

    def _figure(self, need: Need) -> Built | None:
        folder = self._relative(need.figure.parent)
        if not (outline := self._outline(need, folder)):
            return None
        declared = tuple(self._relative(need.figure.parent / path) for path in outline.inputs)
        run = self._run(need, folder, outline.run, declared)
        drawn = need.shown and outline.kind != "values"
        if not run:
            return None
        if not drawn:
            return Built(outline.kind, run.paths()["values.json"])
        draw = Job(
            "still", folder, need.figure.name, theme=self.theme, declared=declared + self.theme.sans_files,
            poster_only=need.still, frame=need.frame,
        )  # fmt: skip
        controls = ControlJobs(
            partial(self._get, need), partial(self._run, need, folder, declared=declared),
            Job("simulate", folder, outline.run.file, spec=outline.run, declared=declared), run,
        )  # fmt: skip
        if not (settled := controls.settle(draw) if outline.adjustable and not need.still else draw):
            self._draw_ahead(need, draw, run)
            return None
        self._settled[need.key] = settled
        still = self._get(need, replace(settled, quoted=need.quoted), run)
        return self._media(need, outline, settled, run, still, controls) if still else None

    def _outline(self, need: Need, folder: str) -> Outline | None:
        """A story's step shares the run of the story's figure if it can, and otherwise needs only frames."""
        asked = (need.overrides, need.story) if need.still else (need.overrides,)
        results = [self._get(need, Job("outline", folder, need.figure.name, given)) for given in asked]
        if not all(results):
            return None
        own, *story = (convert(result.value, Outline) for result in results if result)
        return replace(own, run=replace(own.run, frames_only=True)) if story and story != [own] else own

    def _draw_ahead(self, need: Need, draw: Job, run: Result) -> None:
        """An edit seldom changes the verdict on a live figure, so its poster need not wait to hear it.

        The verdict is in the job's key, so the result is used only if it does come out the same.
        """
        last = self._settled.get(need.key)
        if last and last.verdict and last.verdict.live:
            with suppress(SagenError):
                self._get(need, replace(draw, verdict=last.verdict, quoted=need.quoted), run)

    def _media(
        self, need: Need, outline: Outline, draw: Job, run: Result, still: Result, controls: ControlJobs
    ) -> Built:
        """A figure that has its poster, with whichever of its films, variants and slide are finished."""
        get, shown = partial(self._get, need), convert(still.value, Still)
        public = PublicData(self.root, need.figure, self.public, outline.public)
        if shown.player == "kernel":
            public.require(run.reads)
        data = public.among({*run.reads, *still.reads} - {*self.theme.sans_files})
        modes = MODES if shown.seconds and not need.still else ()
        films = [
            get(replace(draw, task="film", mode=mode), run)
            for mode in modes
            if mode == "light" or not shown.one_look
        ]
        files = {name: path for result in (still, *films) if result for name, path in result.paths().items()}
        svg, values = files.pop("inline.svg", ""), files.pop("values.json", run.paths()["values.json"])
        if shown.one_look:
            files |= {name.replace("light.", "dark."): files[name] for name in files if "light." in name}
        recordings = controls.variants(replace(draw, quoted=need.quoted)) or []
        card = None
        if need.key in self.cards and shown.rows:
            card = get(replace(draw, task="card", poster_only=not (modes and self.cards[need.key])), run)
        slide, slide_variants = self._slide(need, draw, shown, run, controls)
        return Built(
            "animation" if modes else "chart", values, shown, svg, files, recordings,
            data=data, slide=slide, slide_variants=slide_variants, card=card.paths() if card else {},
        )  # fmt: skip

    def _slide(
        self, need: Need, draw: Job, shown: Still, run: Result, controls: ControlJobs
    ) -> tuple[dict[str, str], list[dict[str, str]]]:
        """The files of a figure that is laid out again for decks, and of its variants, once all are made."""
        decks = self.decks
        layout = slide_layout(shown, decks.aspect) if need.key in decks.keys else None
        web = decks.web and needs_own_web_layout(shown, decks.aspect)
        if not (layout and (decks.mode or web)):
            return {}, []
        job = replace(draw, layout=layout, quoted=need.quoted if web else ())
        film = ("gif" if decks.gif else "mp4") if shown.seconds and not need.still else ""
        slide = self._get(need, replace(job, task="slide", mode=decks.mode, film=film, web=web), run)
        variants = controls.variants(job) if web else []
        return (slide.paths(), variants) if slide and variants is not None else ({}, [])

    def _run(self, need: Need, folder: str, spec: RunSpec, declared: tuple[str, ...]) -> Result | None:
        whole = Job("simulate", folder, spec.file, spec=spec, declared=declared)
        key = whole.key
        if key not in self._split:
            split = spec.trials > 3 and not self._find(key)
            crowd = len(self.needs) - len(self.builts)
            self._split[key] = min(spec.trials // 2, self._spans(whole, crowd)) if split else 1
        if (count := self._split[key]) > 1:
            edges = [spec.trials * index // count for index in range(count + 1)]
            spans = [self._get(need, replace(whole, span=span)) for span in pairwise(edges)]
            if not all(spans):
                return None
            if all(span and span.value for span in spans):  # else the trials must run in turn, in one process
                return self._get(need, replace(whole, task="merge"), *filter(None, spans))
        return self._get(need, whole)

    def _get(self, need: Need, job: Job, *reads: Result) -> Result | None:
        """A job's result if there is one; otherwise the job is made ready to run."""
        if job.task != "merge":
            job = replace(job, needs=tuple(result.digest for result in reads))
        key = job.key
        if error := self._failed.get(key):
            # An error with no place of its own is a wrong parameter, or else is the figure's.
            place = (need.file, need.line) if job.task == "outline" else (need.figure, None)
            raise error if error.file else SagenError(error.cause, error.remedy, *place)
        if key not in self.ready and (result := self._find(key)):
            return result
        self.ready[key] = job, list(reads)
        self._waiting[key].add(need.key)
        return None

    def _find(self, key: str) -> Result | None:
        if key not in self.results and not self.redo and (result := self.store.find(key, self.snapshot)):
            self.results[key] = result
        return self.results.get(key)


def _relative(root: Path, path: Path | str) -> str:
    return os.path.relpath(os.path.join(root, path), root).replace(os.sep, "/")
