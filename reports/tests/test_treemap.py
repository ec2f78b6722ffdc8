import itertools
import random

import pytest

from jmemcheck_reports.heap_dump.treemap import divide


@pytest.mark.parametrize("seed", range(20))
def test_tiles_cover_the_rectangle_in_proportion(seed):
    rng = random.Random(seed)
    weights = [rng.randrange(1, 10 ** rng.randrange(1, 13)) for _ in range(1 + seed)]
    tiles = divide(weights, 200, 100)
    assert [tile.width * tile.height for tile in tiles] == pytest.approx([20000 * w / sum(weights) for w in weights])
    for tile in tiles:
        assert 0 <= tile.left <= tile.left + tile.width < 200.001
        assert 0 <= tile.top <= tile.top + tile.height < 100.001
    for a, b in itertools.combinations(tiles, 2):
        across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
        down = min(a.top + a.height, b.top + b.height) - max(a.top, b.top)
        assert min(across, down) < 1e-9


def test_equal_weights_give_squares():
    assert {(tile.width, tile.height) for tile in divide([5] * 8, 200, 100)} == {(50, 50)}
