import pytest

from jmemcheck_reports import text
from jmemcheck_reports.benchmarks import find_ratios, mean_ratio
from jmemcheck_reports.comparison import Kind, compare
from jmemcheck_reports.report import Standing, make_report
from jmemcheck_reports.runs import repeat_command, runs_of
from samples import failing, failure, known, requirement, results, target


@pytest.mark.parametrize(
    ("checked", "standing"),
    [
        (target(), Standing.CONFORMS),
        (target("a", failing("HEAP-02")), Standing.FAILS),
        (target("a", known("HEAP-02")), Standing.FAILS),
        (target("a", failing("HEAP-07", counts=False)), Standing.CONFORMS),
        (target("a", requirement("HEAP-07", "unsupported", counts=False)), Standing.CONFORMS),
        (target("a", requirement("HEAP-02", "unsupported")), Standing.CONFORMS_WHERE_CHECKED),
        (target("a", requirement("HEAP-02", "inconclusive")), Standing.CONFORMS_WHERE_CHECKED),
        (target(requirements=[requirement("HEAP-02")]), Standing.CONFORMS_WHERE_CHECKED),
        (target(requirements=[requirement("HEAP-02", "inconclusive")]), Standing.NOTHING_CHECKED),
        (target(requirements=[requirement("HEAP-07", counts=False)]), Standing.NOTHING_CHECKED),
        (target(error="died"), Standing.INCOMPLETE),
        (target(requirements=[], error="no launcher"), Standing.NOT_RUN),
    ],
)
def test_standing(checked, standing):
    assert make_report(results(checked)).targets[0].standing is standing


@pytest.mark.parametrize(
    ("document", "headline"),
    [
        (results(), "The target conforms"),
        (results(target(), target("b", requirement("OBJ-01", "unsupported"))), "Both targets conform where checked"),
        (results(target(), target("b", failing("OBJ-01"))), "1 of 2 targets does not conform"),
        (results(interrupted=True), "The target was not checked to the end"),
        (results(targets=[]), "No target was checked"),
    ],
)
def test_headline(document, headline):
    assert make_report(document).headline == headline


PASS, UNCHECKED, FAIL = requirement("HEAP-02"), requirement("HEAP-02", "inconclusive"), failing("HEAP-02")


@pytest.mark.parametrize(
    ("before", "after", "kinds"),
    [
        (PASS, PASS, []),
        (FAIL, known("HEAP-02"), []),
        (PASS, FAIL, [Kind.BROKE]),
        (FAIL, PASS, [Kind.FIXED]),
        (FAIL, UNCHECKED, [Kind.LOST]),
        (PASS, UNCHECKED, [Kind.LOST]),
        (UNCHECKED, FAIL, [Kind.FOUND]),
        (UNCHECKED, PASS, [Kind.GAINED]),
        (FAIL, failing("HEAP-02", failure(), failure(symptom="segv")), [Kind.NEW_SYMPTOM]),
    ],
)
def test_kind_of_change(before, after, kinds):
    assert list(compare(results(target("1.0", before)), results(target("2.0", after))).changes) == kinds


def test_several_targets_are_compared_by_name():
    comparison = compare(results(target("a"), target("b")), results(target("c", FAIL), target("a")))
    assert (comparison.changes, comparison.added_targets, comparison.removed_targets) == ({}, ["c"], ["b"])


def test_ratios_are_against_the_best_peer_of_each_workload():
    times = [("a", "us", 1), ("a", "x", 8), ("a", "y", 9), ("b", "y", 1), ("b", "us", 2), ("alone", "us", 1)]
    measurements = [{"workload": w, "implementation": i, "seconds": s} for w, i, s in times]
    ratios = find_ratios({"subject": "us", "measurements": measurements})
    assert [(ratio.best_peer["implementation"], ratio.value) for ratio in ratios] == [("x", 8), ("y", 0.5)]
    assert mean_ratio(ratios) == pytest.approx(2)


@pytest.mark.parametrize(
    ("command", "repeat"),
    [(["j", "--target", "a b"], "j --target 'a b' --seed 7"), (["j", "--seed=7"], "j --seed=7")],
)
def test_the_repeat_command_has_the_seed_once(command, repeat):
    assert repeat_command(runs_of(results(command=command))[0]) == repeat


def test_numbers_round_into_the_next_unit():
    assert [text.short_count(n) for n in (0, 999, 1234, 999_999)] == ["0", "999", "1.23k", "1M"]
    assert [text.size(n) for n in (16, 1000, 3 << 29)] == ["16 B", "1000 B", "1.5 GiB"]
    assert [text.duration(n) for n in (0.0123, 0.9999, 20.54, 179.9)] == ["12.3 ms", "1 s", "20.5 s", "3 min 0 s"]
