"""The table of planted faults. The tests of properties/ hunt every fault."""

import json

from command import jmemcheck

FAULTS = ["hash-lost-on-copy", "crash-on-exhaustion", "shared-pc"]


def test_the_table_and_the_json_agree():
    found = json.loads(jmemcheck("selftest", "--seed", 1, "--json", *FAULTS[:2]).stdout)
    process = jmemcheck("selftest", "--seed", 1, *FAULTS[:2])
    assert process.returncode == 0
    assert "Caught 2 of 2 (100.0%)" in process.stdout
    rows = {line.split()[0]: line.split() for line in process.stdout.splitlines() if line}
    assert [fault["requirement"] for fault in found["faults"]] == ["OBJ-12", "HEAP-06"]
    for fault in found["faults"]:
        _, requirement, operations, _, _, length = rows[fault["fault"]]
        assert (requirement, operations, int(length)) == (
            fault["requirement"],
            f"{fault['operations']:,}",
            fault["length"],
        )


def test_the_summary_has_the_medians():
    found = json.loads(jmemcheck("selftest", "--seed", 1, "--json", *FAULTS).stdout)
    assert (found["seed"], found["planted"], found["caught"]) == (1, 3, 3)
    for key, median in found["medians"].items():
        assert median == sorted(fault[key] for fault in found["faults"])[1] > 0


def test_an_unknown_fault_is_refused_before_any_is_hunted():
    process = jmemcheck("selftest", FAULTS[0], "shared-p")
    assert (process.returncode, process.stdout) == (2, "")
    assert "did you mean 'shared-pc'" in process.stderr
