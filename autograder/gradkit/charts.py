"""Small charts as inline SVG, for self-contained pages. One takes about a millisecond.

    chart(Line(steps, losses), title="Loss", x_label="step", log_y=True)
    chart(Dots(x, y, "train"), Dots(u, v, "hold-out"), title="Sales")
    bar_chart({"0–9": 2, "10–19": 7}, title="Scores", y_label="students")

Text is escaped, text and axes take the page's colour, and points that are not finite are skipped.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 520, 340
LEFT, RIGHT, TOP, BOTTOM = 72, 496, 52, 292
COLOURS = ("#2f7ed8", "#e07b00", "#1a9e77", "#c2529b")
LARGEST = 1e300


@dataclass(frozen=True)
class Series:
    x: Iterable[float]
    y: Iterable[float]
    name: str = ""  # shown in the legend


class Line(Series):
    """Points joined in order."""


class Guide(Series):
    """A dashed grey line to compare with."""


class Dots(Series):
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
        margin = max((high - low) * 0.04, abs(high) * 1e-9) if high > low else abs(high) / 10 or 1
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
    xs, ys = ([point[side] for some in points for point in some] for side in (0, 1))
    across, up = Axis.around(xs, LEFT, RIGHT), Axis.around(ys, BOTTOM, TOP)
    parts = [*_grid(up, _log_ticks(up) if log_y else _labelled(up, ys))]
    parts += [_text(across.pixel(x), BOTTOM + 17, label) for x, label in _labelled(across, xs)]
    legend_at = float(LEFT)
    for index, (one, some) in enumerate(zip(series, points, strict=True)):
        colour = "#888" if isinstance(one, Guide) else COLOURS[index % len(COLOURS)]
        pixels = [f"{across.pixel(x):.1f} {up.pixel(y):.1f}" for x, y in some]
        parts.append(_path(one, pixels, colour))
        if one.name and some:
            parts.append(f'<circle cx="{legend_at + 4}" cy="{TOP - 13}" r="4" fill="{colour}"/>')
            parts.append(_text(legend_at + 13, TOP - 9, one.name, "start"))
            legend_at += 30 + 6.5 * len(one.name)
    return _picture(parts, title, x_label, y_label)


def bar_chart(
    heights: Mapping[str, float], *, title: str, x_label: str = "", y_label: str = ""
) -> str:
    """One upright bar for each label. Heights are not negative."""
    values = list(heights.values())
    up = Axis(0, max(values, default=0) * 1.04 or 1, BOTTOM, TOP)
    slot = (RIGHT - LEFT) / max(len(values), 1)
    label_every = math.ceil(7 * (max(map(len, heights), default=0) + 1) / slot)
    parts = [*_grid(up, _labelled(up, values))]
    for index, (label, height) in enumerate(heights.items()):
        left, top = LEFT + index * slot, up.pixel(height)
        parts.append(
            f'<rect x="{left + slot / 10:.1f}" y="{top:.1f}" width="{slot * 0.8:.1f}" '
            f'height="{BOTTOM - top:.1f}" fill="{COLOURS[0]}">'
            f"<title>{escape(label)}: {height:g}</title></rect>"
        )
        if index % label_every == 0:
            parts.append(_text(left + slot / 2, BOTTOM + 17, label))
    return _picture(parts, title, x_label, y_label)


def _drawable(series: Series, log_y: bool) -> list[tuple[float, float]]:
    pairs = zip(map(float, series.x), map(float, series.y), strict=True)
    points = [(x, y) for x, y in pairs if abs(x) < LARGEST and abs(y) < LARGEST]
    return [(x, math.log10(y)) for x, y in points if y > 0] if log_y else points


def _labelled(axis: Axis, values: list[float]) -> list[tuple[float, str]]:
    """Round values along the axis, whole if the data is, with just enough digits to differ."""
    ticks = axis.ticks(least_step=all(value % 1 == 0 for value in values))
    for digits in range(6, 16):
        labels = [f"{tick:.{digits}g}" for tick in ticks]
        if len(set(labels)) == len(labels):
            break
    return list(zip(ticks, labels, strict=True))


def _log_ticks(axis: Axis) -> list[tuple[float, str]]:
    if axis.high - axis.low >= 2:
        return [(power, f"{10**power:g}") for power in axis.ticks(1) if abs(power) < 308]
    plain = Axis(10**axis.low, 10**axis.high, axis.start, axis.end)
    return [(math.log10(tick), label) for tick, label in _labelled(plain, [plain.low])]


def _grid(up: Axis, ticks: list[tuple[float, str]]) -> Iterator[str]:
    previous = math.inf
    for tick, label in ticks:
        y = up.pixel(tick)
        if previous - y >= 14:
            previous = y
            yield f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="currentColor" opacity=".12"/>'
            yield _text(LEFT - 6, y + 4, label, "end")
    yield f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="currentColor"/>'


def _path(series: Series, pixels: list[str], colour: str) -> str:
    if isinstance(series, Dots) or len(pixels) < 2:
        steps = "".join(f"M{pixel}h0" for pixel in pixels)
        style = 'stroke-width="5" opacity=".7"'
    else:
        steps = "M" + "L".join(pixels)
        style = 'stroke-dasharray="5 5"' if isinstance(series, Guide) else 'stroke-width="2"'
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{steps}" fill="none" stroke="{colour}" {ends} {style}/>'


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def _picture(parts: list[str], title: str, x_label: str, y_label: str) -> str:
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}" '
        'font-family="system-ui, sans-serif" font-size="12" fill="currentColor">'
        f'<g font-size="15" font-weight="600">{_text(LEFT, 20, title, "start")}</g>'
        f"{''.join(parts)}{_text((LEFT + RIGHT) / 2, HEIGHT - 8, x_label)}"
        f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 13, y_label)}</g></svg>'
    )
