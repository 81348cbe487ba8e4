"""Draw a panel as pieces of SVG. Most pieces are the same wherever the sliders stand."""

import functools
import math
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from gradkit import charts
from gradkit.charts import BOTTOM, FONT, HEIGHT, RIGHT, TOP, WIDTH, Axis, Ticks
from gradkit.figures.parts import Scale

LEFT = 60
COLOURS = ("#2f7ed8", "#1a9e77", "#b08400", "#8a63d2", "#1a9fb8")
GREY, YOURS = "#8a8a8a", "#e0317b"
FAR = 20_000  # pixels; what lies further out is drawn from there
STYLES = {
    "Line": 'stroke-width="2.5"',
    "Guide": 'stroke-width="1.3" opacity=".85"',
    "Dots": 'stroke-width="6" opacity=".75"',
    "Point": 'stroke-width="12"',
    "Arrow": 'stroke-width="3"',
}
YOUR_LINE = 'stroke-width="2.5" stroke-dasharray="3 6"'
YOUR_STYLES = {"Dots": 'stroke-width="3.5"', "Point": 'stroke-width="7"'}
OPEN = (
    f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" font-family="system-ui, sans-serif" '
    f'font-size="{FONT}" fill="currentColor">'
)
INSIDE = (
    f'<svg x="{LEFT}" y="{TOP}" width="{RIGHT - LEFT}" height="{BOTTOM - TOP}" '
    f'viewBox="{LEFT} {TOP} {RIGHT - LEFT} {BOTTOM - TOP}" style="overflow:hidden" '
    'fill="none" stroke-linecap="round" stroke-linejoin="round">'
)
CLOSE = '<g class="yours"></g></svg></svg>'


def heading(title: str) -> str:
    return f'<text x="4" y="18" font-weight="600">{escape(title)}</text>'


def legend(colours: dict[str, str]) -> str:
    parts, left = [], 4.0
    for name, colour in colours.items():
        parts.append(f'<circle cx="{left + 4:g}" cy="{TOP - 14}" r="4" fill="{colour}"/>')
        parts.append(charts.words_at(left + 12, TOP - 9, name, "start"))
        left += 26 + charts.pixels_for(name) * 0.9
    return "".join(parts)


@functools.lru_cache(maxsize=64)
def axes(x: Scale, y: Scale) -> str:
    across, up = _axis(x, LEFT, RIGHT), _axis(y, BOTTOM, TOP)
    below = [(across.pixel(at), label) for at, label in _ticks(x, across)]
    upright = charts.words_at(-(TOP + BOTTOM) / 2, FONT - 2, y.label)
    labels = charts.words_at((LEFT + RIGHT) / 2, HEIGHT - 6, x.label)
    labels += f'<g transform="rotate(-90)">{upright}</g>'
    return "".join([*charts.grid(up, _ticks(y, up), LEFT), *charts.underneath(below), labels])


def mark(kind: str, xs: Any, ys: Any, x: Scale, y: Scale, colour: str) -> str:
    """Raises ValueError or TypeError unless `xs` and `ys` are numbers that make pairs."""
    pairs = _pixels(xs, x, LEFT, RIGHT), _pixels(ys, y, BOTTOM, TOP)
    if len({len(side) for side in pairs} - {1}) > 1:  # a single number goes with every point
        raise ValueError(f"a {kind} has {len(pairs[0])} values for x, but {len(pairs[1])} for y")
    points = np.column_stack(np.broadcast_arrays(*pairs))
    points = points[~np.isnan(points).any(axis=1)]
    places = [f"{across:.4g} {up:.4g}" for across, up in points.round(1).tolist()]
    if kind in YOUR_STYLES or len(places) < 2:
        steps = "".join(f"M{place}h0" for place in places)
    else:
        steps = "M" + "L".join(places)
    style = YOUR_STYLES.get(kind, YOUR_LINE) if colour == YOURS else STYLES[kind]
    tip = "".join(_tip(*points[-2:])) if kind == "Arrow" and len(points) > 1 else ""
    head = f'<path d="{tip}" stroke="{colour}" {STYLES["Arrow"]}/>' if tip else ""
    return f'<path d="{steps}" stroke="{colour}" {style}/>{head}'


def _tip(start: np.ndarray, end: np.ndarray) -> Iterator[str]:
    angle = math.atan2(start[1] - end[1], start[0] - end[0])
    for turn in (-0.5, 0.5) if (start != end).any() else ():
        across, up = 9 * math.cos(angle + turn), 9 * math.sin(angle + turn)
        yield f"M{end[0]:.1f} {end[1]:.1f}l{across:.1f} {up:.1f}"


def _axis(scale: Scale, start: float, end: float) -> Axis:
    low, high = map(math.log10 if scale.log else float, (scale.low, scale.high))
    return Axis(low, high, start, end)


def _ticks(scale: Scale, axis: Axis) -> Ticks:
    if scale.words:
        return [*enumerate(scale.words)]
    if scale.log:
        return [(power, charts.short(10**power, 1)) for power in axis.ticks(least_step=1)]
    return [(tick, charts.short(tick + 0.0, 6)) for tick in axis.ticks()]


def _pixels(values: Any, scale: Scale, start: float, end: float) -> np.ndarray:
    numbers = np.ravel(np.asarray(values, dtype=float))
    with np.errstate(all="ignore"):
        pixels: Any = _axis(scale, start, end).pixel(np.log10(numbers) if scale.log else numbers)  # type: ignore[arg-type]
    return np.asarray(np.clip(pixels, -FAR, FAR))
