"""Where the new marks put things, against NumPy, matplotlib and exact answers."""

import imageio_ffmpeg
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpl_toolkits.mplot3d import proj3d

import sagen
from sagen.common.theme import LIGHT
from sagen.render.painting.resolve import color_code
from sagen.scene.templates import parse
from tests.figures.drawing import calls, in_data, laid_out, recorded, yielding


@settings(max_examples=12)
@given(st.integers(0, 999), st.integers(1, 40), st.booleans(), st.sampled_from([None, (-1, 2)]))
def test_a_histogram_is_numpys(tmp_path_factory, seed, bins, density, span):
    values = np.append(np.random.default_rng(seed).normal(size=200), [-1, 2])
    options = {"bins": bins, "density": density, "range": span}
    with laid_out(
        tmp_path_factory.mktemp("run"), lambda scene: scene.histogram(scene.axes(), values, **options)
    ) as scene:
        _, x, y, _, height, *_ = calls(scene).of("shapes")[0]
        middles, tops = in_data(scene, x, y - height / 2)
    counts, edges = np.histogram(values, **options)
    np.testing.assert_allclose(tops, counts, atol=1e-3 * counts.max())
    np.testing.assert_allclose(middles, (edges[1:] + edges[:-1]) / 2, atol=1e-3)


def test_contours_of_a_cone_are_circles(tmp_path):
    x, y = np.meshgrid(np.arange(60) + 0.5, np.arange(40) + 0.5)

    def draw(scene):
        scene.contours(scene.axes(), "cone", levels=[5, 12])

    with laid_out(tmp_path, draw, {"cone": np.hypot(x - 25, y - 18)}) as scene:
        ends = calls(scene).of("segments")[0]
        (x, y), (x2, y2) = in_data(scene, *ends[:2]), in_data(scene, *ends[2:4])
    assert set(np.hypot(x - 25, y - 18).round(1)) == {5, 12}
    assert np.hypot(x2 - x, y2 - y).sum() == pytest.approx(2 * np.pi * 17, rel=0.005)


def test_an_arrow_ends_at_its_vector_and_a_marker_points_along_its_angle(tmp_path):
    def draw(scene):
        (ax := scene.axes()).set(xlim=(0, 100), ylim=(5, 0))
        scene.arrows(ax, 10, 1, 20, 1, scale=2)
        scene.points(ax, 10, 1, shape="triangle", angle=np.arctan2(1, 20))

    with laid_out(tmp_path, draw) as scene:
        head, marker = calls(scene).of("shapes")
        assert np.ravel(in_data(scene, *head[1:3])) == pytest.approx([50, 3], abs=0.01)
    direction = np.arctan2(marker[2] - head[2], head[1] - marker[1])
    assert head[5] == pytest.approx(direction) and marker[5] == pytest.approx(direction)


def test_sizes_in_data_units_and_fitted_sizes(tmp_path):
    def draw(scene):
        (ax := scene.axes()).set(xlim=(0, 10), ylim=(0, 5), aspect="equal")
        scene.circles(ax, 3, 3, 1)
        scene.points(ax, 3, 3, radius=1)
        scene.rectangles(ax, 3, 3, 2, 4)
        scene.points(ax, [1, 2, 3], 1, size=[0, 50, 200], sizes=(0, 20))

    with laid_out(tmp_path, draw) as scene:
        *shapes, fitted = calls(scene).of("shapes")
        unit = scene.plots[0].box[2] / 10
    assert np.ravel([call[3:5] for call in shapes]) / unit == pytest.approx([2, 2, 2, 2, 2, 4], rel=1e-3)
    assert fitted[3] == pytest.approx([0, 10, 20])  # by area


def test_stacked_traces_add_up(tmp_path):
    def draw(scene):
        scene.trace(scene.axes(), ["a", "b"], stacked=True)

    with laid_out(tmp_path, draw, {"a": 1, "b": 5}, {"a": 2, "b": 1}) as scene:
        found = calls(scene)
        lower, upper = (in_data(scene, *call[:2])[1] for call in found.of("line")[:2])
    assert [*lower, *upper] == pytest.approx([1, 2, 0, 0, 6, 3, 2, 1], abs=1e-3)
    assert found.words() == ["b", "a"]


def test_a_trail_fades_and_does_not_cross_the_plot_when_its_point_wraps(tmp_path):
    def draw(scene):
        (ax := scene.axes()).set(xlim=(0, 1), ylim=(0, 1))
        scene.points(ax, "x", 0.5, trail=3)

    with laid_out(tmp_path, draw, *({"x": x} for x in (0.7, 0.8, 0.9, 0.0, 0.1))) as scene:
        x, y, _, _, _, colors, *_ = calls(scene).of("segments")[0]
        assert in_data(scene, x, y)[0] == pytest.approx([0.1, 0, 0.9], abs=1e-3)
    newest, wrapped, oldest = colors >> 24
    assert newest > oldest > wrapped == 0


def test_texts_choose_colours_and_label_items(tmp_path):
    def draw(scene):
        scene.points(ax := scene.axes(), [0, 1, 2], 0, by="kind", legend=True)
        scene.labels(ax, [0, 1, 2], 0, "kind")

    with laid_out(tmp_path, draw, {"kind": ["fox", "hare", "fox"]}) as scene:
        found = calls(scene)
        assert scene.series == {"fox": "blue", "hare": "orange"}
    assert found.words() == ["fox", "hare", "fox"]
    assert found.of("shapes")[0][-1].tolist() == [
        color_code(c) for c in (LIGHT.blue, LIGHT.orange, LIGHT.blue)
    ]


def test_three_dimensions_are_seen_as_matplotlib_sees_them_and_nearer_marks_come_later(tmp_path):
    xyz = np.random.default_rng(0).random((3, 12))

    def draw(scene):
        ax = scene.axes(projection="3d")
        ax.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1), box_aspect=(1, 1, 1), proj_type="ortho")
        ax.view_init(20, 50)
        for half in (xyz[:, :6], xyz[:, 6:]):
            scene.points(ax, *half[:2], z=half[2])

    with laid_out(tmp_path, draw) as scene:
        ours = np.concatenate([call[1:3] for call in calls(scene).of("shapes")], axis=1)
        x, y, depth = proj3d.proj_transform(*xyz, scene.scene.plots[0].get_proj())
    order = [
        np.argmin(np.abs((x - x.mean()) / x.std() - (at - ours[0].mean()) / ours[0].std())) for at in ours[0]
    ]
    assert np.corrcoef(ours[0], x[order])[0, 1] > 0.99999 and np.corrcoef(ours[1], y[order])[0, 1] < -0.99999
    assert np.diff(depth[order]).max() < 0.05 * np.ptp(depth)


def test_a_swap_is_seen_to_move(tmp_path):
    def draw(scene):
        scene.bars(scene.axes(), [0, 1, 2], "a")

    with laid_out(tmp_path, draw, {"a": [3, 2, 1]}, {"a": [1, 2, 3]}) as scene:
        _, x, y, _, height, *_ = calls(scene, 0.25).of("shapes")[0]
        assert np.ravel(in_data(scene, x, y - height / 2)) == pytest.approx([1.5, 1, 0.5, 1, 2, 3], abs=1e-3)
    with laid_out(tmp_path, draw, {"a": [3, 2, 1]}, {"a": [1, 2, 5]}) as scene:
        _, x, y, _, height, *_ = calls(scene, 0.25).of("shapes")[0]
        assert np.ravel(in_data(scene, x, y - height / 2)) == pytest.approx([0, 1, 2, 2.5, 2, 2], abs=1e-3)


def test_a_tweened_film_is_as_long_and_moves_in_every_frame(tmp_path):
    def draw(scene, run):
        (ax := scene.axes()).axis("off")
        scene.points(ax, "x", 0, size=30)

    figure = sagen.Figure(yielding({"x": 0}, {"x": 1}, {"x": 2}), draw, fps=3, tween=True)
    sagen.render(figure, tmp_path / "film.mp4", size=(640, 360))
    video = imageio_ffmpeg.read_frames(str(tmp_path / "film.mp4"))
    assert next(video)["duration"] == 1
    frames = (np.frombuffer(frame, np.uint8).reshape(360, 640, 3) for frame in video)
    steps = np.diff([np.nonzero(frame[..., 0] < 100)[1].mean() for frame in frames])
    assert steps == pytest.approx([steps[0]] * 20 + [0] * 9, abs=1) and steps[0] > 20


def test_the_line_that_made_the_frame_is_lit(tmp_path):
    def simulate():
        yield {"a": 1}
        # Nothing is made here.
        yield {
            "a": 2,
        }

    figure = sagen.Figure(simulate, lambda scene, run: scene.code(simulate))
    with recorded(figure, tmp_path).laid_out() as scene:
        for frame, expected in enumerate(['yield{"a":1}', 'yield{"a":2,}']):
            _, x, y, _, height, *_ = calls(scene, frame).of("shapes")[0]
            middle = in_data(scene, x, y)[1]
            lit = [t for t in scene.scene.plots[0].texts if abs(t.get_position()[1] - middle) < height / 2]
            assert "".join(text.get_text() for text in lit).replace(" ", "") == expected


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"$\frac{a}{b}$ = {a}", [r"$\frac{a}{b}$", " = ", "<a>"]),
        (r"$x_{a} = {a}$", ["${}x_{a} ={}$", "<a>"]),
        (r"$\pm{a:.1f}\%$", [r"${}\pm{}$", "<a>", r"${}\%{}$"]),
        ("${a}–${a}", ["$", "<a>", "–$", "<a>"]),
        ("${a} and ${a}, or $5", ["$", "<a>", " and $", "<a>", ", or $5"]),
    ],
)
def test_braces_in_maths_are_texs_unless_they_hold_a_value(text, parts):
    found = parse(text, is_value="a".__eq__)
    assert [part if isinstance(part, str) else f"<{part.source}>" for part in found] == parts
