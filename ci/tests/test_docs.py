"""The manual: its commands and traces run, its links lead somewhere, and its catalogue is current."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from command import jmemcheck

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["running.md", "ci.md", "stress.md"])
def test_the_commands_work(page, tmp_path):
    script = "".join(blocks(ROOT / "docs" / page, "sh"))
    assert "jmemcheck" in script
    path = f"{Path(os.environ['JMEMCHECK']).parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env={**os.environ, "PATH": path}, check=True)


def test_the_traces_pass_on_the_native_runtime(tmp_path):
    traces = [trace for page in PAGES for trace in blocks(page, "trace")]
    assert traces
    for trace in traces:
        (tmp_path / "example.trace").write_text(trace)
        process = jmemcheck("replay", tmp_path / "example.trace")
        assert process.returncode == 0, trace + process.stdout + process.stderr


def test_every_link_leads_to_a_file():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_requirements_page_is_that_of_the_catalogue():
    catalogue = jmemcheck("list", "requirements", "--json").stdout
    command = [sys.executable, ROOT / "ci/scripts/requirements_page.py"]
    page = subprocess.run(command, input=catalogue, capture_output=True, text=True, check=True).stdout
    assert (ROOT / "docs/requirements.md").read_text() == page, "ci/scripts/requirements_page.py says how to write it"
