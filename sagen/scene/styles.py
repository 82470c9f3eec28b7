"""The options that marks share: colour, opacity, width and size, each a constant or a value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from sagen.common.theme import SERIES
from sagen.errors import SagenError, nearest
from sagen.scene import guides
from sagen.scene.formulas import Formula, formula
from sagen.scene.primitives import Scale
from sagen.scene.scales import color_of, color_scale, fitted, is_color, is_continuous, stops

if TYPE_CHECKING:
    from sagen.scene.plot import Plot

DASHES = {"solid": (), "dashed": (6, 4), "dotted": (1.5, 3.5), "dashdot": (8, 3, 1.5, 3)}
_COLORING = ("color", "by", "low", "high", "colorbar", "legend")
# For each amount: the most that makes sense, and the power of it that the eye compares (a size's area).
_AMOUNTS = {"alpha": (1, 1), "width": (500, 1), "size": (2000, 2)}
_INVISIBLE = 0.5  # pixels


def choose(name: Any, options: Mapping[str, Any], what: str) -> Any:
    if not isinstance(name, str) or name not in options:
        raise SagenError(f"There is no {what} {name!r:.40}.", nearest(str(name), options))
    return options[name]


def refuse(given: Mapping[str, Any], names: str, reason: str, hint: str = "") -> None:
    """Stop at any of these options that is given, since it would have no effect."""
    for name in names.split():
        if given.get(name) is not None:
            raise SagenError(f"`{name}` has no effect {reason}.", hint)


def style(plot: Plot, options: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    defaults = {"alpha": 1} | defaults
    amounts = [name for name in _AMOUNTS if name in defaults]
    valid = {*_COLORING, *defaults, *(f"{name}s" for name in amounts), *plot.options, "when"}
    if unknown := sorted(options.keys() - valid):
        raise SagenError(f"It has no option `{unknown[0]}`.", _options_like(unknown[0], valid))
    for name in amounts:
        if name not in options:
            refuse(options, f"{name}s", f"without `{name}`", f"Name the value to fit in `{name}`.")
    given = defaults | options
    coloring = {name: options[name] for name in _COLORING if name in options}
    found = {"color": colored(plot, defaults.get("color", "blue"), **coloring)}
    found |= {name: _amount(plot, name, given[name], given.get(f"{name}s")) for name in amounts}
    if "dash" in given:
        found["dash"] = choose(given["dash"], DASHES, "dash")
    if given.get("key") is not None:
        found["key"] = plot.value(given["key"], "key")
        plot.check_length(found["key"], "key")
    if given.get("tooltip"):
        found["tooltip"] = plot.template(given["tooltip"], each=True)
    return found


def _options_like(name: str, valid: set[str]) -> str:
    guess = nearest(name, valid)
    return f"{guess if guess.startswith('Did') else ''} It takes: {', '.join(sorted(valid))}.".strip()


def colored(
    plot: Plot, usual: Any, color: Any = None, by: Any = None, low: Any = None, high: Any = None,
    colorbar: str | bool = False, legend: Any = None, *, cells: bool = False,
) -> Any:  # fmt: skip
    """One colour, or the channel that takes `by` through a list of them or a colormap."""
    if by is None and isinstance(color, str) and not is_color(color) and plot.data.has(color):
        color, by = None, color
    if (
        by is None
        and isinstance(color, list | np.ndarray)
        and not is_color(color)
        and len(color) == plot.items
    ):
        by = np.arange(plot.items)
    if by is None:
        if colorbar:
            raise SagenError("A colour bar needs colours that come from a value.", "Name the value in `by`.")
        refuse({"low": low, "high": high}, "low high", "on one colour", "Name a value in `by`.")
        color = color_of(usual if color is None else color)
        guides.add_legend(plot, legend, (color,))
        return color
    by, words = _categories(plot, by)
    plot.check_length(by, "by")
    if len(shape := plot.shape(by)) > 1 and np.prod(shape) != plot.items:
        raise SagenError(f"A colour comes from one number for each item, not from the shape {shape}.")
    found = plot.data.survey(by)
    if color is None:
        few = found.states and found.low >= 0 and found.high < len(SERIES) and low is None and high is None
        color = SERIES if few else "viridis"
    scale = color_scale(color, found, low, high, cells=cells)
    number = plot.scene.add_scale(scale, free=not scale.indexed and (low is None or high is None))
    plot.mappable = plot.scene.mappables[number] = guides.mappable(scale)
    if legend:
        guides.add_legend(plot, words if legend is True else legend, _named(color, legend), legend is True)
    if colorbar:
        guides.add_colorbar(plot, number, "" if colorbar is True else colorbar)
    return formula("scale", number, by)


def _named(colors: Any, legend: Any) -> tuple[str, ...]:
    """The colours that a legend's names stand for, in the order that the author gave them."""
    if is_continuous(colors):
        raise SagenError(
            "`legend` names the colours of a list, and these come from a colormap.",
            "Give a list with a colour for each name, or use `colorbar`.",
        )
    is_one_name = isinstance(legend, str) or (isinstance(legend, list | tuple) and len(legend) == 1)
    return (color_of(colors),) if is_one_name and is_color(colors) else stops(colors)


def _categories(plot: Plot, by: Any) -> tuple[Formula, tuple[str, ...]]:
    """`by` as numbers, and the texts that they stand for if it holds texts."""
    if isinstance(by, list | tuple) and any(isinstance(item, str) and not plot.data.has(item) for item in by):
        by = np.array(by)
    value = plot.value(by, "by")
    name = value.args[0] if value.op == "read" else None
    return value, plot.data.vocabulary(name) if isinstance(name, str) else ()


def _amount(plot: Plot, name: str, given: Any, between: Any) -> Formula:
    value, (most, power) = plot.value(given, name), _AMOUNTS[name]
    plot.check_length(value, name)
    found = plot.data.survey(value)
    if between is not None:
        if np.shape(between) != (2,) or not all(
            isinstance(e, int | float) and 0 <= e <= most for e in between
        ):
            raise SagenError(
                f"`{name}s` takes the least and the most, from 0 to {most}, not {between!r:.40}."
            )
        scale: Scale = fitted(found, range=(*between, power))
        return formula("scale", plot.scene.add_scale(scale, free=True), value)
    unseen = name == "size" and 0 < found.high < _INVISIBLE and not isinstance(given, int | float)
    if not found.empty and (found.low < 0 or found.high > most or unseen):
        example = "(0.2, 1)" if name == "alpha" else "(1, 6)" if name == "width" else "(4, 20)"
        span = f"{found.low:.3g}" + (f" to {found.high:.3g}" if found.low < found.high else "")
        raise SagenError(
            f"`{name}` takes {'0 to 1' if name == 'alpha' else 'pixels'}, and this is {span}.",
            f"To fit a value to a range, add `{name}s={example}`.",
        )
    return value
