"""An option changes the picture as it says, or is refused."""

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import Rectangle

import sagen
from tests.figures.drawing import calls, in_data, laid_out, painted

X, Y = np.array([0.0, 1, 2, 3]), np.array([1.0, 3, 2, 4])
GRID = np.add.outer(np.zeros(3), np.arange(12.0))
FRAMES = [{"a": i, "b": 3 - i, "x": X + i, "y": Y, "id": np.roll(X, i), "grid": GRID} for i in range(4)]
TREE = [[0, 1], [1, 2], [1, 3]]
COLORS = ["#ff0000", "#00ff00", "#0000ff", "#ff00ff"]


def on_axes(draw):
    return lambda scene: draw(scene, scene.axes())


def hexes(codes):
    return ["#" + int(code).to_bytes(4, "little")[:3].hex() for code in codes]


@pytest.mark.parametrize(
    ("mark", "args", "options", "message"),
    [
        ("trace", ["a"], {"window": 2, "x": "b"}, "`x` has no effect"),
        ("trace", ["a"], {"window": True}, "number of frames"),
        ("trace", [["a", "b"]], {"stacked": True, "dash": "dashed"}, "`dash` has no effect"),
        ("trace", [["a", "b"]], {"stacked": True, "by": "a"}, "`by` has no effect"),
        ("trace", [["a", "b"]], {"legend": "Both"}, "two colours"),
        ("trace", ["a"], {"legend": True, "label": "{a}"}, "cannot show the value"),
        ("area", [X, Y], {"by": "y"}, "one `color`"),
        ("histogram", ["x"], {"by": "y"}, "one `color`"),
        ("histogram", ["x"], {"bins": [0, 1, 2], "range": (0, 9)}, "`range` has no effect"),
        ("path", [X, Y], {"fill": True, "alpha": Y / 4}, "one `alpha`"),
        ("path", [X, Y], {"closed": True, "by": [0, 1, 2]}, "4 items"),
        ("path", [X, Y], {"order": [3, 0, 1], "by": [0, 1, 2]}, "4 items"),
        ("path", [X, Y], {"order": [1, 2, 3, 4]}, "names point 4"),
        ("segments", [X, Y, TREE], {"by": "y"}, "each of the 4 points"),
        ("segments", [X, Y], {"x2": Y, "z2": X}, "`z2` has no effect"),
        ("points", [X, Y], {"low": 0}, "`low` has no effect"),
        ("points", [X, Y], {"sizes": (4, 20)}, "`sizes` has no effect"),
        ("points", [X, Y], {"size": 9, "radius": 1}, "`size` has no effect"),
        ("points", [X, Y], {"width": 3}, "`width` has no effect"),
        ("points", [X, Y], {"angle": "y"}, "`angle` has no effect"),
        ("points", [X, Y], {"key": [0, 1]}, "`key` has 2"),
        ("points", [X, Y], {"when": ("a", 1, 2)}, "`when` takes"),
        ("points", [X, Y], {"by": "y", "color": "viridis", "legend": ["Low", "High"]}, "colormap"),
        ("points", ["x", "y"], {"trail": 2, "key": "id"}, "change places"),
        ("arrows", [X, Y, 1, 1], {"scale": [1, 2]}, "`scale` has 2"),
        ("circles", [X, Y, 1], {"width": 3}, "`width` has no effect"),
        ("rectangles", [X, Y, 1, 1], {"angle": 1}, "equal aspect"),
        ("contours", ["grid"], {"by": "a"}, "`by` has no effect"),
        ("raster", ["grid"], {"labels": {"grid": ["A"]}}, "`labels` has no effect"),
        ("text", ["A"], {"at": "top bottom"}, "one height"),
        ("text", ["A"], {"bold": True, "mono": True}, "`bold` has no effect"),
        ("text", ["A"], {"z": 1}, "`x` takes"),
        ("end_label", ["A", "x", "y"], {}, "one point"),
        ("table", [["A"], [["B"]] * 5], {"colors": COLORS}, "each of the 5 rows"),
    ],
)
def test_an_option_that_cannot_be_shown_is_refused(tmp_path, mark, args, options, message):
    with pytest.raises(sagen.SagenError, match=message):
        painted(tmp_path, lambda scene: getattr(scene, mark)(scene.axes(), *args, **options), *FRAMES)


@pytest.mark.parametrize(
    "draw",
    [
        lambda scene, ax: scene.rule(ax, y=1),
        lambda scene, ax: scene.end_label(ax, "A", 1, 1),
        lambda scene, ax: scene.axis(ax, "x", "a", 9),
    ],
)
def test_flat_marks_are_refused_in_3d(tmp_path, draw):
    with pytest.raises(sagen.SagenError, match="3-D"):
        painted(tmp_path, lambda scene: draw(scene, scene.axes(projection="3d")), *FRAMES)


def turned(ax):
    ax.add_patch(Rectangle((1, 1.7), 3, 0.6, angle=30, rotation_point="center", color=COLORS[0]))


PAIRS = {
    "a rectangle's angle": (
        lambda scene, ax: scene.rectangles(ax, 2.5, 2, 3, 0.6, angle=np.pi / 6, color=COLORS[0]),
        lambda scene, ax: turned(ax),
    ),
    "a colour for each point of a path": (
        lambda scene, ax: scene.path(ax, X, Y, color=COLORS, width=9),
        lambda scene, ax: [ax.plot(X[i : i + 2], Y[i : i + 2], c=COLORS[i], lw=9) for i in range(3)],
    ),
    "a colour for each contour": (
        lambda scene, ax: scene.contours(
            ax, GRID, levels=[1, 2, 10], color=COLORS[:3], extent=(0, 4, 0, 5), width=6
        ),
        lambda scene, ax: ax.contour(
            GRID, [1, 2, 10], colors=COLORS[:3], extent=(0, 4, 0, 5), origin="upper", linewidths=6
        ),
    ),
}


@pytest.mark.parametrize("kind", PAIRS)
def test_an_option_draws_what_matplotlib_would_on_an_inverted_axis(tmp_path, kind):
    def picture(draw):
        def framed(scene, ax):
            ax.set(xlim=(0, 5), ylim=(5, 0), aspect="equal")
            draw(scene, ax)

        return painted(tmp_path, on_axes(framed))

    blank, ours, theirs = map(picture, (lambda scene, ax: None, *PAIRS[kind]))
    ink = (np.abs(theirs - blank).max(axis=2) > 100).sum()
    assert (np.abs(ours - theirs).max(axis=2) > 140).sum() < 0.1 * ink


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda s, ax: s.raster(ax, [[0, 2, 6]], colors=COLORS[:3], legend=["A", "B", "C"]), "ABC"),
        (lambda s, ax: s.raster(ax, [[0, 1]], colors=COLORS[0], legend="A"), "A"),
        (lambda s, ax: s.trace(ax, ["a", "b"], color=COLORS[:2], legend=["A", "B"]), "AB"),
        (lambda s, ax: s.trace(ax, "a", color=COLORS[0], legend=True), "a"),
    ],
)
def test_a_legend_has_the_colours_in_the_order_given(tmp_path, draw, expected):
    with laid_out(tmp_path, on_axes(draw), *FRAMES) as scene:
        (legend,) = scene.scene.panels[0].figure.legends
        assert [text.get_text() for text in legend.texts] == list(expected)
        assert [to_hex(line.get_color()) for line in legend.legend_handles] == COLORS[: len(expected)]


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda s, ax: (ax.set_xlim(-9, 1), s.trace(ax, "a", window=2)), (-9, 1)),
        (lambda s, ax: (s.trace(ax, "a", window=3), s.trace(ax.twinx(), "b", window=2)), (-3, 0)),
        (lambda s, ax: (s.trace(ax, "a", window=2), s.trace(ax, "b", window=3)), (-3, 0)),
        (lambda s, ax: (ax.invert_xaxis(), s.trace(ax, "a", window=2)), (0, -2)),
        (lambda s, ax: (ax.set_xlim(2, 5), s.raster(ax, "grid")), (2, 5)),
    ],
)
def test_a_mark_keeps_the_limits_set_before_it(tmp_path, draw, expected):
    with laid_out(tmp_path, on_axes(draw), *FRAMES) as scene:
        assert scene.scene.plots[0].get_xlim() == expected


def drawn(folder, draw):
    with laid_out(folder, on_axes(draw), *FRAMES) as scene:
        return calls(scene)


def test_only_cells_in_view_have_texts(tmp_path):
    found = drawn(tmp_path, lambda s, ax: (s.raster(ax, "grid", text="{grid:d}"), ax.set_xlim(2, 4)))
    assert found.words() == ["2", "3"] * 3


def test_labels_give_words_to_items_and_to_the_tooltips_of_cells(tmp_path):
    def draw(scene, ax):
        scene.raster(ax, "grid", tooltip="{grid}", labels={"grid": "abcdefghijkl"})
        assert scene.marks[0].tooltip[0].labels[1] == "b"
        scene.labels(ax, X, 1, "y", labels={"y": "vwxyz"})

    assert drawn(tmp_path, draw).words() == list("wyxz")


def test_a_dash_gives_a_band_its_edges(tmp_path):
    lines = drawn(tmp_path, lambda scene, ax: scene.area(ax, X, Y, Y + 1, dash="dashed")).of("line")
    assert [line[4] for line in lines if line[3]] == [(6, 4)] * 2


def test_traces_share_one_colour_bar(tmp_path):
    found = drawn(tmp_path, lambda s, ax: s.trace(ax, ["a", "b"], by="a", color="plasma", colorbar=True))
    assert len(found.of("image")) == 1


@pytest.mark.parametrize("indexing", ["xy", "ij"])
def test_arrows_fit_the_cells_of_either_kind_of_grid(tmp_path, indexing):
    x, y = np.meshgrid(X * 2, [0, 1, 2], indexing=indexing)
    with laid_out(tmp_path, on_axes(lambda s, ax: s.arrows(ax, x, y, x * 0 + 7, y * 0))) as scene:
        (heads,) = calls(scene).of("shapes")
        assert in_data(scene, *heads[1:3])[0] == pytest.approx(x.ravel() + 1.9)


def test_a_rule_of_matplotlib_is_labelled_at_its_end(tmp_path):
    def draw(scene, ax):
        ax.axhline(2, label="Mean")
        ax.set(xlim=(0, 50), ylim=(0, 4))
        scene.end_labels(ax)

    with laid_out(tmp_path, on_axes(draw)) as scene:
        ((_, left, baseline, *_),) = calls(scene).of("text")
        assert in_data(scene, left, baseline) == pytest.approx((50.5, 2), abs=0.4)


def test_a_line_of_matplotlib_keeps_its_dashes_and_markers_in_3d(tmp_path):
    def draw(scene):
        ax = scene.axes(projection="3d")
        ax.plot(X, Y, X, "s--", color=COLORS[0])
        scene.points(ax, 1, 1, z=1)

    with laid_out(tmp_path, draw) as scene:
        found = calls(scene)
    assert {call[6] for call in found.of("segments") if COLORS[0] in hexes(call[5])} == {(6, 4)}
    assert {len(call[0]) for call in found.of("shapes") if COLORS[0] in hexes(call[-1])} == {4}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda ax: ax.view_init(30, 30, 30), "roll"),
        (lambda ax: ax.set_box_aspect((3, 1, 1)), "box aspect"),
    ],
)
def test_a_view_that_marks_would_not_follow_is_refused(tmp_path, change, message):
    def draw(scene):
        scene.points(ax := scene.axes(projection="3d"), X, Y, z=X)
        change(ax)

    with pytest.raises(sagen.SagenError, match=message):
        painted(tmp_path, draw)


def test_an_x_axis_on_top_cannot_follow_values(tmp_path):
    with pytest.raises(sagen.SagenError, match="at the bottom"):
        drawn(tmp_path, lambda scene, ax: scene.axis(ax.twiny(), "x", 0, "a"))


def test_an_area_reaches_zero_on_a_log_scale_from_either_edge(tmp_path):
    def picture(draw):
        return painted(tmp_path, on_axes(lambda s, ax: (ax.set(yscale="log", ylim=(0.5, 5)), draw(s, ax))))

    ours = picture(lambda scene, ax: scene.area(ax, X, 0, Y, color=COLORS[0], alpha=1))
    theirs = picture(lambda scene, ax: ax.fill_between(X, 0, Y, color=COLORS[0], zorder=9))
    assert (np.abs(ours - theirs).max(axis=2) > 140).mean() < 0.01


def test_a_colour_bar_is_clear_of_a_twin_axis(tmp_path):
    def draw(scene, ax):
        scene.points(ax, X, Y, by=Y, color="plasma", colorbar=True)
        ax.twinx().set(ylim=(0, 1000), ylabel="Twin")

    with laid_out(tmp_path, on_axes(draw)) as scene:
        twin = scene.scene.panels[0].figure.axes[1]
        assert twin.yaxis.get_tightbbox().x1 < scene.scene.plots[1].bbox.x0 < scene.width - 30


def test_an_inverted_axis_in_3d_turns_the_picture_over(tmp_path):
    def heights(*limits):
        def draw(scene):
            ax = scene.axes(projection="3d")
            ax.set_zlim(*limits) if limits else ax.invert_zaxis()
            scene.points(ax, [0, 0], [0, 0], z=[0, 10], color=COLORS[:2])

        with laid_out(tmp_path, draw) as scene:
            return {
                hexes(call[-1])[i]: y for call in calls(scene).of("shapes") for i, y in enumerate(call[2])
            }

    assert heights() == heights(10, 0) != heights(0, 10)
