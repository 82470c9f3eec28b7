"""Presenting an HTML deck."""

from functools import cache

import pytest
from playwright.sync_api import expect

from tests.site.blogs import write
from tests.site.pages.test_theme import violations
from tests.site.showcase import sagen, showcase

FIGURE = """
import sagen
def simulate(speed=1):
    for frame in range(40):
        yield {{"x": speed * frame / 40}}
def draw(scene, run):
    for _ in range({rows}):
        ax = scene.axes(width=1, height=260, phone_height=260)
        ax.set(xlim=(0, 2), ylim=(0, 2))
        scene.points(ax, "x", "x")
figure = sagen.Figure(simulate, draw, fps=2, vary={{"speed": [1, 2]}})
"""
CROWDED = """
import sagen
def simulate({sliders}):
    for frame in range(3):
        yield {{"x": amount_a + frame}}
def draw(scene, run):
    scene.points(scene.axes(height=370, phone_height=520), "x", "x")
figure = sagen.Figure(simulate, draw, live=True)
"""
POST = f"""---
title: Talk
slides: true
---
/// figure | one
One row. With a caption.
///

{"A long note. " * 600}

/// figure | two
Two rows. With a caption.
///

/// figure | three
Three rows. With a caption.
///

/// story | one
    name: told
    slide: A story

/// step | frame=5
Early.
///

/// step | frame=30
Late.
///
///

/// figure | crowded
Many controls. With a caption.
///

## Words

/// slide | A link
[Faster](set:one?speed=2)
///

$$ {" + ".join("abcdefghijklmnop")} $$

{"".join(f"- Item {number}{chr(10)}" for number in range(20))}
"""
SMALLEST_TEXT = """() => {
  const slide = document.querySelector(".slide:not([hidden])"), sizes = [];
  const walker = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const owner = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim() || !owner.checkVisibility({ visibilityProperty: true })) continue;
    const scale = owner.getScreenCTM?.().a ?? owner.currentCSSZoom;
    sizes.push(parseFloat(getComputedStyle(owner).fontSize) * Math.abs(scale));
  }
  return Math.min(...sizes);
}"""
SCROLLS = """[...document.querySelectorAll(
  "html, .screen, .slide:not([hidden]), .slide:not([hidden]) .sg-panel")].some(
  (box) => box.scrollWidth > box.clientWidth + 1 ||
    (box.matches(".sg-panel") && box.scrollHeight > box.clientHeight + 1))"""
SPILLS = """[...document.querySelectorAll(".slide:not([hidden]) :is(.sg-panel, figcaption, .text > *)")].some(
  (part) => part.getBoundingClientRect().bottom > innerHeight || part.scrollWidth > innerWidth)"""


@cache
def built(root):
    figures = {"one": 1, "two": 2, "three": 3}
    files = {f"content/post/figures/{name}.py": FIGURE.format(rows=rows) for name, rows in figures.items()}
    sliders = ", ".join(f"amount_{name}=sagen.slider(1.0, low=0, high=2)" for name in "abcdefghij")
    files["content/post/figures/crowded.py"] = CROWDED.format(sliders=sliders)
    sagen("build", write(root, files | {"content/post/index.md": POST}))
    return root / "site/post/slides.html"


@pytest.fixture
def deck(browser, tmp_path_factory):
    return built(tmp_path_factory.getbasetemp() / "talk")


def place(page):
    return int(page.inner_text(".stepper span").split()[0])


def titles(page):
    return page.locator(".slide > h1").all_text_contents()


def settle(page):
    page.wait_for_function("!document.querySelector('.slide:not([hidden]) .sg-live:not(.sg-ready)')")
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }")


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720), (1024, 768), (390, 800)])
def test_no_text_is_small_and_nothing_spills(open_page, deck, width, height):
    page = open_page(deck, viewport={"width": width, "height": height})
    least = 11.5 if width < 600 else 13.9 * width / 960
    for title in titles(page):
        settle(page)
        assert page.evaluate(SMALLEST_TEXT) >= least, title
        assert width < 600 or not page.evaluate(SPILLS), title
        assert not page.evaluate(SCROLLS), title
        page.keyboard.press("PageDown")


def test_controls_that_would_crowd_a_figure_fold_behind_a_button(open_page, deck):
    page = open_page(deck, viewport={"width": 1280, "height": 720})
    page.evaluate("place => location.hash = place", titles(page).index("Many controls") + 1)
    button, sliders = page.locator(".sg-more input:visible"), page.locator(".sg-slider:visible")
    for shown in (10, 0):
        button.click()
        settle(page)
        assert sliders.count() == shown
        assert not page.evaluate(SCROLLS) and not page.evaluate(SPILLS)


def test_keys_move_the_deck_after_the_mouse_but_not_after_tab(open_page, deck):
    page = open_page(deck, "#2")
    for control in ("[data-part=step]", "[data-part=scrub]", "[type=radio]", "[data-action=notes]"):
        for key, back in (("Space", "ArrowLeft"), ("ArrowRight", "PageUp")):
            settle(page)
            page.locator(f"{control}:visible").last.click()
            page.keyboard.press(key)
            assert place(page) == 3
            page.keyboard.press(back)
    page.click("[data-action=next]")
    page.click("[data-action=previous]")
    page.keyboard.press("Space")
    assert place(page) == 3
    page.keyboard.press("Tab")
    page.locator("[data-part=scrub]:visible").focus()
    page.keyboard.press("ArrowRight")
    assert place(page) == 3
    page.keyboard.press("PageDown")
    assert place(page) == 4


def test_notes_cover_nothing_and_scroll_by_keyboard(open_page, deck):
    page = open_page(deck, "#2")
    page.keyboard.press("Shift+N")
    settle(page)
    panel, notes = (page.locator(f"{part}:visible").bounding_box() for part in (".sg-panel", ".notes-pane"))
    assert panel["y"] + panel["height"] <= notes["y"]
    page.keyboard.press("ArrowDown")
    assert place(page) == 2 and page.locator(".notes-pane").evaluate("(pane) => pane.scrollTop") > 0
    assert violations(page) == []


def test_the_presenters_window_has_notes_the_next_slide_and_a_clock(open_page, deck):
    page = open_page(deck)
    with page.expect_popup() as opened:
        page.keyboard.press("p")
    presenter = opened.value
    presenter.wait_for_function("document.querySelector('.screen img')?.naturalWidth > 0")
    screen, poster = (presenter.locator(part).bounding_box() for part in (".screen", ".screen img"))
    assert 0 < poster["y"] - screen["y"] < screen["height"] - poster["height"] < screen["height"] / 2 + 40
    presenter.keyboard.press("ArrowRight")
    assert place(page) == 2 and "A long note." in presenter.inner_text(".notes-pane")
    assert presenter.inner_text(".screen h1") == "Two rows"
    presenter.wait_for_function("document.querySelector('[data-part=elapsed]').textContent != '0:00'")


def test_a_finger_has_buttons(open_page, deck):
    page = open_page(deck, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 800})
    assert min(page.locator("[data-action=next]").bounding_box()[side] for side in ("width", "height")) >= 44
    for action in ("next", "next", "previous", "notes"):
        page.tap(f"[data-action={action}]")
    assert place(page) == 2 and page.is_visible(".notes-pane")


def test_a_story_is_a_slide_a_step_on_one_running_figure(open_page, deck):
    page = open_page(deck)
    page = open_page(deck, f"#{titles(page).index('A story') + 1}")
    for key, frame, caption in (
        ("ArrowRight", 5, "Early."),
        ("ArrowLeft", 30, "Late."),
        ("End", 5, "Early."),
    ):
        live = "document.querySelector('.slide:not([hidden]) .sg-ready')"
        page.wait_for_function(f"{live}?.player.run.frame === {frame}")
        assert page.inner_text("figcaption:visible").endswith(caption)
        page.keyboard.press(key)
    assert (
        page.locator(".slide:visible a").evaluate("(link) => link.href")
        == deck.with_name("index.html").as_uri()
    )


def test_the_one_file_deck_steps_and_is_live_offline(tmp_path_factory, tmp_path, open_page):
    file = tmp_path / "talk.html"
    sagen("slides", showcase(tmp_path_factory) / "content/post", "-o", file, "--theme", "dark")
    page = open_page(file, viewport={"width": 1920, "height": 1080})
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('video').currentTime > 0")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector(".sg-ready canvas")
    page.wait_for_function("document.querySelector('video').paused")
    assert page.locator(".sg-stage").bounding_box()["width"] > 1200
    page.keyboard.press("End")
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
        box = page.locator(".picture:visible").bounding_box()
        assert box["y"] > 0 and 400 < box["height"] < 1080 - box["y"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 29)"
    assert [url for url in page.requested if url.startswith("file:")] == [file.as_uri()]


def test_a_link_that_sets_a_figure_goes_to_its_slide(open_page, deck):
    page = open_page(deck)
    page.evaluate("place => location.hash = place", titles(page).index("A link") + 1)
    page.click(".sg-set.sg-connected")
    assert place(page) == 2
    expect(page.locator("[type=radio]:visible").last).to_be_checked()
