"""Scales for colours and sizes, with the limits that an author leaves to the run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import Colormap, to_hex, to_rgb

from sagen.backdrop.style import fixed
from sagen.common.theme import ROLES
from sagen.errors import SagenError, nearest
from sagen.scene.data import Survey
from sagen.scene.primitives import Scale

_STOPS = 33  # taken from a colormap


def is_color(color: Any) -> bool:
    return matplotlib.colors.is_color_like(color) and not isinstance(color, bool)


def is_colormap(colors: Any) -> bool:
    return isinstance(colors, Colormap) or (isinstance(colors, str) and colors in matplotlib.colormaps)


def is_continuous(colors: Any) -> bool:
    """Whether it is a colormap with too many colours to be taken as a list."""
    return is_colormap(colors) and matplotlib.colormaps.get_cmap(colors).N >= _STOPS


def color_of(color: Any, option: str = "color") -> str:
    if not is_color(color):
        raise SagenError(
            f"`{option}` takes a role or a colour such as '#ff8800', not {color!r:.40}.",
            "With a list or a colormap, `by` names the value that chooses."
            if is_colormap(color) or isinstance(color, list | tuple)
            else nearest(str(color), ROLES),
        )
    return to_hex(color)


def stops(colors: Any) -> tuple[str, ...]:
    """The colours of a list or a colormap. One colour is a ramp to it from the page's."""
    if is_colormap(colors):
        colormap = matplotlib.colormaps.get_cmap(colors)
        if colormap.N > _STOPS:
            colors = colormap(np.linspace(0, 1, _STOPS))
        else:
            colors = colormap(np.arange(colormap.N))
        return tuple(fixed(to_hex(color)) for color in colors)  # a colormap's white is not the page's
    if is_color(colors):
        return to_hex("grid"), to_hex(colors)
    if isinstance(colors, str) or not isinstance(colors, Sequence | np.ndarray) or not len(colors):
        raise SagenError(
            f"{colors!r:.40} is neither a list of colours nor a colormap.",
            nearest(str(colors), [*ROLES, *matplotlib.colormaps]),
        )
    return tuple(map(color_of, colors))


def color_scale(colors: Any, found: Survey, low: Any, high: Any, *, cells: bool = False) -> Scale:
    """Whole numbers are indices into a list; any others run through the colours from `low` to `high`.

    A raster's `cells` are indices only if they fit the list, as they may be counts.
    """
    shades, states = stops(colors), found.states
    listed = not is_color(colors) and not is_continuous(colors)
    if listed and low is None and high is None and (states or found.empty):
        if not cells:
            return Scale(0.0, 1.0, colors=shades, indexed=True)
        if len(shades) > 1 and (found.empty or (states[0] >= 0 and states[-1] < len(shades))):
            return Scale(0.0, len(shades) - 1.0, colors=shades, pinned=0)
        if len(states) == len(shades) > 2:
            nearest_state = np.abs(np.arange(states[0], states[-1] + 1)[:, None] - states).argmin(axis=1)
            return Scale(float(states[0]), float(states[-1]), colors=tuple(shades[i] for i in nearest_state))
    if is_colormap(colors) and not cells:  # a dot or a line in its darkest colours would be lost in the dark
        paler = tuple(map(_paler, shades))
        on_dark = _lightness("background") < 0.5
        return fitted(found, low, high, colors=paler if on_dark else shades, dark_colors=paler)
    return fitted(found, low, high, colors=shades)


def _lightness(color: str) -> float:
    return float(np.dot(to_rgb(color), (0.3, 0.59, 0.11)))


def _paler(color: str) -> str:
    """Mixed with more white the darker it is, so that a colormap keeps its order."""
    white = 0.45 * (1 - _lightness(color)) ** 2
    red, green, blue = (channel + (1 - channel) * white for channel in to_rgb(color))
    return fixed(to_hex((red, green, blue)))


def fitted(found: Survey, low: Any = None, high: Any = None, **output: Any) -> Scale:
    """A scale whose missing limits take in the run."""
    if not all(end is None or isinstance(end, int | float | np.number) for end in (low, high)):
        raise SagenError("`low` and `high` take numbers.")
    if low is not None and low == high:
        raise SagenError("`low` and `high` must differ.")
    least, most = (0.0, 1.0) if found.empty else (found.low, found.high)
    if least == most:
        least, most = min(least, 0), max(most, 1)
    pinned = None if (low is None) == (high is None) else int(low is None)
    if low is not None:
        least, most = low, (most if most > low else low + 1) if high is None else high
    elif high is not None:
        least, most = least if least < high else high - 1, high
    narrowest = min(1, found.narrowest / abs(most - least))
    return Scale(float(least), float(most), pinned=pinned, narrowest=narrowest, **output)
