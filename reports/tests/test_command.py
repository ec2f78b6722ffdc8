import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from jmemcheck_reports import __main__ as command
from jmemcheck_reports.reading import SCHEMA_PATH
from samples import failing, failure, point, render, requirement, results, run, save, target

OUTPUTS = ["junit.xml", "report.html", "results.json", "summary.md"]


def test_the_schema_is_a_valid_schema():
    jsonschema.Draft7Validator.check_schema(json.loads(SCHEMA_PATH.read_text()))


def test_writes_beside_a_run_without_touching_it_or_loading_matplotlib(tmp_path):
    path = save(tmp_path, results(target("acme", failing("HEAP-02"))))
    before = path.read_bytes()
    argv = [sys.executable, "-X", "importtime", "-m", "jmemcheck_reports", path, "--out", tmp_path]
    imports = subprocess.run(argv, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True).stderr
    assert "jinja2" in imports
    assert "matplotlib" not in imports
    assert sorted(each.name for each in tmp_path.iterdir()) == OUTPUTS
    assert path.read_bytes() == before


def test_a_file_saved_on_windows_gives_the_same_reports(tmp_path):
    document = results(target(boundaries=[point(1, 2), point(2, 4)]))
    clean = render(tmp_path / "clean", document)
    path = save(tmp_path / "saved", document)
    path.write_text(json.dumps(document, indent=2) + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert run(path, "--out", path.parent) == 0
    for name in ("junit.xml", "report.html", "summary.md"):
        assert (path.parent / name).read_text() == (clean / name).read_text()


def test_invalid_utf8_is_replaced(tmp_path):
    path = save(tmp_path, results())
    path.write_bytes(path.read_bytes().replace(b"Acme VM", b"Acme \xff"))
    assert run(path, "--out", tmp_path) == 0
    assert "Acme \ufffd 1.0" in (tmp_path / "report.html").read_text()


def with_requirement(value):
    return results(target(requirements=[value]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not JSON: Expecting value: line 1"),
        ("[" * 100_000, "is not JSON"),
        ('{"seed": NaN}', "NaN is not a finite number"),
        ([results()] * 50, "is not of type 'object'"),
        (results(schema=2), "at $.schema: 1 was expected"),
        (results(seed=2**53), "at $.seed"),
        (results(shard={"index": 3, "count": 2}), "there is no shard 3 of 2"),
        (results(target(), target()), "two targets are named 'acme'"),
        (with_requirement(requirement("HEAP-02", "passed")), "at $.targets[0].requirements[0].verdict"),
        (with_requirement(requirement("HEAP-02", checks=0)), "HEAP-02 on 'acme' passes without a check"),
        (with_requirement(requirement("HEAP-99")), "HEAP-99 on 'acme' is not in the catalogue"),
        (with_requirement(requirement("HEAP-02", failures=[failure()])), "has failures, but the verdict pass"),
        (with_requirement(failing("HEAP-02", known={"reason": "", "intermittent": False})), "is marked as known"),
        (with_requirement(failing("HEAP-02", failure(counterexample="../x"))), "not a path inside the folder"),
        (with_requirement(failing("HEAP-02", failure(counterexample="/x"))), "not a path inside the folder"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(tmp_path, capsys, content, message):
    path = tmp_path / "bad.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    assert run(path, "--out", tmp_path / "out") == 2
    error = capsys.readouterr().err
    assert str(path) in error
    assert message in error
    assert len(error) < len(str(path)) + 250
    assert not (tmp_path / "out").exists()


def test_a_missing_file_is_named(tmp_path, capsys):
    assert run(save(tmp_path, results()), "--out", tmp_path, "--against", tmp_path / "old.json") == 2
    assert f"cannot read {tmp_path}/old.json: No such file" in capsys.readouterr().err


def test_an_unusable_output_folder_is_named(tmp_path, capsys):
    (tmp_path / "taken").touch()
    assert run(save(tmp_path, results()), "--out", tmp_path / "taken") == 2
    assert "taken" in capsys.readouterr().err


def test_the_results_of_another_run_are_not_overwritten(tmp_path, capsys):
    other = save(tmp_path / "out", results(seed=1))
    assert run(save(tmp_path / "in", results(seed=2)), "--out", other.parent) == 2
    assert "holds another run" in capsys.readouterr().err
    assert json.loads(other.read_text())["seed"] == 1


def test_the_merge_survives_a_failure_in_rendering(tmp_path, monkeypatch):
    monkeypatch.setitem(command._RENDERERS, "report.html", lambda report: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(save(tmp_path / "in", results()), "--out", tmp_path / "out")
    assert json.loads((tmp_path / "out/results.json").read_text())["targets"] == [target()]


def test_the_remarks_of_every_input_reach_every_report(tmp_path):
    remarks = [["In both.", "Only here."], ["In both.", "Only there."]]
    inputs = [save(tmp_path / str(n), results(target(remarks=each), seed=n)) for n, each in enumerate(remarks)]
    assert run(*inputs, "--out", tmp_path) == 0
    for name in OUTPUTS:
        text = (tmp_path / name).read_text()
        assert [text.count(remark) for remark in ("In both.", "Only here.", "Only there.")] == [1, 1, 1], name
