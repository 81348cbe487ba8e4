from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from browsing import chromium
from gradkit.charts import HEIGHT, WIDTH, DotSeries, LineSeries, bar_chart, chart


def test_the_report_shows_four_pictures_and_keeps_names_as_text(gradkit, write_table):
    name = "<script>alert(1)</script>"
    gradkit("train", write_table(**{name: range(20), "price": [x * x for x in range(20)]}))
    with chromium() as browser:
        page = browser.new_page()
        page.goto(Path("model/report.html").resolve().as_uri())
        pictures = page.get_by_role("img").all()
        assert [picture.get_attribute("aria-label") for picture in pictures] == [
            "Loss curve",
            "Residuals against predictions",
            "Predicted against actual",
            "Fitted line",
        ]
        assert all(picture.bounding_box()["height"] > 200 for picture in pictures)
        assert page.locator("script").count() == 0
        assert name in pictures[-1].text_content()


@pytest.mark.parametrize("log_y", [False, True])
@pytest.mark.parametrize(
    "y", [[], [0], [5, 5], [1, 1 + 1e-15], [1e-320, 1e299], [-1, float("nan"), float("inf"), 2]]
)
def test_any_numbers_are_drawn_inside_the_picture(y, log_y):
    svg = chart(
        LineSeries(range(len(y)), y), DotSeries(range(len(y)), y), title="a < b", log_y=log_y
    )
    dots = ElementTree.fromstring(svg).findall("path")[-1].get("d").split("M")[1:]
    assert len(dots) == sum(np.isfinite(value) and (value > 0 or not log_y) for value in y)
    for dot in dots:
        across, down = map(float, dot.removesuffix("h0").split())
        assert 0 < across < WIDTH
        assert 0 < down < HEIGHT


def test_bars_are_as_tall_as_their_values():
    svg = ElementTree.fromstring(bar_chart({"<a>": 1, "b": 4, "c": 0}, title=""))
    low, high, none = (float(bar.get("height")) for bar in svg.findall("rect"))
    assert (high, none) == (pytest.approx(4 * low, abs=0.3), 0)
    assert ElementTree.fromstring(bar_chart({}, title="")).findall("rect") == []


LABEL_BOXES = (
    """svg => [...svg.querySelectorAll("text")].map(t => t.getBoundingClientRect().toJSON())"""
)


def test_the_report_fits_a_phone_and_its_labels_can_be_read(gradkit, write_table):
    x = np.arange(1, 60)
    gradkit("train", write_table(**{"a_very_long_name_" * 5: x, "price": 1e5 * x**2 + 3e7}))
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 640})
        page.goto(Path("model/report.html").resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        pictures = page.get_by_role("img").all()
        assert len(pictures) == 4
        for picture in pictures:
            frame, boxes = picture.bounding_box(), picture.evaluate(LABEL_BOXES)
            assert int(picture.get_attribute("font-size")) * frame["width"] / WIDTH > 11.5
            assert all(frame["x"] - 2 < box["left"] < box["right"] < 320 for box in boxes)
            for a, b in combinations(boxes, 2):
                assert not all(
                    min(a[end], b[end]) - max(a[start], b[start]) > 2
                    for start, end in (("left", "right"), ("top", "bottom"))
                )


def test_the_report_states_the_final_loss(gradkit):
    assert gradkit("train", "--json")["loss"] == pytest.approx(3828.1981)
    assert "3828.1981" in Path("model/report.html").read_text("utf-8")


@pytest.mark.parametrize("first", [4100, 9000, 244_090, 1e12])
def test_a_log_axis_has_labels_around_the_end_of_the_curve(first):
    svg = ElementTree.fromstring(chart(LineSeries([0, 1], [first, 3828]), title="", log_y=True))
    labels = [text.text for text in svg.findall("text") if text.get("text-anchor") == "end"]
    assert 1000 <= float(labels[0]) <= 3828
    assert len(labels) > 2
