"""A build from end to end: read the posts, make their figures, write the pages, publish."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from sagen.common.built import Built
from sagen.common.environment import cores
from sagen.common.theme import Mode
from sagen.errors import Mistakes, SagenError, nearest
from sagen.pipeline.jobs.job import Job, Outcome
from sagen.pipeline.jobs.plan import Decks, Plan
from sagen.pipeline.publish import Changes, File, Made, check_output, publish
from sagen.pipeline.store.dependencies import Snapshot
from sagen.pipeline.store.digests import digest
from sagen.pipeline.store.pages import PageCache, page_version
from sagen.pipeline.store.results import Result, Store
from sagen.pipeline.videos import ENDINGS, playable
from sagen.site.resolve import Need
from sagen.site.site import Site
from sagen.site.talk.talk import Talk
from sagen.slides.archive import join_halves, write_halves

if TYPE_CHECKING:
    from sagen.pipeline.jobs.schedule import Scheduler
    from sagen.pipeline.workers.pool import Pool
    from sagen.site.pages.figures import PageFigure

Advance = Callable[[float, str], None]


class Summary(NamedTuple):
    pages: int
    figures: int
    done: list[tuple[Job, Outcome]]
    reused: int
    changes: Changes
    notices: list[str]


class Builder:
    """A blog's store and workers, for one build or for a preview's many. Workers start only for work."""

    def __init__(self, root: Path, jobs: int | None = None, scheduler: str | None = None) -> None:
        if not (root / "content").is_dir():
            raise SagenError(
                "This is not a blog: it has no content/ folder.",
                "Name the blog's folder, or start one with `sagen new DIR`.",
                root,
            )
        self.root, self.jobs, self.address = root.resolve(), jobs or cores(), scheduler
        self.videos: list[Result] = []  # the store's entries for the authors' own videos
        self._resources = ExitStack()
        self._settled: dict[str, Job] = {}

    def __enter__(self) -> Builder:
        self.store = self._resources.enter_context(Store(self.root))
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @cached_property
    def pool(self) -> Pool:
        from sagen.pipeline.workers.pool import Pool

        return self._resources.enter_context(closing(Pool(self.jobs)))

    @cached_property
    def scheduler(self) -> Scheduler:
        from sagen.pipeline.jobs.schedule import Scheduler

        if not self.address:
            return self._resources.enter_context(closing(Scheduler(self.store, self.pool)))
        from sagen.pipeline.workers.cluster import Cluster

        return self._resources.enter_context(closing(Scheduler(self.store, Cluster(self.address, self.pool))))

    @cached_property
    def version(self) -> str:
        return page_version(self.root, self.store.digests)

    @contextmanager
    def site(self, drafts: bool = False) -> Iterator[Site]:
        with closing(PageCache(self.store.folder, self.version)) as cache:
            yield self._site(cache, drafts)

    def _site(self, cache: PageCache, drafts: bool = False) -> Site:
        site = Site(self.root, cache=cache, spread=self._spread, drafts=drafts)
        self.videos.clear()
        site.substitute(ENDINGS, self._playable)
        return site

    def _playable(self, video: Path, for_powerpoint: bool = False) -> Path:
        file, result = playable(self.store, self.version, video, for_powerpoint)
        self.videos.append(result)
        return file

    def _with_mp4(self, figure: PageFigure | None) -> PageFigure | None:
        if not (figure and figure.kind == "video"):
            return figure
        return replace(
            figure, slide={"video": str(self._playable(figure.file("video"), for_powerpoint=True))}
        )

    def plan(
        self,
        site: Site,
        needs: Iterable[Need] | None = None,
        decks: Decks | None = None,
        redo: bool = False,
        snapshot: Snapshot | None = None,
    ) -> Plan:
        """By default for the whole site, with the decks that it offers."""
        needs, theme = site.needs if needs is None else needs, site.settings.theme
        cards = {} if decks else site.cards
        decks = decks or Decks(
            {need.key for post in site.decks.values() for need in site.needs_of(post) if need.shown}
        )
        return Plan(
            snapshot or Snapshot(self.root, self.store.digests),
            self.store,
            needs,
            theme,
            decks,
            lambda *job: self.scheduler.spans(*job),
            site.public_files,
            redo,
            cards,
            self._settled,
        )

    def stages(
        self, plan: Plan, advance: Advance, cut_in: Callable[[], bool] = lambda: False
    ) -> Iterator[None]:
        """Run the plan's jobs. Yield when all figures have their posters, and again if videos follow."""
        fraction, before = 0.0, len(self._done())

        def step() -> None:
            nonlocal fraction
            self.scheduler.step(plan)
            done = len(self._done()) - before
            # A figure without its poster has a few more jobs to come than are known yet.
            left = len(plan.ready) + 3 * (len(plan.needs) - len(plan.builts) - len(plan.errors))
            fraction = max(fraction, done / max(1, done + left))
            advance(fraction, self.scheduler.describe()[0])

        for videos in (False, True):
            while plan.ready and (videos or not plan.has_posters):
                if cut_in():
                    return
                step()
            yield
            if not plan.ready:
                return

    def finish(self, plan: Plan, advance: Advance) -> None:
        for _ in self.stages(plan, advance):
            pass
        if plan.errors:
            raise Mistakes(plan.errors.values())

    def deck(self, talk: Talk, mode: Mode = "light", gif: bool = False) -> tuple[Made, Result]:
        """A `.pptx` file, and the stored halves that it is made of."""
        key = digest(repr((self.version, talk.digest(), mode, gif)))
        if not (halves := self.store.find(key, Snapshot(self.root, self.store.digests))):
            folder = self.store.scratch()
            folder.mkdir()
            talk = replace(talk, slides=[replace(s, figure=self._with_mp4(s.figure)) for s in talk.slides])
            write_halves(talk, folder, mode, gif)
            halves = self.store.keep(key, folder, {}, None)
        return Made(digest(repr((key, talk.notes))), partial(join_halves, halves.folder, talk.notes)), halves

    def build(
        self,
        out: Path,
        advance: Advance = lambda *_: None,
        redo: Sequence[str] | None = None,
        parsed: Callable[[], dict[str, bytes]] = dict,
    ) -> Summary:
        """`redo` names figures to make again whatever the store holds; if it is empty, all of them."""
        check_output(self.root, out)
        before = len(self._done())
        snapshot = self.store.check_last_used(self.root) if redo is None else None
        with closing(PageCache(self.store.folder, self.version, parsed)) as cache:
            site = self._site(cache)
            if redo is not None:
                self.finish(self.plan(site, _named(site.needs, redo), redo=True), advance)
            plan = self.plan(site, snapshot=snapshot)
            for _ in self.stages(plan, advance):  # so a mistake in a page need not wait for the videos
                files = render(site, plan, plan.builts)
            used = [*plan.results.values(), *self.videos]
            for name, post in site.decks.items():
                files[name], halves = self.deck(site.talk(post, plan.builts))
                used.append(halves)
            cache.begin_closing()
            with self.store.exclusively():
                changes = publish(files, out, self.store.digests)
        self.store.mark_used(used)
        done, pages = self._done()[before:], sum(name.endswith(".html") for name in files)
        return Summary(
            pages, len(plan.needs), done, max(0, len(plan.results) - len(done)), changes, plan.notices
        )

    def _done(self) -> list[tuple[Job, Outcome]]:
        return self.scheduler.done if "scheduler" in vars(self) else []

    def _spread(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterable[Any]:
        return self.pool.map(function, items) if self.jobs > 1 else map(function, items)


def render(site: Site, plan: Plan, builts: Mapping[str, Built]) -> dict[str, File]:
    """The site's files; or every mistake, in figures and in posts, at once."""
    errors = [plan.errors[key] for key in plan.needs if key in plan.errors]
    try:
        files: dict[str, File] = {**site.render(builts)}
    except SagenError as error:
        errors += error.errors if isinstance(error, Mistakes) else [error]
    if errors:
        raise Mistakes(errors)
    return files


def _named(needs: list[Need], names: Sequence[str]) -> list[Need]:
    """The uses of the figures that an author means by `NAME`, `POST/NAME` or a path; with no names, all."""
    aliases = {
        file: {file.stem, file.name, f"{file.parent.parent.name}/{file.stem}", str(file.resolve())}
        for file in {need.figure for need in needs}
    }
    chosen = set() if names else set(aliases)
    for name in names:
        if not (files := {file for file in aliases if aliases[file] & {name, str(Path(name).resolve())}}):
            raise SagenError(
                f"No post uses a figure '{name}'.", nearest(name, {file.stem for file in aliases})
            )
        chosen |= files
    return [need for need in needs if need.figure in chosen]
