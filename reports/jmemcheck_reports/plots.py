"""Draws the boundaries, one plot for each scenario. Matplotlib is slow to load, so import this only to draw.

Only lines and numbers are in the SVG. The page supplies titles and legend, which can then wrap, and the colours,
which then follow its theme.
"""

import io
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib import ticker
from matplotlib.figure import Figure

from .results import Boundary, Target
from .text import short_count, size

# Matplotlib's name for each marker, and the character that shows it in the legend. Seven markers against
# six colours give 42 targets a pair of their own.
_MARKERS = [("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"), ("P", "✚"), ("*", "★")]
_SERIES_COLOURS = 6

# Stand-in colours, each replaced by the page's variable.
_PALETTE = {"muted": "#010100", "line": "#010101"} | {f"series-{n}": f"#01020{n}" for n in range(_SERIES_COLOURS)}
_STYLE = {
    "svg.fonttype": "none",
    "font.size": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _PALETTE["line"],
    "axes.grid": True,
    "grid.color": _PALETTE["line"],
    "grid.linewidth": 0.6,
    "xtick.color": _PALETTE["muted"],
    "ytick.color": _PALETTE["muted"],
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}
_MOST_MARKERS = 24


@dataclass(frozen=True)
class Series:
    target: str
    number: int  # The target's place in the results, so that it looks the same in every plot.
    points: list[Boundary]

    @property
    def colour(self) -> str:
        return f"series-{self.number % _SERIES_COLOURS}"

    @property
    def marker(self) -> tuple[str, str]:
        return _MARKERS[self.number % len(_MARKERS)]


@dataclass(frozen=True)
class Plot:
    area: str
    scenario: str
    x_name: str
    y_name: str
    series: list[Series]
    x_logarithmic: bool
    y_logarithmic: bool
    svg: Markup


def draw_plots(targets: list[Target]) -> list[Plot]:
    scenarios: dict[tuple[str, str, str, str], dict[int, list[Boundary]]] = defaultdict(lambda: defaultdict(list))
    for number, target in enumerate(targets):
        for point in target.get("boundaries", []):
            scenarios[point["area"], point["scenario"], point["x_name"], point["y_name"]][number].append(point)
    plots = []
    for index, ((area, scenario, x_name, y_name), lines) in enumerate(scenarios.items()):
        series = [Series(targets[n]["name"], n, sorted(points, key=lambda p: p["x"])) for n, points in lines.items()]
        # The salt makes the ids in each SVG repeatable, and unlike those of the others on the page.
        with matplotlib.rc_context(
            matplotlib.rcParamsDefault | _STYLE | {"svg.hashsalt": str(index), "backend": "svg"}
        ):
            plots.append(Plot(area, scenario, x_name, y_name, series, *_draw(series, x_name, y_name)))
    return plots


def _draw(series: list[Series], x_name: str, y_name: str) -> tuple[bool, bool, Markup]:
    figure = Figure(figsize=(4.8, 2.5))
    axes = figure.add_axes((0.135, 0.09, 0.81, 0.88))
    for line in series:
        axes.plot(
            [point["x"] for point in line.points],
            [point["y"] for point in line.points],
            color=_PALETTE[line.colour],
            marker=line.marker[0],
            markevery=math.ceil(len(line.points) / _MOST_MARKERS),
        )
    xs = [point["x"] for line in series for point in line.points]
    ys = [point["y"] for line in series for point in line.points]
    x_logarithmic, y_logarithmic = _is_spread_by_ratio(xs), _is_spread_by_ratio(ys) and max(ys) >= 30 * min(ys)
    if x_logarithmic:
        axes.set_xscale("log", base=2 if _is_bytes(x_name) else 10)
    if y_logarithmic:
        axes.set_yscale("log", base=2 if _is_bytes(y_name) else 10)
    elif min(ys) >= 0:
        axes.set_ylim(0, max(ys) * 1.08 or 1)  # From zero, or noise would look like a leak.
    _label(axes.xaxis, x_name, xs, x_logarithmic)
    _label(axes.yaxis, y_name, ys, y_logarithmic)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", transparent=True)
    return x_logarithmic, y_logarithmic, _inline(svg.getvalue())


def _is_bytes(axis_name: str) -> bool:
    return axis_name.lower().endswith(("bytes", "(bytes)"))


def _is_spread_by_ratio(values: list[float]) -> bool:
    """Whether a linear axis would crowd half the values into its first quarter."""
    distinct = sorted(set(values))
    low, middle, high = distinct[0], distinct[(len(distinct) - 1) // 2], distinct[-1]
    return low > 0 and high >= 16 * low and middle - low < (high - low) / 4


def _label(axis: Any, name: str, values: list[float], logarithmic: bool) -> None:
    axis.set_minor_locator(ticker.NullLocator())
    if logarithmic:
        axis.set_major_locator(ticker.LogLocator(base=2 if _is_bytes(name) else 10, numticks=7))
    elif _is_bytes(name):
        low, high = axis.get_view_interval()
        axis.set_major_locator(ticker.MultipleLocator(2 ** max(0, math.ceil(math.log2((high - low) / 6)))))
    else:
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=all(v == int(v) for v in values)))
    axis.set_major_formatter(lambda value, _: size(value) if _is_bytes(name) else short_count(value))


def _inline(document: str) -> Markup:
    """Drops what only a file of its own may have: the prologue, a global style and ids such as figure_1."""
    svg = document[document.index("<svg") :]
    svg = re.sub(r'<metadata>.*?</metadata>|<style.*?</style>|(?<=<g) id="[^"]*"', "", svg, flags=re.DOTALL)
    svg = re.sub(r"font: ([\d.]+px) [^;\"]*", r"font-size: \1", svg)
    for variable, colour in _PALETTE.items():
        svg = svg.replace(colour, f"var(--{variable})")
    return Markup(re.sub(r"\s+", " ", svg))
