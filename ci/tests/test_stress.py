"""`jmemcheck stress`: the native runtime's boundaries, and a fault that only pressure shows."""

import pytest
from command import by_id, run


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    out = tmp_path_factory.mktemp("stress")
    process, results = run(out, "--cases", 200, "--jobs", 1, command="stress")
    assert process.returncode == 0, process.stdout + process.stderr
    assert "Usable heap" in (out / "report.html").read_text()
    return results["targets"][0]["boundaries"]


def points(boundaries, scenario):
    found = {point["x"]: point["y"] for point in boundaries if point["scenario"] == scenario}
    assert len(found) > 1
    return found


def test_nearly_all_of_the_heap_can_be_live(native):
    for size, share in points(native, "Usable heap").items():
        # Less than one object's room may be left over.
        assert share >= min(95, 100 - 100 * size / 2**26), size


def test_capacity_comes_back(native):
    assert len(set(points(native, "Heap capacity over repeated exhaustion").values())) == 1
    assert points(native, "Classes of 512 constants") == points(native, "Classes of 512 constants, after release")


def test_the_boundaries_follow_their_limits(native):
    assert all(limit == held for limit, held in points(native, "Direct memory capacity").items())
    frames_per_byte = [depth / size for size, depth in points(native, "Stack depth").items()]
    assert min(frames_per_byte) == pytest.approx(max(frames_per_byte), rel=0.01)


def test_a_failure_is_shrunk_like_any_other(tmp_path):
    options = ["--target", "faulty:crash-on-exhaustion", "--only", "HEAP-06", "--cases", 2]
    process, results = run(tmp_path, *options, command="stress")
    assert process.returncode == 1
    assert by_id(results)["HEAP-06"]["verdict"] == "crash"
    assert by_id(results)["HEAP-06"]["failures"][0]["steps"] == 1
