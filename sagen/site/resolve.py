"""Looking up what a post refers to outside itself: figures, files, other posts and its bibliography."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from sagen.errors import SagenError, nearest
from sagen.site.addresses import slugify, unique
from sagen.site.blog import Blog
from sagen.site.cache import Cache, digest, remember
from sagen.site.links import publish, resolve_link
from sagen.site.markdown.bibliography import Work, read_bibliography
from sagen.site.markdown.document import (
    VALUE_IN_MATHS,
    Citation,
    Document,
    Figure,
    Include,
    Link,
    Maths,
    Reference,
    Step,
    Value,
)
from sagen.site.markdown.snippets import include
from sagen.site.pages.media import IMAGES, VIDEOS, image_size
from sagen.site.post import Post, Use, identifier
from sagen.site.sources import home_of
from sagen.site.values.bindings import story_presets
from sagen.site.values.live import read_live
from sagen.site.values.presets import read_preset

_NAME = re.compile(r""""[^"]*"|'[^']*'|[.|]\s*\w+|(\w+)""")


class Need(Struct, frozen=True):
    """A figure, with one set of parameters, that some page shows or quotes."""

    key: str
    figure: Path
    overrides: dict[str, Any]
    shown: bool  # False if only its values are quoted
    label: str
    file: Path  # where the Markdown first asks for it
    line: int
    quoted: tuple[str, ...] = ()  # the values that `live(...)` follows, which its player must be able to read
    still: bool = False  # a story's step: only pictures are wanted, with no film, variant or player
    frame: int | None = None  # the frame that such a still shows, instead of the poster's
    story: dict[str, Any] = {}  # and the overrides of its story's own figure


class Resolver:
    """Mistakes go into the document, and the figures that it asks for into `needs`."""

    def __init__(self, blog: Blog, source: str, document: Document, cache: Cache) -> None:
        self.blog, self.folder, self.cache = blog, blog.folder, cache
        self.source, self.document = source, document
        self.post = Post(blog.entries[source], document)
        self.needs: list[Need] = []
        self.ids: dict[str, int] = {}

    @cached_property
    def near(self) -> list[Path]:
        return self.folder.near(self.source)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        try:
            yield
        except SagenError as error:
            self.document.wrong(line, error.cause, error.remedy)

    def resolve(self) -> Post:
        parts = self.document.parts
        for index, part in enumerate(parts):
            with self.at(part.line):
                if isinstance(part, Figure):
                    self.figure(index, part)
                elif isinstance(part, Step):
                    read_preset(part.settings)  # for its mistakes
                elif isinstance(part, Include):
                    parts[index] = include(part, self.folder, self.near, self.cache)
                elif isinstance(part, Link):
                    self.post.urls[index] = resolve_link(part, self.post, self.blog)
                elif isinstance(part, Reference) and part.kind == "post":
                    self.post.others[index] = self.blog.post(part.name)
        self.quoted_figures()
        self.live_values()
        self.braces_in_maths()
        self.citations()
        self.poster()
        return self.post

    def poster(self) -> None:
        front = self.document.front
        if Path(front.poster).suffix.lower() in IMAGES:
            with self.at(self.document.key_lines["poster"]):
                self.post.poster = publish(self.folder.find(front.poster, self.near), self.post, self.blog)
        elif not front.poster and slugify(front.image) in self.ids:
            front.poster = front.image
        elif not front.poster and Path(front.image).suffix.lower() in IMAGES:
            with suppress(SagenError):  # another generator may have found it in its theme, or on the web
                file = self.folder.find(front.image.lstrip("/"), [*self.near, self.folder.root / "static"])
                self.post.poster = publish(file, self.post, self.blog)

    def figures_in(self, folders: list[Path]) -> dict[str, Path]:
        return {name: file for home in reversed(folders) for name, file in self.folder.figures(home).items()}

    def figure(self, index: int, part: Figure) -> None:
        target = Path(normalize("NFC", part.target))
        suffix = target.suffix.lower()
        name = part.name or target.stem
        if part.name and slugify(name) in self.ids:
            raise SagenError(f"Two figures are named '{name}'.", "Give one of them another `name`.")
        use = self.post.uses[index] = Use(unique(slugify(name) or "figure", self.ids))
        if suffix in IMAGES | VIDEOS:
            self.plain_figure(use, part)
        else:
            if part.shown:
                self.post.shown.setdefault(identifier(name), index)
            self.post.names.setdefault(identifier(name), "")  # stays empty if there is no such figure
            file = self.figure_file(target.as_posix().removesuffix(".py").replace("figures/", ""))
            use.key = self.need(file, part.overrides, part.shown, part.line)
            self.post.names[identifier(name)] = self.post.names[identifier(name)] or use.key
        if part.story:
            self.story(use, part)

    def story(self, use: Use, part: Figure) -> None:
        """Each step needs a still of the figure, with that step's settings."""
        if not use.key or not part.steps:
            remedy = "Name a figure's .py file, and give it steps: `/// step | a=9`, some text, and `///`."
            raise SagenError("A story needs a simulated figure and steps.", remedy)
        whole, parts = self.needs[-1], self.document.parts
        still = replace(whole, still=True, story=whole.overrides)
        for place, preset in story_presets(part, parts).items():
            overrides, frame = whole.overrides | preset.overrides(), [None, *preset.frames][-1]
            key = use.steps[place] = digest(whole.key, sorted(overrides.items(), key=str), frame)[:24]
            self.needs.append(
                replace(still, key=key, overrides=overrides, line=parts[place].line, frame=frame)
            )

    def plain_figure(self, use: Use, part: Figure) -> None:
        for key in part.overrides:
            raise SagenError(f"Unknown option '{key}'.", nearest(key, ["name", "alt", "poster"]))
        near = [*self.near, *(folder / "figures" for folder in self.near)]
        for name in filter(None, (part.target, part.poster)):
            file = self.folder.find(name, near)
            if file.suffix.lower() in VIDEOS:
                use.video = publish(file, self.post, self.blog)
            else:
                use.image, use.size = publish(file, self.post, self.blog), image_size(file)

    def figure_file(self, target: str) -> Path:
        post, _, name = target.removeprefix("../").rpartition("/")
        home = home_of(self.blog.names[post].source) if post in self.blog.names else post
        files = self.figures_in([self.folder.content / home] if post else self.near)
        if name not in files:
            prefix = post and f"{post}/"
            hint = nearest(target, [prefix + other for other in files])
            where = f"A figure is a file such as content/{home or home_of(self.source)}/figures/{name}.py."
            raise SagenError(f"Unknown figure '{target}'.", hint if files else where)
        return self.folder.check(files[name])

    def need(self, file: Path, overrides: dict[str, Any], shown: bool, line: int) -> str:
        file = Path(os.path.normpath(file))
        label = os.path.relpath(file, self.folder.content).replace(os.sep, "/")
        key = digest(label, sorted(overrides.items(), key=str))[:24]
        label = label.replace("figures/", "").removesuffix(".py")
        self.needs.append(Need(key, file, overrides, shown, label, self.folder.content / self.source, line))
        return key

    def quoted_figures(self) -> None:
        """A figure that an expression names, and no block, runs with its own defaults."""
        expressions = [(part.line, text) for part in self.document.parts for text in _expressions(part)]
        if not expressions:
            return
        files = {identifier(name): file for name, file in self.figures_in(self.near).items()}
        self.post.unused = sorted(files)
        for line, expression in expressions:
            for name in _NAME.findall(normalize("NFC", expression)):
                if name in files and name not in self.post.names:
                    with self.at(line):
                        self.post.names[name] = self.need(self.folder.check(files[name]), {}, False, line)

    def live_values(self) -> None:
        """Tell each figure's need which values the prose follows, so that its recording keeps them."""
        followed: dict[str, set[str]] = {}
        for expression in (text for part in self.document.parts for text in _expressions(part)):
            with suppress(SagenError):  # reported when the value is written
                if (live := read_live(expression)) and live.figure in self.post.shown:
                    key = self.post.uses[self.post.shown[live.figure]].key
                    followed.setdefault(key, set()).update([] if live.is_control else [live.name])
        self.needs = [replace(need, quoted=tuple(sorted(followed.get(need.key, ())))) for need in self.needs]

    def braces_in_maths(self) -> None:
        """Double braces are ordinary TeX, unless they hold a figure's value."""
        for part in self.document.parts:
            if isinstance(part, Maths) and "{{" in part.tex:
                figures = {*map(identifier, self.figures_in(self.near)), *self.post.names}
                for held in re.findall(r"\{\{([^{}]*)\}\}", VALUE_IN_MATHS.sub("", part.tex)):
                    if figures.intersection(re.findall(r"(?<![\w\\.])(\w+)\.[^\W\d]", held)):
                        remedy = rf"Write \val{{{held.strip()}}}."
                        self.document.wrong(part.line, "In maths, {{ }} does not give a value.", remedy)

    def citations(self) -> None:
        cited = [part for part in self.document.parts if isinstance(part, Citation)]
        if not cited:
            return
        works: dict[str, Work] = {}
        with self.at(self.document.key_lines.get("bibliography", cited[0].line)):
            named = [self.folder.find(name, self.near) for name in self.document.front.bibliography]
            for file in named or [
                file for folder in self.near for file in self.folder.ending(folder, ".bib")
            ]:
                works = self.bibliography(self.folder.check(file)) | works
            for part in cited:
                _split_possessive(part, works)
                if not part.typed or any(key.lower() in works for _, key, _ in part.works):
                    self.cite(part, works)

    def cite(self, part: Citation, works: dict[str, Work]) -> None:
        for _, key, _ in part.works:
            if (work := works.get(key.lower())) and work.fault:
                self.document.wrong(part.line, f"The entry '{key}' {work.fault}.", "Mend that entry.")
            elif work:
                self.post.works[key.lower()], self.post.authors[key.lower()] = work.html, work.authors
            else:
                remedy = nearest(key, works) if works else "Put a .bib file beside the post."
                self.document.wrong(part.line, f"Unknown citation '{key}'.", remedy)

    def bibliography(self, file: Path) -> dict[str, Work]:
        text = self.folder.read_text(file)
        return remember(
            self.cache, ("bib", text), dict[str, Work], lambda: read_bibliography(text, file.name)
        )


def _split_possessive(part: Citation, works: dict[str, Work]) -> None:
    """Zotero's keys may hold an apostrophe. In `@polyak's method` it belongs to the sentence."""
    key = part.works[0][1]
    if part.named and part.typed and key.lower() not in works:
        stem, *rest = re.split("['’]", key, maxsplit=1)
        part.works, part.suffix = [("", stem, "")], "".join(f"’{ending}" for ending in rest)


def _expressions(part: object) -> list[str]:
    if isinstance(part, Maths):
        return VALUE_IN_MATHS.findall(part.tex)
    return [part.expression] if isinstance(part, Value) else []
