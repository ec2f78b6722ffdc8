"""The manual: its commands and traces run, its links lead somewhere, and its catalogue is current."""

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


# A run that a page leaves at its full length is cut short.
BRIEFLY = """
jmemcheck() {
  case "$1 $*" in
    *" --cases "* | *" --time "*) "$JMEMCHECK" "$@" ;;
    "run "* | "stress "*) "$JMEMCHECK" "$@" --cases 2 ;;
    *) "$JMEMCHECK" "$@" ;;
  esac
}
"""


def script_of(page):
    """The blocks that call the program. test_plugins.py runs the plug-in tutorial, which needs an installation."""
    script = "".join(
        block for block in blocks(page, "sh") if re.search(r"^jmemcheck (?!.*plugin:)", block, re.MULTILINE)
    )
    return script.replace("/path/to/bin/java", "java")


@pytest.mark.parametrize("page", [page for page in PAGES[1:] if script_of(page)], ids=lambda page: page.name)
def test_the_commands_work_and_print_what_the_page_shows(page, tmp_path):
    command = ["bash", "-ec", BRIEFLY + script_of(page)]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    for sample in re.findall(
        r"^```sh\n(?:(?!```).*\n)*```\n\n```text\n((?:(?!```).*\n)*)```", page.read_text(), re.MULTILINE
    ):
        assert outline(sample) in outline(process.stdout), process.stdout


def test_the_readme_shows_one_short_failure(tmp_path):
    # Its other commands name the reader's own files, or take long.
    [line] = re.findall(r"^jmemcheck (run --target faulty:[^#]*)", PAGES[0].read_text(), re.MULTILINE)
    process = jmemcheck(*line.split(), cwd=tmp_path)
    assert process.returncode == 1
    assert len(re.findall(r"^  step \d of \d \(reduced", process.stdout, re.MULTILINE)) == 1
    assert process.stdout.count("  symptom ") == 1


def outline(output):
    """The first word of each line: what stays the same when figures and generated traces change."""
    return " ".join(line.split()[0] for line in output.splitlines() if line.strip())


def test_every_command_has_examples_and_no_page_or_example_names_an_unknown_option():
    overview = jmemcheck("--help").stdout
    names = re.findall(r"^  ([a-z]+)  ", overview.partition("Subcommands:")[2], re.MULTILINE)
    helps = {name: jmemcheck(name, "--help").stdout for name in names}
    assert "run" in helps
    for name, text in helps.items():
        assert f"\n  jmemcheck {name}" in text.partition("Examples:")[2]
    for text in [overview, *helps.values(), *(page.read_text() for page in PAGES)]:
        for name, rest in re.findall(r"(?:^ *|`)jmemcheck ([a-z]+) ([^`#|\n]*)", text, re.MULTILINE):
            options = re.findall(r"(?<![^ \[])--[a-z-]+", re.sub(r"'.*?'", "", rest))
            for option in options:
                assert re.search(rf"{option}\b", helps[name].partition("Examples:")[0]), f"jmemcheck {name} {rest}"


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


def test_a_wrong_or_missing_command_gets_help():
    for arguments, text in [(["reprot"], "did you mean 'report'?"), ([], "Examples:")]:
        process = jmemcheck(*arguments)
        assert process.returncode == 2
        assert text in process.stderr
