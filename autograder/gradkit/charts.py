"""Small charts as inline SVG, for self-contained pages. One takes about a millisecond.

    chart(LineSeries(steps, losses), title="Loss", x_label="step", log_y=True)
    chart(DotSeries(x, y, "train"), DotSeries(u, v, "hold-out"), title="Sales")
    bar_chart({"0–9": 2, "10–19": 7}, title="Scores", y_label="students")

Text is escaped, text and axes take the page's colour, and points that are not finite are skipped.
A chart is drawn for a phone's width, and grows only a little on a wider page.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape

WIDTH, HEIGHT = 340, 290
RIGHT, TOP, BOTTOM = 330, 52, 244
FONT, LETTER = 14, 8.8  # a text's size, and the most that a digit takes in common fonts
COLOURS = ("#2f7ed8", "#c96a00", "#1a9e77", "#c2529b")
LARGEST = 1e300

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Series:
    x: Iterable[float]
    y: Iterable[float]
    name: str = ""  # shown in the legend


class LineSeries(Series):
    """Points joined in order."""


class GuideSeries(Series):
    """A dashed grey line to compare with."""


class DotSeries(Series):
    """Separate points."""


@dataclass(frozen=True)
class Axis:
    """Maps the values from `low` to `high` on to the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: list[float], start: float, end: float) -> "Axis":
        low, high = min(values, default=0), max(values, default=1)
        if high == low:
            margin = abs(high) / 10 or 1
            return cls(low - margin, high + margin, start, end)
        margin = max((high - low) * 0.04, abs(high) * 1e-9)
        return cls(low - margin, high + margin, start, end)

    def pixel(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, least_step: float = 0) -> list[float]:
        rough = max((self.high - self.low) / 7, least_step, 1 / LARGEST)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [index * step for index in range(first, last + 1)]


def chart(
    *series: Series, title: str, x_label: str = "", y_label: str = "", log_y: bool = False
) -> str:
    """Lines and dots on shared axes."""
    points = [_drawable(one, log_y) for one in series]
    xs = [x for some in points for x, _ in some]
    ys = [y for some in points for _, y in some]
    up, ticks = _log_axis(ys) if log_y else _plain_axis(ys, BOTTOM, TOP)
    left = _margin(ticks)
    across, marks = _plain_axis(xs, left, RIGHT)
    parts = [
        *grid(up, ticks, left),
        *underneath([(across.pixel(x), label) for x, label in marks]),
    ]
    legend_at = 4.0
    for index, (one, some) in enumerate(zip(series, points, strict=True)):
        colour = "#888" if isinstance(one, GuideSeries) else COLOURS[index % len(COLOURS)]
        pixels = [f"{across.pixel(x):.1f} {up.pixel(y):.1f}" for x, y in some]
        parts.append(_path(one, pixels, colour))
        if one.name and some:
            parts.append(f'<circle cx="{legend_at + 4}" cy="{TOP - 14}" r="4" fill="{colour}"/>')
            parts.append(words_at(legend_at + 13, TOP - 9, one.name, "start"))
            legend_at += 28 + pixels_for(one.name)
    return _picture(parts, title, x_label, y_label)


def bar_chart(
    heights: Mapping[str, float], *, title: str, x_label: str = "", y_label: str = ""
) -> str:
    """One upright bar for each label. Heights are not negative."""
    values = list(heights.values())
    up = Axis(0, max(values, default=0) * 1.04 or 1, BOTTOM, TOP)
    ticks = labelled(up, values)
    margin = _margin(ticks)
    slot = (RIGHT - margin) / max(len(values), 1)
    middles = [(margin + (index + 0.5) * slot, label) for index, label in enumerate(heights)]
    parts = [*grid(up, ticks, margin), *underneath(middles)]
    for index, (label, height) in enumerate(heights.items()):
        left, top = margin + index * slot, up.pixel(height)
        parts.append(
            f'<rect x="{left + slot / 10:.1f}" y="{top:.1f}" width="{slot * 0.8:.1f}" '
            f'height="{BOTTOM - top:.1f}" fill="{COLOURS[0]}">'
            f"<title>{escape(label)}: {height:g}</title></rect>"
        )
    return _picture(parts, title, x_label, y_label)


def _drawable(series: Series, log_y: bool) -> list[tuple[float, float]]:
    pairs = zip(map(float, series.x), map(float, series.y), strict=True)
    points = [(x, y) for x, y in pairs if abs(x) < LARGEST and abs(y) < LARGEST]
    return [(x, math.log10(y)) for x, y in points if y > 0] if log_y else points


def _plain_axis(values: list[float], start: float, end: float) -> tuple[Axis, Ticks]:
    axis = Axis.around(values, start, end)
    return axis, labelled(axis, values)


def _log_axis(logs: list[float]) -> tuple[Axis, Ticks]:
    """The axis starts at a label below the lowest point, so the end of a curve can be read off."""
    axis = Axis.around(logs, BOTTOM, TOP)
    low, span = min(logs, default=0), axis.high - axis.low
    if span < 0.7:  # too narrow for labels at 1, 2 and 5, so they are spaced evenly
        plain = Axis(10**axis.low, 10**axis.high, BOTTOM, TOP)
        lower = replace(plain, low=max(plain.low - (plain.high - plain.low) / 2, plain.low / 3))
        ticks = [(math.log10(tick), label) for tick, label in labelled(lower, [lower.low])]
    else:
        powers = range(math.floor(low), min(math.ceil(axis.high), 307) + 1, math.ceil(span / 6))
        ticks = [
            (power + math.log10(times), short(times * 10.0**power, 1))
            for power in powers
            for times in ((1, 2, 5) if span < 2.5 else (1,))
        ]
    first = max((tick for tick, _ in ticks if tick <= low), default=axis.low)
    axis = Axis(first - span / 50, axis.high, BOTTOM, TOP)
    return axis, [(tick, label) for tick, label in ticks if first <= tick <= axis.high]


def labelled(axis: Axis, values: list[float]) -> Ticks:
    """Round values along the axis, whole if the data is, with just enough digits to differ."""
    are_whole = all(value % 1 == 0 for value in values)
    ticks = axis.ticks(least_step=1 if are_whole else 0)
    for digits in range(6, 16):
        labels = [short(tick, digits) for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return list(zip(ticks, labels, strict=True))


def short(value: float, digits: int) -> str:
    """Such as 2500, 25k and 2.5M."""
    for least, size, letter in zip((1e9, 1e6, 1e4), (1e9, 1e6, 1e3), "BMk", strict=True):
        if least <= abs(value) < 1e12:
            return f"{value / size:.{max(digits, 3)}g}{letter}"
    return f"{value:.{max(digits, 4)}g}"


def pixels_for(words: str) -> float:
    return sum(FONT if unicodedata.east_asian_width(one) in "WF" else LETTER for one in words)


def _margin(ticks: Ticks) -> float:
    return FONT + 12 + max((pixels_for(label) for _, label in ticks), default=0)


def grid(up: Axis, ticks: Ticks, left: float) -> Iterator[str]:
    previous = math.inf
    for tick, label in ticks:
        y = up.pixel(tick)
        if previous - y >= FONT + 2:
            previous = y
            yield f'<path d="M{left:.1f} {y:.1f}H{RIGHT}" stroke="currentColor" opacity=".12"/>'
            yield words_at(left - 5, y + 5, label, "end")
    yield f'<path d="M{left:.1f} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="currentColor"/>'


def underneath(labels: Ticks) -> Iterator[str]:
    """Every label, or every second or third, so that none touches the next or the edge."""
    gap = labels[1][0] - labels[0][0] if len(labels) > 1 else WIDTH
    every = math.ceil((max((pixels_for(label) for _, label in labels), default=0) + 6) / gap)
    for x, label in labels[::every]:
        if pixels_for(label) / 2 <= min(x, WIDTH - x):
            yield words_at(x, BOTTOM + FONT + 4, label)


def _path(series: Series, pixels: list[str], colour: str) -> str:
    if isinstance(series, DotSeries) or len(pixels) < 2:
        steps = "".join(f"M{pixel}h0" for pixel in pixels)
        style = 'stroke-width="4" opacity=".7"'
    else:
        steps = "M" + "L".join(pixels)
        style = 'stroke-dasharray="5 5"' if isinstance(series, GuideSeries) else 'stroke-width="2"'
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{steps}" fill="none" stroke="{colour}" {ends} {style}/>'


def words_at(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _fitted(words: str, room: float) -> str:
    if pixels_for(words) <= room:
        return words
    kept = 0
    while pixels_for(words[: kept + 2]) <= room:  # one more letter, and room for the dots
        kept += 1
    return words[:kept] + "…"


def _picture(parts: list[str], title: str, x_label: str, y_label: str) -> str:
    upright = words_at(-HEIGHT / 2, FONT - 1, _fitted(y_label, HEIGHT))
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}" '
        f'font-family="system-ui, sans-serif" font-size="{FONT}" fill="currentColor" '
        'style="max-width: min(26rem, 100%)">'
        f'<g font-size="{FONT + 1}" font-weight="600">{words_at(4, 18, title, "start")}</g>'
        f"{''.join(parts)}{words_at(WIDTH / 2, HEIGHT - 6, _fitted(x_label, WIDTH))}"
        f'<g transform="rotate(-90)">{upright}</g></svg>'
    )
