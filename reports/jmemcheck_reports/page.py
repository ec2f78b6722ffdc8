"""report.html: one file that needs nothing else. templates/ holds its parts."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import jinja2

from . import text
from .benchmarks import find_ratios, mean_ratio
from .memory_map import arrange, find_areas
from .report import NEW_FAILURE, UNCHECKED, Outcome, Report, Standing, Status, tally
from .results import Failure
from .runs import repeat_command, runs_of

_TEMPLATES = Path(__file__).with_name("templates")

# Each status has a sign of its own, so that colour is never the only difference.
_SIGNS = {
    Status.FAIL: "✕",
    Status.CRASH: "!",
    Status.TIMEOUT: "T",
    Status.STALE: "S",
    Status.KNOWN: "K",
    Status.UNCOUNTED: "≠",
    Status.PASS: "✓",
    Status.INCONCLUSIVE: "?",
    Status.UNSUPPORTED: "\N{EN DASH}",
    Status.NOT_RUN: "·",
}
_STANDING_LOOKS = {
    Standing.FAILS: Status.FAIL,
    Standing.CONFORMS: Status.PASS,
    Standing.CONFORMS_WHERE_CHECKED: Status.PASS,
}
_LONGEST_WHOLE_NAME = 16
_MOST_TRACE_LINES = 300


def render_page(report: Report) -> str:
    results = report.results
    areas = find_areas(report)
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    changes = report.comparison.changes if report.comparison else {}
    plots = []
    if any(target.get("boundaries") for target in results["targets"]):
        from .plots import draw_plots

        plots = draw_plots(results["targets"])
    return (
        _environment(report)
        .get_template("report.html")
        .render(
            report=report,
            results=results,
            runs=runs_of(results),
            areas=areas,
            zones=arrange(areas),
            plots=plots,
            ratios=find_ratios(results["benchmarks"]) if "benchmarks" in results else [],
            changed={(change.target, change.id): change for found in changes.values() for change in found},
            style=(_TEMPLATES / "report.css").read_text(encoding="utf-8"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def base_environment() -> jinja2.Environment:
    """What every page of the package is rendered with."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters.update(plural=text.plural, size=text.size)
    return environment


def _environment(report: Report) -> jinja2.Environment:
    environment = base_environment()
    numbers = {checked.target["name"]: number for number, checked in enumerate(report.targets, 1)}
    # Where long names are cut short, their numbers tell them apart.
    is_numbered = any(len(name) > _LONGEST_WHOLE_NAME for name in numbers)
    environment.globals.update(
        Standing=Standing, Status=Status, NEW_FAILURE=NEW_FAILURE, UNCHECKED=UNCHECKED, signs=_SIGNS
    )
    environment.filters.update(
        anchor=lambda outcome: f"{outcome.entry['id']}-on-{numbers[outcome.target['name']]}",
        duration=text.duration,
        excerpt=_excerpt,
        exact=lambda number: f"{number:,.0f}" if number == int(number) else f"{number:,.6g}",
        label=lambda name: f"{numbers[name]}.\N{NO-BREAK SPACE}{name}" if is_numbered else name,
        link=lambda path: f"./{quote(path)}",
        look=lambda standing: _STANDING_LOOKS.get(standing, Status.INCONCLUSIVE),
        mean_ratio=mean_ratio,
        notes=_notes,
        repeat_command=repeat_command,
        short_count=text.short_count,
        tally=tally,
    )
    return environment


def _notes(row: Sequence[Outcome]) -> dict[tuple[Status, str], list[str]]:
    """The targets of a row that share each explanation."""
    notes = defaultdict(list)
    for outcome in row:
        if outcome.note:
            notes[outcome.status, outcome.note].append(outcome.target["name"])
    return notes


def _excerpt(failure: Failure) -> tuple[list[tuple[int, str, bool]], int]:
    """The lines to show, each with its number and whether it is the one at fault; and how many there are in all."""
    lines = failure["trace"].removesuffix("\n").split("\n")
    operation = failure["operation"].strip()
    matches = [index for index, line in enumerate(lines) if operation and line.strip() == operation]
    # Of several equal lines, only the last step can be told without parsing the trace.
    at_fault = matches[-1] if len(matches) == 1 or (matches and failure["step"] == failure["steps"]) else None
    end = len(lines) if at_fault is None else min(len(lines), at_fault + 10)
    start = max(0, end - _MOST_TRACE_LINES)
    shown = range(start, min(len(lines), start + _MOST_TRACE_LINES))
    return [(index + 1, lines[index].removesuffix("\r"), index == at_fault) for index in shown], len(lines)
