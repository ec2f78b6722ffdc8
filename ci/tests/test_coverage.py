"""Every requirement is shown able to fail: a pass on any other would mean nothing."""

import json
import os
import subprocess
from pathlib import Path

from command import jmemcheck

MODEL_TESTS = Path(os.environ["JMEMCHECK"]).parents[1] / "tests/model_tests"


def listed(what, key):
    return {row[key] for row in json.loads(jmemcheck("list", what, "--json").stdout)}


def broken_by_wrong_observations(folder):
    """model/tests/scripted_target.hpp records each violation as a property of the test that provoked it."""
    subprocess.run([MODEL_TESTS, f"--gtest_output=json:{folder}/tests.json"], check=True, capture_output=True)
    suites = json.loads((folder / "tests.json").read_text())["testsuites"]
    return {key for suite in suites for test in suite["testsuite"] for key in test}


def test_each_requirement_is_broken_by_a_planted_fault_or_a_wrong_observation(tmp_path):
    # The tests of properties/ want each planted fault caught under the requirement that is listed for it.
    shown = listed("faults", "requirement") | broken_by_wrong_observations(tmp_path)
    with_neither = sorted(listed("requirements", "id") - shown)
    assert not with_neither, f"nothing shows that these can fail: {' '.join(with_neither)}"
