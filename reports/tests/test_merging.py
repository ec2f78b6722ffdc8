import itertools
import shlex

import pytest

from jmemcheck_reports.merging import merge
from jmemcheck_reports.reading import read_results
from jmemcheck_reports.report import Standing, Status, make_report
from jmemcheck_reports.results import ReportError
from samples import CATALOGUE, failing, failure, known, point, requirement, results, run, save, shard, target


def merged_requirement(*requirements):
    shards = [shard(index, len(requirements), each) for index, each in enumerate(requirements, 1)]
    return merge(shards)["targets"][0]["requirements"][1]


def notices(*inputs):
    return [notice.text for notice in make_report(merge(inputs)).notices]


def test_shards_add_up_to_a_whole_run():
    merged = merge([shard(2, 2), shard(1, 2)])
    [acme] = merged["targets"]
    assert (acme["cases"], acme["operations"], acme["seconds"]) == (200, 10000, 3.0)
    assert [each["checks"] for each in acme["requirements"]] == [20] * 4
    assert merged["shard"] is None
    report = make_report(merged)
    assert (report.notices, report.targets[0].standing) == ([], Standing.CONFORMS)


@pytest.mark.parametrize(
    ("strong", "weak"), itertools.combinations(["crash", "pass", "inconclusive", "unsupported"], 2)
)
def test_the_stronger_verdict_stands_in_either_order(strong, weak):
    for verdicts in ((strong, weak), (weak, strong)):
        assert merged_requirement(*(requirement("HEAP-02", verdict) for verdict in verdicts))["verdict"] == strong


def test_a_pass_does_not_clear_a_suspect_requirement():
    suspect = requirement("HEAP-02", "inconclusive", suspect=True)
    for pair in itertools.permutations([suspect, requirement("HEAP-02", stale_known="tracked upstream")]):
        assert merged_requirement(*pair) == suspect | {"checks": 10}
    assert "suspect" not in merged_requirement(suspect, failing("HEAP-02"))


def test_one_symptom_is_reported_once_by_its_shortest_trace():
    merged = merged_requirement(
        failing("HEAP-02", failure(steps=9, counterexample="long")),
        failing("HEAP-02", failure(steps=3, counterexample="short")),
    )
    assert [(each["steps"], each["occurrences"]) for each in merged["failures"]] == [(3, 4)]
    assert merged["counterexample"] == "short"


def test_a_known_failure_does_not_hide_a_new_one():
    merged = merged_requirement(known("HEAP-02"), failing("HEAP-02", failure(symptom="segv", verdict="crash")))
    assert "known" not in merged
    assert merged["verdict"] == "crash"
    assert [each["symptom"] for each in merged["failures"]] == ["segv", "wrong-value"]


def test_an_entry_is_stale_only_if_no_shard_fails():
    stale = requirement("HEAP-02", stale_known="tracked upstream")
    assert merged_requirement(requirement("HEAP-02"), stale)["stale_known"] == "tracked upstream"
    merged = merged_requirement(stale, known("HEAP-02"))
    assert "stale_known" not in merged
    assert "known" in merged


def test_missing_shards_are_named_and_nothing_conforms():
    inputs = [shard(2, 7), shard(6, 7)]
    assert notices(*inputs) == ["Missing: shards 1, 3 to 5, 7 of 7 of the run with seed 7."]
    assert make_report(merge(inputs)).targets[0].standing is Standing.INCOMPLETE


def test_shards_of_different_seeds_do_not_make_a_whole():
    assert notices(shard(1, 2, seed=1), shard(2, 2, seed=2)) == [
        "Missing: shard 2 of 2 of the run with seed 1.",
        "Missing: shard 1 of 2 of the run with seed 2.",
        "The shards have different seeds: give every shard of a run the same --seed.",
    ]


def test_shards_of_different_vms_do_not_make_a_whole():
    upgraded = shard(2, 2, targets=[target(version="2.0")])
    assert "The shards ran on different versions or profiles, which are kept apart." in notices(shard(1, 2), upgraded)


PLAN = {"cases": 64, "seconds": None, "stored_traces": 0, "cut_short": False}


@pytest.mark.parametrize(
    ("plan", "version", "notice"),
    [
        ({}, "0.1.0", ""),
        ({}, "0.2.0", "differ in the release"),
        ({"cases": 2}, "0.1.0", "differ in --cases or --time"),
        ({"cases": None, "seconds": 5}, "0.1.0", "differ in --cases or --time"),
        ({"stored_traces": 3}, "0.1.0", "differ in --corpus"),
        ({"cut_short": True}, "0.1.0", "Stopped by the default time limit, which --cases lifts: shard 2 of 2"),
    ],
)
def test_shards_make_a_whole_and_an_entry_stale_only_if_they_fulfil_one_plan(plan, version, notice):
    first = shard(1, 2, targets=[target("acme", requirement("HEAP-02", stale_known="tracked upstream"), plan=PLAN)])
    second = shard(2, 2, targets=[target(plan=PLAN | plan)], tool_version=version)
    report = make_report(merge([merge([first]), second]))
    assert notice in "".join(each.text for each in report.notices)
    assert report.targets[0].incomplete == bool(notice)
    assert [outcome.status for outcome in report.findings] == ([] if notice else [Status.STALE])


def test_a_doubled_shard_counts_once_and_keeps_its_failures():
    inputs = [shard(1, 2), shard(2, 2), shard(2, 2, failing("HEAP-02"))]
    [acme] = merge(inputs)["targets"]
    assert acme["cases"] == 200
    assert (acme["requirements"][1]["verdict"], acme["requirements"][1]["checks"]) == ("fail", 20)
    assert notices(*inputs) == [
        "Given more than once, and counted once with all its failures: shard 2 of 2 of the run with seed 7."
    ]


def test_a_retry_completes_an_interrupted_shard():
    inputs = [shard(1, 2), shard(2, 2, interrupted=True)]
    assert notices(*inputs) == ["Interrupted before its end: shard 2 of 2 of the run with seed 7."]
    assert make_report(merge([*inputs, shard(2, 2)])).targets[0].standing is Standing.CONFORMS


def test_merging_in_steps_equals_merging_at_once():
    a, b, c = shard(1, 3, known("OBJ-01")), shard(2, 3), shard(3, 3, failing("HEAP-02"))
    assert merge([merge([a, b]), c]) == merge([a, b, c])
    assert merge([a, merge([a, b]), b])["targets"] == merge([a, b])["targets"]
    with pytest.raises(ReportError, match="share some runs"):
        merge([merge([a, b]), merge([b, c])])


def test_separate_runs_join_their_targets_requirements_and_boundaries():
    stress = target(requirements=[requirement("HEAP-02")], boundaries=[point(1, 2)])
    merged = merge([results(stress, mode="stress", catalogue=CATALOGUE[1:2]), results(target(), target("other"))])
    acme, other = merged["targets"]
    assert merged["catalogue"] == CATALOGUE
    assert (acme["cases"], acme["boundaries"], other) == (200, [point(1, 2)], target("other"))
    assert make_report(merged).notices == []


def test_different_vms_of_one_name_stay_apart():
    merged = merge([results(), results(target(version="2.0")), results(target("acme (2)"))])
    assert [each["name"] for each in merged["targets"]] == ["acme", "acme (3)", "acme (2)"]
    assert make_report(merged).notices == []


def test_files_are_carried_along_and_commands_follow_them(tmp_path, capsys):
    reproducer = {"path": "failures/Lost.java", "source": "class Lost {}", "command": "java Lost", "reproduced": True}
    reproducer["outcome"] = "reproduced"
    first = save(tmp_path / "1", shard(1, 3, failing("HEAP-02", failure(reproducer=reproducer))))
    second = save(tmp_path / "2", shard(2, 3, failing("HEAP-02", failure(symptom="other", trace="embedded"))))
    (first.parent / "failures").mkdir()
    (first.parent / "failures/lost.trace").write_text("on disk")
    out = tmp_path / "new out"

    assert run(first, second, "--out", out) == 0

    assert "warning: Missing: shard 3 of 3" in capsys.readouterr().err
    failures = read_results(out / "results.json")["targets"][0]["requirements"][1]["failures"]
    assert [(out / each["counterexample"]).read_text() for each in failures] == ["on disk", "embedded"]
    assert (out / failures[0]["reproducer"]["path"]).read_text() == "class Lost {}"
    for each in failures:
        trace = str(out / each["counterexample"])
        assert shlex.split(each["replay"]) == ["jmemcheck", "replay", trace, "--target", "acme"]


def test_a_link_out_of_the_input_folder_is_not_followed(tmp_path):
    path = save(tmp_path / "in", results(target("acme", failing("HEAP-02", failure(counterexample="x.trace")))))
    (tmp_path / "private").write_text("private")
    (path.parent / "x.trace").symlink_to(tmp_path / "private")
    assert run(path, "--out", tmp_path / "out") == 0
    assert (tmp_path / "out/failures/x.trace").read_text() == failure()["trace"]
