"""The two painters make the same calls: for each example in the manual, and for awkward data."""

import json
import math

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sagen
from sagen.common import bundled
from sagen.common.numerals import format_number
from sagen.figure import load_figure
from sagen.scene.formulas import ITEMWISE, Evaluator, formula
from sagen.scene.primitives import Input, Mark, Primitive
from sagen.scene.ticks import ticks
from sagen.usercode import authors_folder
from tests.figures import GALLERY
from tests.figures.drawing import calls, recorded, yielding
from tools.make_gallery import examples

PLAYER = bundled.STATIC / "player"
PARTS = [PLAYER / "optional" / f"{name}.js" for name in ("area", "maths", "operations", "tween", "space")]
# Paints from given values, with a renderer that only notes its calls.
PAINT = """([text, position]) => {
  const { layout, values, history } = JSON.parse(text), frame = Math.ceil(position), calls = [];
  const revived = (item) => Number(item ?? NaN);
  const at = (source, frame) => {
    if (typeof source !== "string") return source ?? NaN;
    const { text, flat, shape } = values[source][frame];
    if (text) return text;
    return shape.length ? Object.assign(Float64Array.from(flat, revived), { shape }) : revived(flat[0]);
  };
  for (const source in history) history[source] = history[source].map(revived);
  const run = {
    frame, position, history, first: 0, view: {},
    get: (source) => at(source, frame), past: (source, back) => at(source, Math.max(0, frame - back)),
  };
  const renderer = new CanvasRenderer(document.createElement("canvas"), { roles: {}, paler: {} });
  renderer.measure = (words, font) => (words.length * font.size) / 2;
  const plain = (value) => (ArrayBuffer.isView(value) ? [...value] : value);
  for (const name of ["clip", "line", "segments", "shapes", "image", "text", "maths"])
    renderer[name] = (...args) => calls.push([name, ...args.map(plain)]);
  paintMarks(layout, run, renderer);
  return JSON.stringify(calls);
}"""
COLORS = {"line": (2, 5), "segments": (5,), "shapes": (7,), "image": (0,), "text": (4,), "maths": (4,)}


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page()
    files = [*sorted((PLAYER / "paint").glob("*.js")), *PARTS]
    page.add_script_tag(content="const OVERLAYS = {};\n" + "\n".join(f.read_text("utf-8") for f in files))
    yield page
    page.close()


def entry(value):
    if isinstance(value, str):
        return {"text": value}
    flat = np.ravel(value).astype(float).tolist()
    return {
        "flat": [v if math.isfinite(v) else str(v).replace("inf", "Infinity") for v in flat],
        "shape": np.shape(value),
    }


def browsers_calls(page, scene, position):
    data, near = scene.data, range(max(0, math.ceil(position) - 25), math.ceil(position) + 1)
    values = {s: {f: entry(data.get(s, f)) for f in near} for s in (*data.sources, *data.constants)}
    history = {source: entry(data.history(source))["flat"] for source in data.traced}
    text = msgspec.json.encode({"layout": scene.layout, "values": values, "history": history}).decode()
    return json.loads(page.evaluate(PAINT, [text, position]))


def assert_same_call(ours, theirs):
    name = ours[0]
    assert name == theirs[0]
    for place, (our, their) in enumerate(zip(ours[1:], theirs[1:], strict=name != "text")):
        if our is None or isinstance(our, str | msgspec.Struct):
            assert msgspec.to_builtins(our) == their
        elif place in COLORS.get(name, ()):
            our, their = (
                np.array(side, np.uint32, ndmin=1).view(np.uint8).astype(int) for side in (our, their)
            )
            np.testing.assert_allclose(our, their, atol=1, err_msg=f"{name}, argument {place}")
        else:
            our = np.where(np.isfinite(np.array(our, float)), our, np.nan)  # as JSON has it
            np.testing.assert_allclose(
                np.array(their, float), our, 1e-9, 1e-5, err_msg=f"{name}, argument {place}"
            )


def assert_twins(page, figure, folder):
    with recorded(figure, folder).laid_out() as scene:
        last = scene.data.last
        for position in sorted({0, last // 2, max(0, last - 0.25), last}):
            ours, theirs = calls(scene, position), browsers_calls(page, scene, position)
            assert [call[0] for call in ours] == [call[0] for call in theirs]
            for our, their in zip(ours, theirs, strict=True):
                assert_same_call(our, their)
        assert any(call[0] != "clip" for call in ours)


@pytest.mark.parametrize("name", sorted(examples().keys() - {"figure"}))  # that one has no marks
def test_each_example_in_the_manual(page, tmp_path, name):
    (file := tmp_path / "example.py").write_text(examples()[name], encoding="utf-8")
    with authors_folder(tmp_path):
        assert_twins(page, load_figure(file), tmp_path)
    assert (bundled.STATIC.parent / "docs" / "gallery" / f"{name}.png").exists()


def test_the_released_marks_on_a_live_figure(page, tmp_path):
    with authors_folder(GALLERY.parent):
        assert_twins(page, load_figure(GALLERY), tmp_path)


def awkward(scene, run):
    for scale in ("linear", "log"):
        ax = scene.axes()
        ax.set_yscale(scale)
        ax.invert_xaxis()
        scene.points(ax, "x", "y", by="y", color="viridis", angle="x", shape="square", trail=2, key="x")
        scene.points(ax, "x", 1, by="x", color=["red", "green"], radius=0.1, count="n", shape="ring")
        scene.path(ax, "x", "y", order=[2, 4, 0, 1, -1], closed=True, fill="surface")
        scene.area(ax, "x", "y")
        scene.bars(ax, "x", "y", alpha="x", alphas=(0.2, 1))
        scene.histogram(ax, "y")
        scene.arrows(ax, "x", "y", "x", 0)
        scene.labels(ax, "x", "y", r"\${y} {word}$x^2$", size="x", sizes=(4, 20), backing=True)
        scene.trace(ax, ["n", "gap"], stacked=True, steps=True)
        scene.trace(ax.twinx(), "gap", by="n", color="plasma", label="{gap}")
    scene.trace(scene.axes(), "gap", window=2)
    scene.raster(ax := scene.axes(), "grid", text="{grid}")
    scene.contours(ax, "grid", color="viridis")


def test_gaps_and_arrays_that_change_shape(page, tmp_path):
    frames = [
        {"x": [], "y": [], "n": 0, "gap": None, "word": "a", "grid": np.eye(2)},
        {"x": [2, 1], "y": [0, 5], "n": 1, "gap": 2, "grid": np.eye(4, 3) * 3},
        {"x": [1, 2, 3, 4], "y": [4, np.nan, -1, 2], "n": 9, "gap": np.inf, "word": "$y$"},
        {"x": [2, 1, 4, 3, 0], "y": [1, 2, np.inf, 3, None], "n": 3, "gap": 1, "grid": [[0, np.nan], [2, 1]]},
    ]
    assert_twins(page, sagen.Figure(yielding(*frames), awkward), tmp_path)


def test_both_know_the_same_primitives_and_operations(page):
    kinds = [*Mark.__subclasses__(), *Primitive.__subclasses__()]
    painted = {kind.__struct_config__.tag for kind in kinds if kind not in (Primitive, Input)}
    assert set(page.evaluate("Object.keys(PRIMITIVES)")) == painted
    assert set(page.evaluate("INPUT_MARKS")) == {
        kind.__struct_config__.tag for kind in Input.__subclasses__()
    }
    with pytest.raises(Exception, match="no primitive 'mesh'"):
        page.evaluate("paintMark(null, { mark: 'mesh' })")
    for op in ITEMWISE:
        source = formula(op, *(0.7, 2, 3)[: 3 if op == "where" else getattr(np, op).nin])
        theirs = page.evaluate(
            "source => new Resolver({}, { box: [] }, { get: Number }).one(source)",
            msgspec.to_builtins(source),
        )
        assert theirs == pytest.approx(Evaluator(None, 0).number(source)), op


def test_both_write_the_same_numbers(page):
    specs = st.sampled_from(["", "d", ",d", "+,.2f", ".0f", ".0%", ".1%", ".2g", ",.5g", ".0e", ".2e"])
    eighths = st.integers(-4000, 4000).map(lambda n: n / 8)
    numbers = st.floats(allow_subnormal=False) | eighths | st.sampled_from([math.inf, -math.inf])

    @given(
        st.lists(st.tuples(numbers, specs), min_size=20),
        st.floats(0.001, 50),
        st.floats(51, 1e6),
        st.booleans(),
    )
    def agree(cases, low, high, log):
        theirs = page.evaluate("cases => cases.map(pair => formatNumber(...pair))", [list(c) for c in cases])
        assert theirs == [format_number(*case) for case in cases]
        labels = page.evaluate("limits => ticks(...limits, 5, '').map(tick => tick[1])", [low, high, log])
        assert labels == [words for _, words in ticks(low, high, log, 5, "")]

    agree()
