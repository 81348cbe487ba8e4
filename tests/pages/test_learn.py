"""`gradkit learn`: a real server and a real browser."""

import http.client
import os
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from browsing import check, learning, open_lesson, type_at_the_end
from corpus import KIT
from gradkit.pages.building import Pages
from submissions import LOSS, PREDICT, WRONG_LOSS


@pytest.fixture
def address(folder):
    with learning(folder.parent) as address:
        yield address


def test_only_a_page_with_the_secret_can_run_code(address):
    place = urlsplit(address)

    def status(path=f"{place.path}ask/progress", **headers):
        connection = http.client.HTTPConnection(place.netloc)
        connection.request("POST", path, "{}", {"Content-Type": "application/json", **headers})
        return connection.getresponse().status

    assert place.hostname == "127.0.0.1" and status() == 200
    assert status("/guess/ask/progress") == status("/ask/progress") == 403
    assert status(Origin="http://127.0.0.1:1") == status(Origin="null") == 403
    assert status(Host="example.com") == 400
    assert status(**{"Content-Type": "text/plain"}) == 415


def test_a_lesson_can_be_done_by_keyboard(page, address, folder, gradkit):
    open_lesson(page, address, "ex02_loss")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # "Go to your code"
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator("#code .cm-content")).to_be_focused()
    type_at_the_end(page, f"{PREDICT}\n{WRONG_LOSS}")
    check(page)
    expect(page.locator(".gk-failed .gk-cause")).to_contain_text("divides the squared errors by m,")
    assert page.locator("#code .fault").count() and page.locator(".gk-failed mark").count()

    page.keyboard.press("Escape")
    while page.evaluate("document.activeElement.className") != "hint":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".hints > li:visible")).to_have_count(1)

    type_at_the_end(page, LOSS)
    check(page)
    expect(page.locator("#summary")).to_contain_text("All 2 passed")
    gradkit("check", folder, "--only", "ex02")
    page.goto(f"{address}index.html")
    expect(page.locator(".finished")).to_contain_text("2 of 2")


def test_a_change_in_another_editor_is_shown_and_never_lost(page, address, folder):
    path = folder / "ex02_loss.py"
    open_lesson(page, address, "ex02_loss")
    path.write_text(f"import numpy as np\n{PREDICT}")
    page.click("#check")
    expect(page.locator(".gk-passed")).to_contain_text("predict")

    path.write_text("# theirs\n")
    type_at_the_end(page, "# mine")
    expect(page.locator("#conflict")).to_be_visible()
    assert path.read_text() == "# theirs\n"
    page.click("#mine")
    expect(page.locator("#saved")).to_have_text("saved")
    assert path.read_text().endswith("# mine\n")
    assert [one.read_text() for one in folder.parent.glob(".gradkit/backups/*")] == ["# theirs\n"]


def test_starting_again_can_be_undone_after_a_reload(page, address, folder):
    open_lesson(page, address, "ex02_loss")
    type_at_the_end(page, "print('mine')")
    check(page)
    expect(page.locator("#notes")).to_contain_text("mine")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#reset")
    expect(page.locator("#notes")).to_be_empty()
    assert "mine" not in (folder / "ex02_loss.py").read_text("utf-8")
    page.reload()
    page.click("#undo")
    expect(page.locator("#notes")).to_contain_text("mine")


def test_sliders_move_a_figure_and_an_experiment_runs(page, address):
    open_lesson(page, address, "ex01_line")
    figure = page.locator(".gk-figure:has(input)").first
    before = figure.locator(".gk-panels").inner_html()
    figure.locator("input").first.press("ArrowRight")
    assert figure.locator(".gk-panels").inner_html() != before
    page.locator(".experiment button").last.click()
    expect(page.locator(".experiment .got").last).to_contain_text("have not written yet")


def test_a_sheet_is_filled_in_on_its_page(page, address, folder):
    page.goto(f"{address}handcalc/plain.html")
    expect(page.locator("#form input").first).to_be_enabled()
    page.locator("#form input").first.focus()
    page.keyboard.type("0,5\n5/2\n3\n3.5\n")
    expect(page.locator("#tally")).to_contain_text("1 of 14 steps right, 1 wrong")
    assert "\np2 = 5/2\n" in (folder.parent / "handcalc" / "plain.txt").read_text("utf-8")


def test_without_a_network_the_editor_is_a_plain_box(page, folder, tmp_path):
    with socket.socket() as refuses:
        refuses.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{refuses.getsockname()[1]}"
        env = os.environ | {
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "https_proxy": proxy,
            "no_proxy": "",
        }
        with learning(folder.parent, env=env) as address:
            page.goto(f"{address}exercises/ex02_loss.html")
            page.locator("#code textarea").fill(PREDICT)
            page.keyboard.press("Control+Enter")
            expect(page.locator(".gk-passed")).to_contain_text("predict")
            assert page.locator(".cm-editor").count() == 0


def test_no_page_scrolls_sideways_on_a_phone_or_shows_a_raw_formula(page, address):
    page.set_viewport_size({"width": 360, "height": 740})
    page.route("**/ask/{check,draw,progress}", lambda route: route.abort())
    for path in Pages(KIT, is_static=False).paths:
        page.goto(address + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("[data-unread], [data-missing], merror").count() == 0, path
        assert "exercises/" not in path or page.locator(".gk-panels > svg").count(), path
