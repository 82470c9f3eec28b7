"""The area under a curve, or between two."""

from __future__ import annotations

from typing import Any

from sagen.scene.marks.lines import check_uniform, stroke
from sagen.scene.plot import Marks, Plot, mark


@mark
def area(plot: Plot, /, x: Any, y: Any, y2: Any = None, **options: Any) -> Marks:
    """A tint from `y` to `y2`; or from `y` to zero, under a line `width` wide."""
    x, y, base = plot.values(x=x, y=y, y2=0 if y2 is None else y2)
    style = plot.style(options, alpha=0.25, width=2, dash="solid")
    check_uniform(plot, {name: style[name] for name in ("color", "alpha")}, "An area")
    yield plot.area(**plot.at(x, y), y2=plot.y(base), color=style["color"], alpha=style["alpha"])
    for edge in (y,) if y2 is None else (y, base) if options.keys() & {"width", "dash"} else ():
        yield from stroke(plot, [x, edge], style | {"alpha": 1})
