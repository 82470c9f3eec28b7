"""What a mark is written with: `mark`, and the `Plot` that its function is given."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache, partialmethod, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from msgspec.structs import replace

from sagen.errors import SagenError, nearest
from sagen.scene import primitives, styles, templates
from sagen.scene.formulas import Evaluator, Formula, Numbers, Source, formula
from sagen.scene.maths import typeset
from sagen.scene.primitives import Mark, Primitive, Slot, Template, When
from sagen.scene.scales import color_of

if TYPE_CHECKING:
    from sagen.scene.scene import Scene

P = ParamSpec("P")
Marks = Iterable[Mark]
_CHANNELS = ("x", "y", "z", "x2", "y2", "z2", "color", "alpha", "width", "size", "angle", "key", "columns")


def mark(
    function: Callable[Concatenate[Plot, P], Marks | None],
) -> Callable[Concatenate[Scene, Axes, P], ScalarMappable | None]:
    """Make `function(plot, ...)`, which yields primitives, a mark to call as `function(scene, ax, ...)`.

    The mark takes `when`, and its errors carry its name. If its colours come from a value, it returns
    what matplotlib's `colorbar` takes.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def add(scene: Scene, ax: Axes, /, *args: Any, when: Any = None, **options: Any) -> ScalarMappable | None:
        try:
            plot = Plot(scene, ax, when, list(signature.parameters)[1:])
            _check_call(signature, args, options)
            scene.marks += list(function(plot, *args, **options) or ())
        except SagenError as error:
            if not error.cause.startswith("scene."):
                error.cause = f"scene.{function.__name__}: {error.cause}"
            raise
        return plot.mappable

    return add


def _check_call(signature: inspect.Signature, args: tuple[Any, ...], options: dict[str, Any]) -> None:
    try:
        signature.bind(None, *args, **options)
    except TypeError as error:
        names = [name for name in list(signature.parameters)[1:] if name != "options"]
        raise SagenError(
            f"{str(error).capitalize()}.", f"After the axes it takes: {', '.join(names)}."
        ) from None


class Plot:
    """One axes, as one mark sees it. `value` reads data, the scales turn that into pixels, and `path`,
    `area`, `segments`, `shapes`, `image` and `text` make primitives from channels."""

    def __init__(self, scene: Scene, ax: Axes, when: Any = None, options: Iterable[str] = ()) -> None:
        self.scene, self.data, self.ax = scene, scene.data, ax
        self.number, self.when = scene.plot_number(ax), self._when(when)
        self.options = [name for name in options if name != "options"]
        self.items = 1  # how many the mark has at the last frame
        self.mappable: ScalarMappable | None = None

    def _when(self, when: Any) -> When:
        if isinstance(when, tuple):
            if len(when) != 2:
                raise SagenError(f"`when` takes a name, or a name and one value, not {when!r:.40}.")
            return self.data.scalar(when[0]), when[1] if isinstance(when[1], str) else float(when[1])
        return None if when is None else (self.data.scalar(when),)

    @property
    def is_3d(self) -> bool:
        return self.ax.name == "3d"

    def value(self, given: Any, option: str = "value") -> Formula:
        """A value's name, a number, an array, or a list of names and numbers, ready for arithmetic."""
        if isinstance(given, Formula):
            return given
        if isinstance(given, list | tuple) and any(isinstance(item, str) for item in given):
            return formula("join", *(self.value(item, option) for item in given))
        try:
            if given is None:
                raise SagenError("It is None.")
            source = self.data.name(given) if isinstance(given, str) else self.data.constant(given)
            if isinstance(source, str) and isinstance(self.data.get(source, self.data.last), str):
                raise SagenError(f"'{source}' is a text.")
        except SagenError as error:
            error.cause = f"`{option}` takes a value's name, a number or an array. {error.cause}"
            raise
        return formula("read", source)

    def values(self, **given: Any) -> list[Any]:
        """The values that place the items. They have one length, except that one number stands for all."""
        found = {option: self.value(value, option) for option, value in given.items()}
        lengths = {option: n for option, value in found.items() if (n := len(self.last(value))) != 1}
        if len(set(lengths.values())) > 1:
            counts = " but ".join(f"{length} {option} values" for option, length in lengths.items())
            raise SagenError(f"There are {counts}.", "Give as many of each, or one for all.")
        self.items = max(lengths.values(), default=1)
        return list(found.values())

    def last(self, source: Source) -> Numbers:
        """What a source gives at the last recorded frame."""
        with np.errstate(all="ignore"):
            return Evaluator(self.data, self.data.last)(source)

    def shape(self, value: Formula) -> tuple[int, ...]:
        """A value's shape at the last recorded frame."""
        if value.op == "read" and isinstance(value.args[0], str):
            return tuple(np.shape(self.data.get(value.args[0], self.data.last)))
        return self.last(value).shape

    def x(self, value: Source) -> Any:
        """From data to pixels. A channel that ends in this is kept in view."""
        return formula("x", value)

    def y(self, value: Source) -> Any:
        """From data to pixels, which count down from the top."""
        return formula("y", value)

    def across(self, share: Source) -> Formula:
        """From a share of the axes' width to pixels."""
        return formula("across", share)

    def up(self, share: Source) -> Formula:
        return formula("up", share)

    def at(self, *place: Source, end: str = "") -> dict[str, Any]:
        """The channels that put items at (x, y) or (x, y, z) in data; with `end="2"`, their other ends."""
        if self.is_3d != (len(place) == 3):
            raise SagenError(
                "On 3-D axes it needs `z`." if self.is_3d else "`z` needs 3-D axes.",
                'Paths, points, segments and texts take `z`, on `scene.axes(projection="3d")`.',
            )
        return {along + end: formula(along, value) for along, value in zip("xyz", place, strict=False)}

    def style(self, options: dict[str, Any], **defaults: Any) -> dict[str, Any]:
        """The options that marks share, as channels. Of `width`, `size`, `dash`, `key` and `tooltip`, a
        mark takes those that it gives defaults for."""
        return styles.style(self, options, defaults)

    def template(self, text: str, labels: templates.Names = None, *, each: bool = False) -> Template:
        """A text with values in it. With `each` they may be arrays, with an entry for each item."""
        parts = list(templates.parse(text, labels, self.data.has))
        typeset([part for part in parts if isinstance(part, str)], ())  # so that a slip names this line
        for place, part in enumerate(parts):
            if isinstance(part, Slot):
                source = self.data.name(str(part.source)) if each else self.data.scalar(str(part.source))
                self.check_length(source, source)
                parts[place] = replace(
                    part, source=source, labels=part.labels or self.data.vocabulary(source)
                )
        return tuple(parts)

    def check_length(self, source: Source, option: str) -> None:
        if (length := len(self.last(source))) != 1 and length < self.items:
            raise SagenError(f"There are {self.items} items, but `{option}` has {length} values.")

    def _primitive(self, kind: type[Primitive], **given: Any) -> Primitive:
        given = {name: value for name, value in given.items() if value is not None}
        color = given.pop("color") if isinstance(given.get("color"), str) else "blue"
        channels = {name: _bare(given.pop(name)) for name in _CHANNELS if name in given}
        for name in given.keys() - kind.__struct_fields__:
            if given.pop(name):
                valid = [*_CHANNELS, *kind.__struct_fields__]
                raise SagenError(f"{kind.__name__} has no channel '{name}'.", nearest(name, valid))
        if self.is_3d and "z" not in channels and getattr(channels["x"], "op", "") != "across":
            raise SagenError("This mark is flat.", "On 3-D axes use paths, points, segments and texts.")
        return kind(channels=channels, color=color_of(color), plot=self.number, when=self.when, **given)

    path = partialmethod(_primitive, primitives.Path)
    area = partialmethod(_primitive, primitives.Area)
    segments = partialmethod(_primitive, primitives.Segments)
    shapes = partialmethod(_primitive, primitives.Shapes)
    image = partialmethod(_primitive, primitives.Image)
    text = partialmethod(_primitive, primitives.Text)


@lru_cache(1024)
def _bare(source: Source) -> Source:
    """A formula without the steps that only wrap a name or a number, which would cost time in each frame."""
    if not isinstance(source, Formula):
        return source if isinstance(source, str) else float(source)
    return (
        _bare(source.args[0]) if source.op == "read" else Formula(source.op, tuple(map(_bare, source.args)))
    )
