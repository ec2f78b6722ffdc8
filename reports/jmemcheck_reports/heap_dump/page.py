"""heap-dump.html: the diagnosis, a treemap of the live heap, the largest holders and the histogram."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..page import base_environment
from .treemap import Rectangle, divide

_MAP = Rectangle(0, 0, 200, 100)
_MOST_HISTOGRAM_ROWS = 200


@dataclass(frozen=True)
class Tile:
    label: str
    size_bytes: int
    box: Rectangle  # in per cent of what holds it
    parts: Sequence["Tile"] = ()


def render_page(analysis: Mapping[str, Any]) -> str:
    environment = base_environment()
    live_bytes = max(analysis["live"]["bytes"], 1)
    environment.filters["share"] = lambda size_bytes: f"{size_bytes / live_bytes:.1%}"
    return environment.get_template("heap_dump/page.html").render(
        analysis, tiles=_tiles(analysis), rows=analysis["histogram"][:_MOST_HISTOGRAM_ROWS]
    )


def _tiles(analysis: Mapping[str, Any]) -> list[Tile]:
    """A tile for each holder and one for the rest of the live heap, each divided by class."""
    groups = [(holder["held_by"], holder["retained"]["bytes"], holder["contents"]) for holder in analysis["holders"]]
    if rest_bytes := analysis["live"]["bytes"] - sum(size for _, size, _ in groups):
        groups.append(("everything else", rest_bytes, analysis["other_contents"]))
    boxes = divide([size for _, size, _ in groups], _MAP.width, _MAP.height)
    return [
        Tile(label, size, _in_per_cent(box, _MAP), _parts(size, contents, box))
        for (label, size, contents), box in zip(groups, boxes, strict=True)
    ]


def _parts(size_bytes: int, contents: Sequence[Mapping[str, Any]], outer: Rectangle) -> list[Tile]:
    parts = [(row["class"], row["bytes"]) for row in contents]
    if rest_bytes := size_bytes - sum(size for _, size in parts):
        parts.append(("other classes", rest_bytes))
    boxes = divide([size for _, size in parts], outer.width, outer.height)
    return [Tile(label, size, _in_per_cent(box, outer)) for (label, size), box in zip(parts, boxes, strict=True)]


def _in_per_cent(box: Rectangle, outer: Rectangle) -> Rectangle:
    across, down = 100 / outer.width, 100 / outer.height
    return Rectangle(box.left * across, box.top * down, box.width * across, box.height * down)
