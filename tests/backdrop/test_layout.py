"""Where axes, their limits and their legends end up."""

import itertools
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np
import pytest

import sagen
from sagen.backdrop.arrangement import arrange_subplots
from sagen.backdrop.restacking import restack
from tests.figures.drawing import laid_out


@contextmanager
def grid(*shape, **options):
    figure, axes = plt.subplots(*shape, figsize=(10, 5), **options)
    yield figure, axes
    plt.close(figure)


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        (lambda ax: ax.set_ylim(bottom=0), (0, 252)),
        (lambda ax: ax.set(ylim=(40, None)), (40, 250)),
        (lambda ax: ax.set_ylim(top=300), (37.5, 300)),
        (lambda ax: (ax.set_ylim(bottom=0), ax.invert_yaxis()), (252, 0)),
        (lambda ax: (ax.set_ylim(bottom=0), ax.set_ylim(top=1)), (0, 1)),
        (lambda ax: ax.set_ylim(0, 1), (0, 1)),
    ],
)
def test_the_side_that_was_not_set_takes_in_the_run(tmp_path, limit, expected):
    made = []

    def rising():
        yield from ({"n": n} for n in (50, 240))

    def draw(scene, run):
        made.append(ax := scene.axes())
        scene.trace(ax, "n")
        limit(ax)

    sagen.render(sagen.Figure(rising, draw), tmp_path / "frame.png")
    assert made[-1].get_ylim() == pytest.approx(expected)


@pytest.mark.parametrize(
    "add",
    [
        lambda figure, axes: figure.colorbar(axes[0].pcolormesh(np.eye(2)), ax=axes).ax,
        lambda figure, axes: figure.legend(loc="center right"),
        lambda figure, axes: figure.legend(loc="upper center"),
        lambda figure, axes: figure.legend(loc="center left", bbox_to_anchor=(1, 0.5)),
        lambda figure, axes: figure.add_axes((0.92, 0.1, 0.02, 0.8)),
    ],
)
def test_what_stands_beside_the_subplots_is_kept_clear_of_them(add):
    with grid(1, 3) as (figure, axes):
        axes[0].plot([0, 1], label="A line")
        beside = add(figure, axes)
        arrange_subplots(figure)
        box = beside.get_window_extent()
        assert box.x1 <= figure.bbox.x1 + 1 and not box.count_overlaps([ax.bbox for ax in axes])


@pytest.mark.parametrize(
    "options", [{"sharex": "col", "sharey": "row"}, {"width_ratios": (5, 1)}, {"label": "colour bar"}]
)
def test_a_grid_whose_arrangement_means_something_is_not_stacked(options):
    with grid(2, 2, **options) as (figure, axes):
        if "label" in options:
            figure.colorbar(axes[0, 0].pcolormesh(np.eye(2)), cax=axes[0, 1])
        assert restack(figure) < 300
        assert axes[0, 1].bbox.x0 > axes[0, 0].bbox.x1


def test_stacked_charts_keep_their_axis_names_and_leave_no_gap():
    with grid(2, 2, sharex=True, sharey=True) as (figure, axes):
        for ax in axes.flat:
            ax.set(xlabel="time", ylabel="volts")
            ax.label_outer()
        axes[1, 1].set_visible(False)
        restack(figure)
        shown = axes.flat[:3]
        assert {(ax.get_xlabel(), ax.get_ylabel()) for ax in shown} == {("time", "volts")}
        assert all(above.bbox.y0 > below.bbox.y1 for above, below in itertools.pairwise(shown))
        assert shown[-1].get_position().y0 < 0.15


def test_a_constrained_layout_is_the_same_to_the_last_bit_each_time(tmp_path):
    def draw(scene):
        for _ in range(3):
            top, bottom = scene.stack(2, 3, height=360)
            top.set_axis_off()
            bottom.set(yticks=[], xlabel="Steps")

    def places():
        with laid_out(tmp_path, draw) as found:
            axes = [ax for panel in found.scene.panels for ax in panel.figure.axes]
            return np.array([ax.get_position().extents for ax in axes]).tobytes()

    assert len({places() for _ in range(6)}) == 1
