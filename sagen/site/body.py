"""Filling the gaps of a post: values, maths, code, figures, references, citations and notes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from html import escape, unescape
from pathlib import Path
from typing import cast
from unicodedata import normalize

import sagen.site.elements as elements
from sagen.common.built import Built
from sagen.errors import SagenError, nearest
from sagen.site.addresses import rooted, slugify
from sagen.site.cache import remember
from sagen.site.markdown import document as parts
from sagen.site.markdown.document import CLOSE, DEEPEST, GAP, OPEN, Mistake, gap
from sagen.site.markdown.snippets import highlight
from sagen.site.maths.mathml import Formulas
from sagen.site.pages.figures import PageFigure, show_built, show_file
from sagen.site.pages.templates import Templates
from sagen.site.post import Post, Use
from sagen.site.text import plain
from sagen.site.values.bindings import Bindings
from sagen.site.values.live import Quoted, read_live

_ALONE_OR_INLINE = re.compile(f"<p>{OPEN}([0-9]+){CLOSE}</p>|{GAP.pattern}")
_IN_ATTRIBUTE = re.compile(f'\\b(?:alt|title)="[^"<>]*{OPEN}[^"<>]*"')
_PUNCTUATED = re.compile(f"[(“‘]*{GAP.pattern}[).,;:!?”’]*")
_UNFINISHED = OPEN
_WORD = re.compile(r"\w+")
_BLOCK = re.compile(r"<(?:div|table|aside|details|figure|section|ul|ol|dl|blockquote|pre|h\d)\b")


class Body:
    """`html` keeps the gaps of figures and note marks, which pages, feeds and decks show differently."""

    def __init__(self, post: Post, builts: dict[str, Built], templates: Templates) -> None:
        self.post, self.parts, self.builts, self.templates = post, post.document.parts, builts, templates
        self.mistakes: list[Mistake] = []
        self.figures: dict[int, PageFigure] = {}
        self.steps: dict[int, list[PageFigure]] = {}  # each story's stills, captioned with the steps' text
        self.marks: dict[int, tuple[int, bool]] = {}  # a note's number, and whether this is its first mark
        self.notes: list[str] = []
        self.cited: dict[str, int] = {}
        self._filled: dict[int, str] = {}
        self._note_numbers: dict[str, int] = {}
        self._numbers: dict[str, dict[str, int]] = {"fig": {}, "tbl": {}}
        self._note_texts: dict[str, parts.Note] = {}
        self._read_values = cache(lambda file: json.loads(Path(file).read_bytes()))
        self._bindings = Bindings(post, builts, self._read_values)
        self.formulas = Formulas({})
        self._number()
        self.html = self.fill(post.document.html)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        try:
            yield
        except SagenError as error:
            self.mistakes.append(Mistake(line, error.cause, error.remedy))

    def _number(self) -> None:
        if macros := self.templates.theme.settings.macros | self.post.document.front.macros:
            with self.at(self.post.document.key_lines.get("macros", 1)):
                self.formulas = Formulas(macros)
        marked = {part.name for part in self.parts if isinstance(part, parts.NoteMark)}
        figures, tables = self._numbers.values()
        for index, part in enumerate(self.parts):
            with self.at(part.line):
                if isinstance(part, parts.Maths):
                    self.formulas.number(part)
                elif isinstance(part, parts.Figure) and part.shown and index in self.post.uses:
                    figures[self.post.uses[index].id] = len(figures) + 1
                elif isinstance(part, parts.Table):
                    part.name = slugify(part.name) or str(len(tables) + 1)
                    if part.name in tables:
                        raise SagenError(f"Two tables are named '{part.name}'.", "Rename one of them.")
                    tables[part.name] = len(tables) + 1
                elif isinstance(part, parts.Note):
                    if self._note_texts.setdefault(part.name, part) is not part:
                        raise SagenError(f"Two notes are named '{part.name}'.", "Rename one of them.")
                    if part.name not in marked:
                        raise SagenError(
                            f"Nothing refers to the note '{part.name}'.", f"Write [^{part.name}]."
                        )
        self.formulas.restart()
        for index, part in enumerate(self.parts):  # in the same order, to get the same numbers
            if isinstance(part, parts.Maths):
                self._once(index)

    def fill(self, html: str) -> str:
        def replace(match: re.Match[str]) -> str:
            filled = self._once(int(match[1] or match[2]))
            is_block = (
                not filled or _BLOCK.match(filled) or isinstance(self.parts[int(match[1] or 0)], parts.Figure)
            )
            return f"<p>{filled}</p>" if match[1] and not is_block else filled

        if OPEN in html:
            html = _IN_ATTRIBUTE.sub(lambda found: GAP.sub(lambda m: escape(self.text(m[0])), found[0]), html)
        html = elements.with_scrolling_tables(html)
        return _ALONE_OR_INLINE.sub(replace, _PUNCTUATED.sub(self._unbroken, html) if OPEN in html else html)

    def _unbroken(self, match: re.Match[str]) -> str:
        """A browser would break the line between a formula or a control and its full stop."""
        part = self.parts[int(match[1])]
        is_control = isinstance(part, parts.Value) and _is_control(part.expression)
        is_formula = isinstance(part, parts.Maths) and not part.display
        is_glued = (is_control or is_formula) and not GAP.fullmatch(match[0])
        return f'<span class="sg-unbroken">{match[0]}</span>' if is_glued else match[0]

    def text(self, html: str) -> str:
        return plain(GAP.sub("", self.fill(html)))

    def _once(self, index: int) -> str:
        if index not in self._filled:
            self._filled[index] = ""
            with self.at(self.parts[index].line):
                self._filled[index] = self._part(index, self.parts[index])
        return self._filled[index]

    def _part(self, index: int, part: parts.Part) -> str:
        match part:
            case parts.Value() if live := read_live(part.expression):
                text, attributes = self._bindings.value(live, index)
                return attributes and f"<span {attributes}>{escape(text)}</span>"
            case parts.Value():
                html = self._value(part.expression, part.sentence)
                return self.fill(html) if html.startswith("<table>") else html
            case parts.Maths():
                mathml = self.formulas.convert(part, lambda typed: self._value_in_maths(typed, index))
                return elements.display(mathml) if part.display and mathml else mathml
            case parts.Code():
                return elements.code(part, highlight(part.text, part.language, self.templates.cache))
            case parts.Link():
                return escape(self.post.urls.get(index, ""))
            case parts.SetLink():
                return self._bindings.link(part)
            case parts.Colored():
                return self._bindings.color(part)
            case parts.Reference():
                return self._reference(index, part)
            case parts.Citation():
                return self._citation(part)
            case parts.NoteMark():
                return self._note(index, part)
            case parts.Callout():
                return elements.callout(part, self.fill(part.title), self.fill(part.html))
            case parts.Slide():
                return elements.slide(self.text(part.title), self.fill(part.html))
            case parts.Table():
                return elements.table(part, self._numbers["tbl"][part.name], self.fill(part.html))
            case parts.Figure() if part.shown:
                return self._figure(index, part)
        return ""

    def _value_in_maths(self, expression: str, index: int) -> Quoted:
        if not (live := read_live(expression)):
            return Quoted(unescape(self._value(expression)))
        if live.is_control:
            remedy = r"Put the control in the sentence, and write \val{live(...)} here."
            raise SagenError("A control cannot stand in a formula.", remedy)
        return self._bindings.value(live, index)

    def _value(self, expression: str, sentence: str = "") -> str:
        keys = {
            name: self.post.names[name]
            for name in _WORD.findall(normalize("NFC", expression))
            if name in self.post.names
        }
        if not self.builts.keys() >= set(keys.values()):
            return ""  # that figure's own failure is reported
        files = {name: self.builts[key].values for name, key in keys.items()}

        def make() -> str:
            from sagen.site.values.expressions import evaluate

            names = {name: self._read_values(file) for name, file in files.items()}
            return evaluate(expression, sentence, names, [*self.post.names, *self.post.unused])

        return remember(self.templates.cache, ("value", expression, files), str, make)

    def _figure(self, index: int, part: parts.Figure) -> str:
        caption, use = self.fill(part.html), self.post.uses.get(index)
        if use is None or not (use.key in self.builts or use.image or use.video):
            return ""  # why is reported elsewhere
        built = self.builts.get(use.key)
        own_alt = built.still.alt if built and built.still else ""
        alt = self.text(escape(part.alt)) or own_alt or self.text(part.html) or use.id
        number = self._numbers["fig"][use.id]
        if built is None:
            self.figures[index] = show_file(self.post, use, number, caption, alt)
        elif built.still is None:
            remedy = "Give it a `draw` function, or use `/// values` to quote it without showing it."
            raise SagenError(f"The figure '{part.target}' draws nothing.", remedy)
        else:
            self.figures[index] = show_built(self.post, use, built, number, caption, alt)
        return self._story(index, part, use) if part.story else gap(index)

    def _story(self, index: int, part: parts.Figure, use: Use) -> str:
        figure, steps, self.steps[index] = self.figures[index], [], []
        for number, place in enumerate(part.steps, 1):
            step, settings, still = cast(parts.Step, self.parts[place]), "", None
            with self.at(step.line):
                settings = self._bindings.step(part, use, place)
            text = self.fill(step.html)
            if built := self.builts.get(use.steps.get(place, "")):
                name, alt = Use(f"{use.id}.step-{number}"), f"Figure {figure.number} at step {number}"
                self.steps[index].append(
                    still := show_built(self.post, name, built, figure.number, text, alt)
                )
            steps.append(elements.step(settings, still, text))
        return elements.story(figure, gap(index), steps)

    def _reference(self, index: int, part: parts.Reference) -> str:
        kind, name, bare = part.kind, part.name, part.kind in ("ref", "eqref")
        if bare:
            kind, _, name = name.partition(":")
        if kind == "post":
            other = self.post.others.get(index)
            return f'<a href="{rooted(other.path)}">{escape(other.title)}</a>' if other else ""
        if kind == "eq":
            anchor, number = self.formulas.lookup(name)
            text = {"ref": "{}", "eqref": "({})"}.get(part.kind, "Equation\xa0{}").format(escape(number))
        elif kind == "sec":
            headings = {heading.id.removeprefix("sec-"): heading for heading in self.post.document.headings}
            if name not in headings:
                raise SagenError(f"Unknown section '{name}'.", nearest(name, headings))
            anchor, text = headings[name].id, escape(self.text(headings[name].html))
        else:
            noun, numbers, name = "Figure" if kind == "fig" else "Table", self._numbers[kind], slugify(name)
            if name not in numbers:
                raise SagenError(f"Unknown {noun.lower()} '{name}'.", nearest(name, numbers))
            anchor, text = f"{kind}-{name}", str(numbers[name]) if bare else f"{noun}\xa0{numbers[name]}"
        return f'<a class="sg-ref" href="#{anchor}">{text}</a>'

    def _citation(self, part: parts.Citation) -> str:
        keys = [key.lower() for _, key, _ in part.works]
        if not all(key in self.post.works for key in keys):
            return escape(part.typed)
        works = [self.post.works[key] for key in keys]
        self.formulas.characters.update(*re.findall("<math.*?</math>", "".join(works)))
        numbers = [self.cited.setdefault(key, len(self.cited) + 1) for key in keys]
        return elements.citation(part, numbers, works, [self.post.authors[key] for key in keys])

    def _note(self, index: int, part: parts.NoteMark) -> str:
        if part.name not in self._note_texts:
            remedy = f"Add a paragraph that starts with [^{part.name}]: and gives its text."
            raise SagenError(
                f"Unknown note '{part.name}'.",
                nearest(part.name, self._note_texts) if self._note_texts else remedy,
            )
        if self.notes.count(_UNFINISHED) > DEEPEST:
            raise SagenError(f"Notes are nested more than {DEEPEST} deep.", "Refer to them from the text.")
        first = part.name not in self._note_numbers
        number = self._note_numbers.setdefault(part.name, len(self.notes) + 1)
        self.marks[index] = (number, first)
        if first:
            self.notes.append(_UNFINISHED)  # holds its place while notes inside it are numbered
            self.notes[number - 1] = self.fill(self._note_texts[part.name].html)
        return gap(index)

    def fits_margin(self, number: int) -> bool:
        """A side note sits inside a paragraph, so it can hold nothing but paragraphs of its own."""
        note = self.notes[number - 1]
        return not (_BLOCK.search(note) or OPEN in note or ' id="' in note)


def _is_control(expression: str) -> bool:
    with suppress(SagenError):  # reported when the value is written
        return bool((live := read_live(expression)) and live.is_control)
    return False
