"""On a phone the page scrolls under a finger, and a figure changes only when that is meant."""

import pytest

from tests.player.driving import PHONE

DRAG, TIPS = "#fig-counter .sg-drag", "#fig-counter .sg-region:has(.sg-tip)"
SLIDER, SCRUBBER = "#fig-counter [data-control=offset] input", "#fig-counter [data-part=scrub]"


@pytest.fixture
def phone(read_post):
    return read_post(**PHONE)


@pytest.mark.parametrize("selector", [DRAG, TIPS, SLIDER, SCRUBBER, ".sg-control"])
def test_a_swipe_scrolls_and_changes_nothing(phone, selector):
    phone.page.locator(selector).first.evaluate("element => element.scrollIntoView({block: 'center'})")
    assert phone.swipe(phone.spot(selector, (0.6, 0.5)), 12, -150) > 100
    assert phone.ask("[player.settings.log, run.frame]") == [[], 40]
    assert not phone.page.locator(".sg-tip:visible, .sg-typed").count()


def test_a_sideways_drag_or_a_tap_works_a_slider(phone):
    start, end = phone.spot(SLIDER, (0.1, 0.5)), phone.spot(SLIDER, (0.7, 0.5))
    assert phone.swipe(start, end[0] - start[0], 4) == 0
    assert phone.get("offset") == 70
    phone.page.touchscreen.tap(*phone.spot(SLIDER, (0.3, 0.5)))
    assert phone.get("offset") == pytest.approx(30, abs=1)


def test_a_videos_scrubber_keeps_the_same_rules(phone):
    phone.ask("player.fail('so that the video stands in')")
    scrubber, video = "#fig-counter .sg-bar input", phone.root.locator("video")
    phone.settle = lambda: None
    before = phone.page.locator(scrubber).input_value()
    assert phone.swipe(phone.spot(scrubber, (0.3, 0.5)), 5, -120) > 80
    assert phone.page.locator(scrubber).input_value() == before
    assert video.evaluate("video => video.currentTime") == 0
    phone.swipe(phone.spot(scrubber, (0.1, 0.5)), 100, 0)
    assert video.evaluate("video => video.currentTime") > 1


def test_the_draw_switch_gives_the_finger_to_the_figure(phone):
    phone.root.get_by_label("Draw").tap()
    start, end = phone.spot(DRAG, (0.5, 0.1)), phone.spot(DRAG, (0.5, 0.9))
    assert phone.swipe(start, 0, end[1] - start[1]) == 0
    assert phone.get("pushed") == pytest.approx([0.5, 0.9], abs=0.02)


def test_a_tooltip_stays_within_the_page_and_closes(phone):
    tip, touch = phone.page.locator(".sg-tip:visible"), phone.page.touchscreen
    for across in (0.45, 0.55):
        touch.tap(*phone.spot(TIPS, (across, 0.5)))
        box = tip.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390
        touch.tap(*phone.spot(TIPS, (across, 0.5)))
        assert tip.count() == 0
    touch.tap(*phone.spot(TIPS, (0.5, 0.5)))
    touch.tap(*phone.spot("#fig-counter figcaption", (0.95, 0.9)))
    assert tip.count() == 0


def test_the_wide_poster_is_fetched_only_if_the_figure_fails(phone):
    poster = phone.root.locator(".sg-base img")
    assert not [url for url in phone.page.requested if "counter" in url and ".png" in url]
    phone.ask("player.fail('so that the video stands in')")
    phone.page.wait_for_function("image => image.naturalWidth > 0", arg=poster.element_handle())
    assert poster.is_visible()


def test_a_figure_and_its_controls_share_the_screen(phone):
    assert phone.root.bounding_box()["height"] <= PHONE["viewport"]["height"]


def test_a_figure_taller_than_the_screen_keeps_its_controls_in_reach(read_post):
    reader = read_post(**PHONE | {"viewport": {"width": 390, "height": 520}})
    reader.part("stage").evaluate("stage => { stage.style.height = '900px'; stage.scrollIntoView() }")
    reader.page.wait_for_selector(".sg-tall")
    box = reader.root.locator(".sg-panel").bounding_box()
    assert box["y"] + box["height"] == pytest.approx(520, abs=1)
