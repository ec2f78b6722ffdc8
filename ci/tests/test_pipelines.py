"""What pipelines rely on: known failures, the regression corpus, and the merge of shards."""

import json
import shutil

import pytest
from command import by_id, jmemcheck, run

FAULTY = ["--target", "faulty:hash-lost-on-copy"]
HASHES = ["--cases", 32, "--only", "OBJ-12"]
ENTRY = '[[failure]]\nrequirement = "OBJ-12"\nsymptom = "changed-hash"\nreason = "ticket 7"\n'


def run_with_list(folder, text, *arguments):
    (folder / "known.toml").write_bytes(text.encode())
    process, results = run(folder / "out", *HASHES, "--known-failures", folder / "known.toml", *arguments)
    return process, by_id(results)["OBJ-12"]


@pytest.mark.parametrize("text", [ENTRY, "\ufeff\r\n" + ENTRY.replace("OBJ", "obj").replace("\n", "\r\n").rstrip()])
def test_a_known_failure_keeps_its_verdict_and_exits_0(tmp_path, text):
    process, requirement = run_with_list(tmp_path, text, *FAULTY)
    assert process.returncode == 0
    assert requirement["verdict"] == "fail"
    assert requirement["known"] == {"reason": "ticket 7", "intermittent": False}


@pytest.mark.parametrize("text", [ENTRY.replace("changed-hash", "crash"), ENTRY + 'target = "jvm*"\n'])
def test_an_entry_hides_no_other_symptom_or_target(tmp_path, text):
    process, requirement = run_with_list(tmp_path, text, *FAULTY)
    assert process.returncode == 1
    assert "known" not in requirement


@pytest.mark.parametrize(
    ("listed", "other"),
    [("missed-element-barrier", "missed-arraycopy-barrier"), ("missed-field-barrier", "missed-element-barrier")],
)
def test_a_written_entry_hides_no_other_fault_with_the_same_symptom(tmp_path, listed, other):
    def barrier_failures(fault, *arguments):
        options = ["--cases", 32, "--only", "HEAP-04", "--timeout", 1, "--known-failures", tmp_path / "known.toml"]
        _, results = run(tmp_path / "out", "--target", f"faulty:{fault}", *options, *arguments)
        return {failure["symptom"]: failure["known"] for failure in by_id(results)["HEAP-04"]["failures"]}

    assert barrier_failures(listed, "--update-known-failures")["wrong-value"]
    assert barrier_failures(listed)["wrong-value"]
    assert not barrier_failures(other)["wrong-value"]


def test_a_failure_is_new_if_any_case_shows_it_without_the_listed_operation(tmp_path):
    # The first case, which is the one that is shrunk, has the operation. The second is hidden behind it.
    hashed = (
        "jmemcheck-trace 1\nset max_heap 1m\nclass A fields int\nnew s0 A\nidentity_hash s0\n{}\nidentity_hash s0\n"
    )
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/1.trace").write_text(hashed.format("collect_young"))
    (tmp_path / "known.toml").write_text(ENTRY + 'operation = "collect_young"\n')
    # This shard gets no generated case, and every second stored one.
    options = [*FAULTY, "--only", "OBJ-12", "--cases", 1, "--shard", "2/2", "--corpus", tmp_path / "corpus"]
    for padding in ("0.trace", "2.trace"):
        (tmp_path / "corpus" / padding).write_text("jmemcheck-trace 1\n")
    assert run(tmp_path / "out", *options, "--known-failures", tmp_path / "known.toml")[0].returncode == 0

    (tmp_path / "corpus/3.trace").write_text(hashed.format("churn int[] 100 100000"))
    process, results = run(tmp_path / "out", *options, "--known-failures", tmp_path / "known.toml")
    assert process.returncode == 1
    assert "also occurs without the operation" in process.stdout
    assert not by_id(results)["OBJ-12"]["failures"][0]["known"]


def test_a_failure_is_not_known_if_its_cases_cannot_be_run_again(tmp_path):
    (tmp_path / "refused.trace").write_text("jmemcheck-trace 1\nset max_heap 1m\nset initial_heap 2m\ndrop s0\n")
    process, requirement = run_with_list(
        tmp_path, ENTRY + 'operation = "identity_hash"\n', *FAULTY, "--corpus", tmp_path
    )
    assert process.returncode == 2
    assert "could not be run again" in process.stderr
    assert "known" not in requirement


def test_a_failure_is_not_known_if_its_case_is_too_slow_to_be_judged_again(tmp_path):
    steps = "new_array s0 int[] 0\nidentity_hash s0\ncollect_young\nidentity_hash s0\n"
    (tmp_path / "t.trace").write_text(f"jmemcheck-trace 1\n{steps}churn byte[] 10000 2000000000\n")
    (tmp_path / "t.toml").write_text(f'target = "{FAULTY[1]}"\ndeadlines = {{silence = 0.15, case = 0.3}}')
    (tmp_path / "k.toml").write_text(ENTRY + 'operation = "collect_young"\n')
    printed = jmemcheck("replay", "t.trace", "--target", "t.toml", "--known-failures", "k.toml", cwd=tmp_path).stdout
    assert "FAIL OBJ-12" in printed
    assert "did not finish 1 of its cases" in printed


@pytest.mark.parametrize(
    ("only", "listed", "operation"), [("OBJ-09", "OBJ-09", "drop"), ("OBJ-09,HEAP-04", "HEAP-04", "collect_full")]
)
def test_an_entry_hides_no_case_behind_another_signature(tmp_path, only, listed, operation):
    lost = "jmemcheck-trace 1\nset max_heap 512k\nset tenuring_age 0\nnew_array s0 Object[] 1\n{}\n"
    lost += "new_array s1 byte[] 0\nput_element_ref s0 0 s1\ncollect_young\n{}\n"
    # The first is seen as HEAP-04. The second is seen as OBJ-09, comes down to HEAP-04, and needs neither operation.
    traces = [
        lost.format("collect_full", "inspect s0 1"),
        lost.format("collect_young", "drop s9\nclone s2 s0\ninspect s2 1"),
    ]
    for number in range(4):
        (tmp_path / f"{number}.trace").write_text(traces[number // 2])
    entry = ENTRY.replace("OBJ-12", listed).replace("changed-hash", "wrong-value")
    (tmp_path / "k.toml").write_text(f'{entry}operation = "{operation}"\n')
    options = [
        "--only",
        only,
        "--cases",
        1,
        "--shard",
        "2/2",
        "--corpus",
        tmp_path,
        "--known-failures",
        tmp_path / "k.toml",
    ]
    process, results = run(tmp_path / "out", "--target", "faulty:missed-element-barrier", *options)
    assert process.returncode == 1
    assert not by_id(results)[listed]["failures"][0]["known"]


@pytest.mark.parametrize(("extra", "status"), [("", 1), ("intermittent = true\n", 0), ('mode = "stress"\n', 0)])
def test_an_entry_that_passes_exits_1_if_it_was_due(tmp_path, extra, status):
    process, requirement = run_with_list(tmp_path, ENTRY + extra)
    assert process.returncode == status
    assert ("stale_known" in requirement) == (status == 1)


@pytest.mark.parametrize("arguments", [[], ["--update-known-failures"]])
def test_an_entry_is_stale_only_if_its_trace_passes_too(tmp_path, arguments):
    trace = "jmemcheck-trace 1\nnew_array s0 int[] 0\nidentity_hash s0\n{}identity_hash s0\n"
    text = ENTRY + f"trace = '''\n{trace}'''\n".format("collect_young\n")
    (tmp_path / "k.toml").write_text(text)
    # This shard's only case is stored, and checks the requirement without moving the object.
    for name in ("0.trace", "1.trace"):
        (tmp_path / name).write_text(trace.format(""))
    options = ["--only", "OBJ-12", "--cases", 1, "--shard", "2/2", "--corpus", tmp_path, *arguments]
    faulty = by_id(run(tmp_path / "faulty", *FAULTY, *options, "--known-failures", tmp_path / "k.toml")[1])["OBJ-12"]
    assert (faulty["verdict"], "known" in faulty, "stale_known" in faulty) == ("fail", True, False)
    assert run_with_list(tmp_path, text, *arguments)[0].returncode == (0 if arguments else 1)
    assert (tmp_path / "known.toml").read_text() == ("" if arguments else text)


@pytest.mark.parametrize(
    ("extra", "arguments", "stays"),
    [("", ["--shard", "1/1"], False), ('target = "nat*"\n', FAULTY, False), ("", FAULTY, True)],
)
def test_updating_deletes_a_stale_entry_or_says_what_to_do(tmp_path, extra, arguments, stays):
    others = ENTRY + 'target = "faulty*"\n'
    process, _ = run_with_list(
        tmp_path, others + ENTRY + extra, "--target", "native", *arguments, "--update-known-failures"
    )
    assert process.returncode == (1 if stays else 0)
    assert ("give it a 'target'" in process.stdout) == stays
    assert (tmp_path / "known.toml").read_text() == others + (ENTRY if stays else "")


def test_updating_adds_and_removes_entries_and_keeps_the_rest(tmp_path):
    other = "# ours\n" + ENTRY.replace("OBJ-12", "ARR-01")
    assert run_with_list(tmp_path, other, *FAULTY, "--update-known-failures")[0].returncode == 0
    grown = (tmp_path / "known.toml").read_text()
    assert grown.startswith(other)
    assert 'requirement = "OBJ-12"\nsymptom = "changed-hash"' in grown
    assert run_with_list(tmp_path, grown, "--update-known-failures")[0].returncode == 0
    assert (tmp_path / "known.toml").read_text().strip() == other.strip()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENTRY + "intermitent = true\n", "known.toml:5: unknown key 'intermitent'; did you mean 'intermittent'?"),
        (ENTRY + 'intermittent = "yes"\n', "known.toml:5: 'intermittent' must be true or false"),
        (ENTRY + 'operation = "nwe"\n', "known.toml:5: unknown operation 'nwe'; did you mean 'new'?"),
        (ENTRY + 'trace = "jmemcheck-trace 1\\nnwe"\n', "known.toml:5: trace:2"),
        (ENTRY.replace("OBJ-12", "OBJ-99"), "known.toml:2: there is no requirement 'OBJ-99'"),
        (ENTRY.replace("ticket 7", ""), "known.toml:1: this entry has no 'reason'"),
        (ENTRY.replace("[[failure]]", "[failure]"), "known.toml:1: unexpected 'failure'"),
        ("OBJ-12 changed-hash\n", "known.toml:1: "),
    ],
)
def test_a_bad_list_is_refused_with_file_and_line(tmp_path, text, message):
    (tmp_path / "known.toml").write_text(text)
    process = jmemcheck("run", "--known-failures", "known.toml", cwd=tmp_path)
    assert process.returncode == 2
    assert message in process.stderr


def test_a_missing_list_or_corpus_is_refused(tmp_path):
    for option in ["--known-failures", "--corpus"]:
        process = jmemcheck("run", option, "absent", cwd=tmp_path)
        assert process.returncode == 2
        assert "absent: cannot read" in process.stderr


def test_a_list_that_cannot_be_written_is_refused_before_the_search(tmp_path):
    process = jmemcheck("run", "--known-failures", "absent/k.toml", "--update-known-failures", cwd=tmp_path)
    assert (process.returncode, process.stdout) == (2, "")
    assert "absent/k.toml: cannot write" in process.stderr


def test_a_late_error_does_not_cost_the_results(tmp_path):
    (tmp_path / "failures").touch()
    process, results = run(tmp_path, *FAULTY, *HASHES)
    assert process.returncode == 2
    assert "failures" in results["targets"][0]["error"]
    assert "identity_hash" in by_id(results)["OBJ-12"]["failures"][0]["trace"]


def test_a_corpus_without_traces_gets_a_remark(tmp_path):
    results = run(tmp_path / "out", *HASHES, "--corpus", tmp_path)[1]
    assert f"The corpus {tmp_path} has no *.trace file." in results["targets"][0]["remarks"]


def test_the_corpus_finds_an_old_fault_without_the_generator(tmp_path):
    run(tmp_path / "old", *FAULTY, *HASHES)
    shutil.copytree(tmp_path / "old/failures", tmp_path / "corpus/nested")
    (tmp_path / "corpus/nested/0.trace").write_text("jmemcheck-trace 1\n")
    # The second of two shards gets no generated case, and every second stored one.
    options = ["--only", "OBJ-12", "--cases", 1, "--shard", "2/2", "--corpus", tmp_path / "corpus"]
    process, results = run(tmp_path / "new", *FAULTY, *options)
    assert process.returncode == 1
    assert results["targets"][0]["cases"] == 1
    assert run(tmp_path / "fixed", *options)[0].returncode == 0


def test_only_the_merge_of_shards_calls_an_entry_stale(tmp_path):
    (tmp_path / "known.toml").write_text(ENTRY)
    inputs = [tmp_path / str(index) / "results.json" for index in (1, 2)]
    for index in (1, 2):
        options = ["--shard", f"{index}/2", "--known-failures", tmp_path / "known.toml"]
        assert run(tmp_path / str(index), *HASHES, *options)[0].returncode == 0
    assert jmemcheck("report", *inputs, "--out", tmp_path / "all").returncode == 0
    assert json.loads((tmp_path / "all/results.json").read_text())["targets"][0]["cases"] == 32
    assert jmemcheck("report", "--check", *inputs, "--out", tmp_path / "all").returncode == 1
    assert jmemcheck("report", "--check", inputs[0], "--out", tmp_path / "half").returncode == 2
    run(tmp_path / "2", "--only", "OBJ-12", "--cases", 2, "--shard", "2/2")
    mixed = jmemcheck("report", "--check", *inputs, "--out", tmp_path / "mixed")
    assert (mixed.returncode, "differ in --cases" in mixed.stderr) == (2, True)


def test_a_report_against_an_older_run_shows_what_broke(tmp_path):
    run(tmp_path / "old", *HASHES)
    run(tmp_path / "new", *FAULTY, *HASHES)
    process = jmemcheck("report", tmp_path / "new/results.json", "--against", tmp_path / "old/results.json")
    assert process.returncode == 0, process.stderr
    assert "Broke" in (tmp_path / "new/summary.md").read_text()


def test_updating_keeps_the_mode_of_the_list_and_a_link_to_it(tmp_path):
    (tmp_path / "real.toml").touch(0o600)
    (tmp_path / "known.toml").symlink_to("real.toml")
    run_with_list(tmp_path, ENTRY, "--update-known-failures")
    assert (tmp_path / "real.toml").read_text() == ""
    assert (tmp_path / "real.toml").stat().st_mode & 0o777 == 0o600
