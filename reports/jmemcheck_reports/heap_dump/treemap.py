"""Divides a rectangle into tiles whose areas are in proportion to their weights, and which are close to square."""

from collections.abc import Sequence
from typing import NamedTuple


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def divide(weights: Sequence[int], width: float, height: float) -> list[Rectangle]:
    """One rectangle for each weight, in the same order. The weights must be positive.

    The heaviest go first, into a strip along the shorter side, which takes tiles while that makes them squarer.
    """
    scale = width * height / max(sum(weights), 1)
    waiting = sorted(((weight * scale, index) for index, weight in enumerate(weights)), reverse=True)
    tiles: dict[int, Rectangle] = {}
    left = top = 0.0
    while waiting:
        areas = [area for area, _ in waiting]
        is_column = width >= height
        side = min(width, height)
        count = 1
        while count < len(areas) and _worst_ratio(areas[: count + 1], side) <= _worst_ratio(areas[:count], side):
            count += 1
        thickness, along = sum(areas[:count]) / side, 0.0
        for area, index in waiting[:count]:
            length = area / thickness
            column_tile = Rectangle(left, top + along, thickness, length)
            tiles[index] = column_tile if is_column else Rectangle(left + along, top, length, thickness)
            along += length
        # What is left comes from its area, since a subtraction could round a sliver down to nothing.
        rest = sum(areas[count:]) / side
        if is_column:
            left, width = left + thickness, rest
        else:
            top, height = top + thickness, rest
        waiting = waiting[count:]
    return [tiles[index] for index in range(len(weights))]


def _worst_ratio(areas: Sequence[float], side: float) -> float:
    square = (sum(areas) / side) ** 2
    return max(areas[0] / square, square / areas[-1])
