"""Laying a panel out once and for all, at the size that it is given."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.layout_engine import (
    ConstrainedLayoutEngine,
    LayoutEngine,
    PlaceHolderLayoutEngine,
    TightLayoutEngine,
)
from matplotlib.transforms import Bbox, BboxTransformTo

_AT_THE_EDGE = 0.06  # shares of the figure
_WIDEST_MARGIN = 0.45
_PLACES = 2**30  # across a figure, at which an edge may lie. No round share is halfway between two of them


def keep_margins(figure: Figure, margins: tuple[float, ...], has_texts: bool) -> None:
    """Keep clear these shares of a figure, at its left, bottom, right and top.

    Axes that were placed by hand stay there, and may fill the picture, unless marks write on them.
    """
    room = Bbox.from_extents(margins[0], margins[1], 1 - margins[2], 1 - margins[3])
    engine = figure.get_layout_engine()
    if isinstance(engine, ConstrainedLayoutEngine) and tuple(engine.get()["rect"]) == (0, 0, 1, 1):
        engine.set(rect=room.bounds)
    places = {ax: ax.get_position(original=True) for ax in figure.axes if has_texts and is_placed_by_hand(ax)}
    for ax, place in places.items():
        ax.set_position(place.transformed(BboxTransformTo(room)))


def arrange_subplots(figure: Figure) -> None:
    engine = figure.get_layout_engine()
    if engine is None or isinstance(engine, PlaceHolderLayoutEngine):
        left, bottom, right, top = _room(figure)
        # Only the constrained layout can place a colour bar that several axes share.
        if any(ax.get_label() == "<colorbar>" and not ax.get_subplotspec() for ax in figure.axes):
            engine = ConstrainedLayoutEngine(rect=(left, bottom, right - left, top - bottom))
        else:
            engine = TightLayoutEngine(pad=0.6, rect=(left, bottom, right, top))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        _run_layout(engine, figure)
    figure.set_layout_engine("none")
    for ax in figure.axes:
        ax.apply_aspect()
        for inset in ax.child_axes:  # such as a colour bar, which follows its axes only when that is drawn
            locate: Any = inset.get_axes_locator()
            if locate:
                inset.apply_aspect(locate(inset, figure.canvas.get_renderer()))  # type: ignore[attr-defined]


def _run_layout(engine: LayoutEngine, figure: Figure) -> None:
    """Lay a figure out, the same way each time.

    The last bits of a constrained layout depend on where its solver's variables lie in memory. They would
    decide which way an edge is rounded to a pixel, so they are dropped.
    """
    engine.execute(figure)
    if isinstance(engine, ConstrainedLayoutEngine):
        for ax in [ax for ax in figure.axes if ax.get_in_layout()]:
            ax.set_position(Bbox(np.round(ax.get_position(original=True).get_points() * _PLACES) / _PLACES))
            ax.set_in_layout(True)


def is_placed_by_hand(ax: Any) -> bool:
    return not ax.get_subplotspec() and ax.get_label() != "<colorbar>"


def _room(figure: Figure) -> list[float]:
    """What is left for the subplots by the legends and axes around them, of which a layout knows nothing."""
    axes: list[Any] = figure.axes
    subplots = [ax.get_position() for ax in figure.axes if ax.get_subplotspec()]
    beside: list[Any] = [
        ax.get_tightbbox()
        for ax in axes
        if is_placed_by_hand(ax)
        and not ax.get_axes_locator()
        and not ax.get_position().count_overlaps(subplots)
    ]
    for legend in figure.legends:
        if legend.get_visible() and (box := _brought_inside(legend, figure)):
            beside.append(box)
    margins = np.zeros(4)
    for box in filter(None, beside):
        x0, y0, x1, y1 = box.transformed(figure.transFigure.inverted()).extents
        needed = np.array([x1, y1, 1 - x0, 1 - y0])
        if needed.min() < _WIDEST_MARGIN:
            margins[needed.argmin()] = max(margins[needed.argmin()], needed.min())
    return [*margins[:2], *(1 - margins[2:])]


def _brought_inside(legend: Any, figure: Figure) -> Bbox | None:
    """A legend's box, if it is at the edge. Scripts put it beyond, and have `savefig` enlarge the picture."""
    box = legend.get_window_extent()
    shift = np.maximum(-box.min, 0) + np.minimum(figure.bbox.max - box.max, 0)
    if shift.any():
        anchor = legend.get_bbox_to_anchor().translated(*shift)
        legend.set_bbox_to_anchor(anchor.transformed(figure.transFigure.inverted()), figure.transFigure)
        box = box.translated(*shift)
    gaps = np.array([box.min, figure.bbox.max - box.max]) / figure.bbox.size
    return box if gaps.min() < _AT_THE_EDGE else None
