from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from jmemcheck_reports.plots import draw_plots
from samples import (
    HOSTILE_AS_SHOWN,
    failing,
    failure,
    hostile_results,
    known,
    point,
    render,
    requirement,
    results,
    run,
    save,
    shard,
    target,
)


def junit(folder):
    return ElementTree.parse(folder / "junit.xml").getroot()


@pytest.mark.parametrize(
    ("outcome", "tags"),
    [
        (requirement("HEAP-02"), []),
        (failing("HEAP-02"), ["failure"]),
        (requirement("HEAP-02", "fail"), ["failure"]),
        (failing("HEAP-02", failure(verdict="crash")), ["error"]),
        (failing("HEAP-02", failure(verdict="timeout")), ["error"]),
        (requirement("HEAP-02", stale_known="old"), ["failure"]),
        (known("HEAP-02"), ["skipped", "system-out"]),
        (failing("HEAP-02", counts=False), ["skipped", "system-out"]),
        (requirement("HEAP-02", "unsupported"), ["skipped"]),
        (requirement("HEAP-02", "inconclusive"), ["skipped"]),
    ],
)
def test_junit_is_red_exactly_where_the_run_is(tmp_path, outcome, tags):
    [suite] = junit(render(tmp_path, results(target("acme", outcome))))
    case = suite.findall("testcase")[1]
    assert case.attrib == {"classname": "acme.Heap", "name": "HEAP-02 Collection leaves the reachable graph unchanged."}
    assert [child.tag for child in case] == tags
    counts = [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == [4, tags.count("failure"), tags.count("error"), tags.count("skipped")]


def test_junit_misses_other_shards_only_in_a_merge(tmp_path):
    assert junit(render(tmp_path / "1", shard(1, 2))).get("errors") == "0"
    assert run(tmp_path / "1/results.json", "--out", tmp_path / "all") == 0
    assert junit(tmp_path / "all").find(".//error").get("message").startswith("Missing: shard 2 of 2")


def test_junit_is_red_when_nothing_was_checked(tmp_path):
    error = junit(render(tmp_path, results(target(requirements=[])))).find(".//error")
    assert error.text == "Nothing was checked that counts under the profile production."


def test_junit_keeps_hostile_text_as_text(tmp_path):
    root = junit(render(tmp_path, hostile_results()))
    assert root.find(".//failure").get("message").replace("\\u000d", "").replace("\r", "") == HOSTILE_AS_SHOWN
    assert f"observed  {HOSTILE_AS_SHOWN}" in root.find(".//failure").text


def test_the_summary(tmp_path):
    new = results(target("acme", failing("HEAP-02"), known("OBJ-01"), requirement("STK-04", "unsupported")))
    old = results(target("acme", known("OBJ-01"), failing("HEAP-07"), requirement("STK-04", "unsupported")))
    assert (render(tmp_path, new, old) / "summary.md").read_text().splitlines() == [
        "## jmemcheck: The target does not conform",
        "",
        "1 new failure, 1 known failure. Seed 7.",
        "",
        "| Target | Result | Checked | New failures | Known | Checks |",
        "|---|---|--:|--:|--:|--:|",
        "| `acme` | Does not conform | 3 of 4 | 1 | 1 | 30 |",
        "",
        "### To fix",
        "",
        "- **HEAP-02** on `acme` (fail): `a field changed in a collection`",
        "  - expected `7`, observed `0`",
        "  - `jmemcheck replay 'old out/failures/lost.trace' --target acme`",
        "",
        "### Since 2027-01-02T07:00:00Z",
        "",
        "- **Broke:** HEAP-02 on `acme`",
        "- **Fixed:** HEAP-07 on `acme`",
    ]


def test_the_summary_stays_short(tmp_path):
    wordy = failing("HEAP-02", failure(observed="x" * 100_000))
    summary = (render(tmp_path, results(*(target(f"vm{n}", wordy) for n in range(25)))) / "summary.md").read_text()
    assert "15 more are in report.html." in summary
    assert len(summary) < 8000


def test_the_summary_keeps_hostile_text_as_text(tmp_path):
    def parsed(folder, document):
        markdown = (render(folder, document, results()) / "summary.md").read_text()
        html = MarkdownIt("commonmark").enable("table").render(markdown)
        return ElementTree.fromstring(f"<body>{html}</body>")

    hostile, plain = parsed(tmp_path / "a", hostile_results()), parsed(tmp_path / "b", hostile_results("plain"))
    assert [element.tag for element in hostile.iter()] == [element.tag for element in plain.iter()]
    assert hostile.find(".//td/code").text == HOSTILE_AS_SHOWN.replace("\n", " ")


def test_a_scenario_is_one_plot_with_a_line_for_each_target():
    a = target("a", boundaries=[point(2 << n, 10 << n) for n in (8, 0, 2, 4, 6)])
    b = target("b", boundaries=[point(4, 20), *(point(n, 50, scenario="Rounds", x_name="round") for n in range(1, 99))])
    depth, rounds = draw_plots([a, b])
    assert [(line.target, [p["x"] for p in line.points]) for line in depth.series] == [
        ("a", [2, 8, 32, 128, 512]),
        ("b", [4]),
    ]
    assert (depth.x_logarithmic, rounds.x_logarithmic) == (True, False)
    assert ">64 B<" in depth.svg
    assert "var(--series-1)" in rounds.svg
    assert "var(--series-0)" not in rounds.svg


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "points", [[(0, 0)], [(5, -1), (5, 3)], [(1, 1), (2**62, 2**64)], [(0.001, 0.5), (0.002, 0.5)]]
)
def test_degenerate_data_is_drawn(tmp_path, points):
    path = save(tmp_path, results(target(boundaries=[point(x, y) for x, y in points])))
    assert run(path, "--out", tmp_path) == 0
    assert "stroke: var(--series-0)" in (tmp_path / "report.html").read_text()
