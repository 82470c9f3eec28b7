"""What only the browser's painter does: limits that follow a reader, crowds, turning and items' tooltips."""

import numpy as np
import pytest

import sagen
from sagen.render.stills import write_png
from tests.figures.drawing import recorded, yielding
from tests.figures.gallery import State, start, step
from tests.player.driving import Reader, unlike


class Growing(sagen.State):
    size: float = sagen.slider(1.0, low=0.01, high=5, restart=True, label="Size")
    pop: float
    xy: sagen.Floats = sagen.recorded(2)
    heat: sagen.Floats = sagen.recorded((2, 2))


@sagen.kernel
def begin(s):
    s.pop = 1


@sagen.kernel
def grow(s):
    s.pop *= 1 + 0.5 * s.size
    s.xy[0], s.xy[1] = s.size * s.frame, 1 + s.frame % 3
    s.heat[0, 0], s.heat[0, 1], s.heat[1, 0], s.heat[1, 1] = s.size, 2 * s.size, 3 * s.size, 4.5 * s.size


@pytest.fixture(scope="module")
def growing(tmp_path_factory):
    def draw(scene, run):
        equal, log, fixed = (scene.axes() for _ in range(3))
        equal.set_aspect("equal")
        equal.scatter([1, 2], [1, 2])
        equal.bar([3], [1])
        scene.points(equal, "xy[0]", "xy[1]")
        log.set(yscale="log", xlim=(0, 10))
        scene.trace(log, "pop")
        fixed.set(xlim=(0, 1), ylim=(0, 1))
        scene.points(fixed, "xy[0]", "xy[1]")
        scene.raster(scene.axes(), "heat", colors="viridis", colorbar=True)

    path = tmp_path_factory.mktemp("growing") / "page.html"
    sagen.render(sagen.Figure(sagen.Live(Growing, begin, grow, frames=10), draw), path)
    return path


def limits(reader):
    """Of the colours, the equal axes' x and y, and the log axis."""
    return reader.ask("""(() => {
        const { stage } = player, { overlays } = stage;
        let found;
        stage.overlays = [{ mark: { plot: 0 }, region: {}, update: (at) => (found = at.limits) }];
        player.show();
        stage.overlays = overlays;
        return found.filter((_, number) => stage.layout.scales[number].follows); })()""")


def test_what_a_reader_does_stays_in_view_and_keeps_its_contrast(growing, open_page):
    usual, large, small = (
        limits(Reader(open_page(growing, f"?figure=size:{size}", reduced_motion="reduce")))
        for size in (1, 5, 0.01)
    )
    colors, x, y, log = large
    assert colors == [0, 22.5] and 50 < x[1] < 53 and 3.5**10 < log[1] < 2 * 3.5**10
    assert np.ptp(x) / np.ptp(y) == pytest.approx(np.ptp(usual[1]) / np.ptp(usual[2]))
    assert usual[0] == [0, 4.5] and small[0] == pytest.approx([0.01, 0.045])


def test_limits_only_grow_while_a_slider_is_held(growing, open_page):
    reader = Reader(open_page(growing, reduced_motion="reduce"))
    slider, tops = "input[type=range]:not([data-part])", []
    reader.page.mouse.move(*reader.spot(slider, (0.2, 0.5)))
    reader.page.mouse.down()
    for share in (0.5, 0.9, 0.6, 0.3):
        reader.page.mouse.move(*reader.spot(slider, (share, 0.5)))
        reader.settle()
        tops.append(limits(reader)[1][1])
    reader.page.mouse.up()
    reader.settle()
    assert tops[0] < tops[1] == tops[2] == tops[3] > 2 * limits(reader)[1][1]


def test_a_crowd_on_the_canvas_is_the_films_picture(tmp_path, open_page):
    x, y, u = np.random.default_rng(0).random((3, 600))

    def draw(scene, run):
        scene.points(scene.axes(), "x", y, by=u, color="viridis", size=3 + 9 * u, alpha=0.6)
        scene.arrows(scene.axes(), "x", y, u / 9, 0.04, color="orange")
        scene.path(scene.axes(projection="3d"), np.sort(x), y, z="x")
        scene.text(scene.axes(), r"$\sum_i x_i^2$ = {x[0]:.1f}", 0.5, 0.5, size=40)

    figure = sagen.Figure(yielding({"x": x}, {"x": x}), draw)
    for name in ("page.html", "last.png"):
        sagen.render(figure, tmp_path / name)
    reader = Reader(open_page(tmp_path / "page.html", reduced_motion="reduce", device_scale_factor=2))
    assert unlike(reader.picture(), tmp_path / "last.png") < 0.005
    assert reader.ask("Boolean(player.stage.renderer.layer)")


def drifting(speed=sagen.slider(1.0, low=0, high=2), mode=sagen.choice("Fast", ["Slow", "Fast"])):
    x = np.array([0.0, 1, 2])
    for _ in range(8):
        x = x + speed
        yield {"x": x, "y": x**2, "lead": x[2], "kind": ["fox", "hare", "fox"]}


def test_a_plain_function_that_runs_live_has_the_films_picture_and_motion(tmp_path, open_page):
    def draw(scene, run):
        scene.points(ax := scene.axes(), "x", "y", by="kind", size=30, trail=4)
        scene.labels(ax, "x", "y", "kind", size=30, when=("mode", "Fast"))
        scene.trace(scene.axes(), ["lead", "speed"], stacked=True)

    figure = sagen.Figure(drifting, draw, tween=True, fps=2, live=True)
    sagen.render(figure, tmp_path / "page.html")
    reader = Reader(open_page(tmp_path / "page.html", reduced_motion="reduce", device_scale_factor=2))
    with recorded(figure, tmp_path).frames("light", None, ()) as paint:
        for position in (7, 6.5):
            write_png(paint(position), tmp_path / f"{position}.png")
    assert (
        unlike(reader.picture(), tmp_path / "7.png") < 0.01 < unlike(reader.picture(), tmp_path / "6.5.png")
    )
    reader.ask("(run.position = 6.5, player.stage.paint(run), player.show = () => (player.request = null))")
    assert unlike(reader.picture(), tmp_path / "6.5.png") < 0.01


def test_the_reader_turns_a_still_plot_by_pointer_or_keys(tmp_path, open_page):
    def view(azimuth, name):
        def draw(scene, run):
            (ax := scene.axes(projection="3d")).view_init(30, azimuth)
            scene.path(ax, [0, 1, 1, 0], [0, 0, 1, 1], z=[0, 1, 0, 2], width=8)

        sagen.render(sagen.Figure(lambda: {}, draw), tmp_path / name)

    view(-60, "page.html"), view(-96, "turned.png")
    reader = Reader(open_page(tmp_path / "page.html", reduced_motion="reduce"))
    assert unlike(reader.picture(), tmp_path / "turned.png") > 0.2
    x, y = reader.spot(".sg-region", (0.5, 0.5))
    reader.page.mouse.move(x, y), reader.page.mouse.down()
    reader.page.mouse.move(x + 60, y, steps=3), reader.page.mouse.up()
    reader.page.locator(".sg-region").press("ArrowRight")
    reader.page.locator(".sg-region").blur()
    assert unlike(reader.picture(), tmp_path / "turned.png") < 0.02


def test_the_item_under_the_pointer_has_its_tooltip(tmp_path, open_page):
    def draw(scene, run):
        (ax := scene.axes()).set(xlim=(0, 4), ylim=(0, 1))
        scene.raster(ax, "grid", extent=(3, 4, 0, 1), tooltip="cell {grid}")
        scene.points(ax, [1, 2], 0.5, tooltip="<b>{name}: {mass:.1f}")

    values = {"name": ["Io", "Europa"], "mass": [8.93, 4.8], "grid": [[7], [9]]}
    sagen.render(sagen.Figure(lambda: values, draw), tmp_path / "page.html")
    reader = Reader(open_page(tmp_path / "page.html", reduced_motion="reduce"))
    tip = reader.page.locator(".sg-tip")
    for place, words in (
        ((0.5, 0.5), "<b>Europa: 4.8"),
        ((0.255, 0.5), "<b>Io: 8.9"),
        ((0.9, 0.2), "cell 9"),
    ):
        reader.page.mouse.move(*reader.spot(".sg-region", place))
        assert tip.inner_text() == words
    reader.page.mouse.move(*reader.spot(".sg-region", (0.1, 0.9)))
    assert not tip.is_visible()
    for key, words in (("ArrowRight", "cell 7"), ("ArrowLeft", "<b>Europa: 4.8")):
        reader.page.locator(".sg-region").press(key)
        assert tip.inner_text() == words


def test_an_axis_that_the_author_left_alone_grows_with_the_readers_run(tmp_path, open_page):
    live = sagen.Live(State, start, step, frames=60)
    sagen.render(
        sagen.Figure(live, lambda scene, run: scene.trace(scene.axes(), "total")), tmp_path / "page.html"
    )
    for gain in (1, 10):
        reader = Reader(open_page(tmp_path / "page.html", f"?figure=gain:{gain}", reduced_motion="reduce"))
        labels = reader.ask("""(() => {
            const written = [];
            player.stage.renderer.text = (words) => written.push(Number(words));
            player.show();
            return written; })()""")
        assert max(labels) == 60 * gain


def test_shared_axes_grow_together_and_take_their_lines_and_texts_along(tmp_path, open_page):
    def draw(scene, run):
        upper, lower = scene.stack(1, 1)
        upper.axhline(30, color="red")
        upper.plot([0, 60], [0, 60], color="green")
        upper.text(10, 30, "limit")
        scene.trace(upper, "total", x="total")
        scene.trace(lower, "total")
        lower.invert_yaxis()

    sagen.render(sagen.Figure(sagen.Live(State, start, step, frames=60), draw), tmp_path / "page.html")
    reader = Reader(open_page(tmp_path / "page.html", "?figure=gain:10", reduced_motion="reduce"))
    limits = reader.ask("""(() => {
        const limits = [];
        player.stage.overlays = [0, 1].map((plot) => (
            {mark: {plot}, region: {}, update: ({x, y}) => { limits[plot] = [x.limits, y.limits]; }}));
        player.show();
        return limits; })()""")
    (upper_x, upper_y), (lower_x, lower_y) = limits
    assert upper_x == lower_x
    assert all(low <= 0 and 600 <= high < 640 for low, high in (upper_x, upper_y, lower_y[::-1]))
    picture = reader.picture()
    _, top, _, height = np.multiply(reader.ask("player.stage.layout.plots[0].box"), picture.shape[1] / 768)
    rows, _ = np.nonzero(picture[..., 0] - picture[..., 1] > 100)
    assert rows.mean() == pytest.approx(top + np.interp(30, upper_y, (height, 0)), abs=1.5)
    assert not reader.page.locator(".sg-view text").count()


def test_bars_points_and_twins_and_equal_aspects_grow(tmp_path, open_page):
    def draw(scene, run):
        bars, points, round_one = (scene.axes() for _ in range(3))
        scene.bars(bars, 0, "total")
        bars.set_ylim(bottom=-5)
        scene.points(points.twinx(), 0, "total")
        scene.trace(round_one, "total", x="total")
        round_one.set_aspect("equal")

    sagen.render(sagen.Figure(sagen.Live(State, start, step, frames=60), draw), tmp_path / "page.html")
    reader = Reader(open_page(tmp_path / "page.html", "?figure=gain:10", reduced_motion="reduce"))
    bars, twin, round_one = reader.ask(
        """(() => {
        const limits = [];
        player.stage.overlays = [0, 1, 2].map((plot) => (
            {mark: {plot}, region: {}, update: ({y}) => { limits[plot] = y.limits; }}));
        player.show();
        return limits; })()"""
    )
    assert bars[0] == -5 and 600 <= bars[1] < 640 and 600 <= twin[1] < 640 and 600 <= round_one[1] < 640


def test_dashes_carry_on_along_a_line_of_many_short_steps(tmp_path, open_page):
    """Each line is level, so the row through its middle must be ink and paper by turns."""
    x, level = np.linspace(0, 1, 400), np.full(400, 0.5)
    stroke = {"dash": "dashed", "width": 6}

    def draw(scene, run):
        axes = [scene.axes(width=1, height=60, projection=kind) for kind in (None, None, None, "3d")]
        scene.path(axes[0], x, level, color="blue", **stroke)
        scene.path(axes[1], x, level, by=x > 0.5, color=["blue", "blue"], **stroke)
        scene.trace(axes[2], "y", window=399, color="blue", **stroke)
        axes[3].view_init(0, -90)
        scene.path(axes[3], x, level, z=level, color="blue", dash="dashed", width=2)
        for ax in axes:
            ax.set_axis_off()

    figure = sagen.Figure(yielding(*[{"y": 0.5}] * 400), draw)
    sagen.render(figure, tmp_path / "page.html")
    picture = Reader(
        open_page(tmp_path / "page.html", reduced_motion="reduce", device_scale_factor=2)
    ).picture()
    sagen.render(figure, tmp_path / "last.png", size=picture.shape[1::-1])
    assert unlike(picture, tmp_path / "last.png") < 0.02
    for panel in np.array_split(picture[..., 0] < 150, 4):
        ink = np.trim_zeros(panel[panel.sum(axis=1).argmax()])
        assert 0.5 < ink.mean() < 0.8
