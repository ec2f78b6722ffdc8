"""A short Markdown summary, for a job page or a pull request.

Text from a target stands in code spans, the one place where no renderer finds links, mentions or markup.
"""

import re

from .comparison import Comparison
from .report import NEW_FAILURE, Outcome, Report, Status, TargetReport
from .text import plural, short_count

_MOST_ITEMS = 10
_MOST_NAMES = 20
_LONGEST_TEXT = 300


def render_summary(report: Report) -> str:
    blocks = [f"## jmemcheck: {report.headline}", f"{report.failure_count}. Seed {report.results['seed']}."]
    blocks += [f"> **{notice.text}** Affects {_list(list(map(_code, notice.targets)))}." for notice in report.notices]
    blocks += [
        f"> {_code(checked.target['name'])} stopped: {_code(checked.target['error'])}"
        for checked in report.targets
        if "error" in checked.target
    ]
    if report.targets:
        head = "| Target | Result | Checked | New failures | Known | Checks |\n|---|---|--:|--:|--:|--:|"
        blocks.append("\n".join([head, *map(_row, report.targets)]))
    if red := [outcome for outcome in report.findings if outcome.status in (*NEW_FAILURE, Status.STALE)]:
        blocks += _section("To fix", list(map(_finding, red)))
    targets = report.results["targets"]
    if remarks := [f"- {_code(t['name'])}: {_code(remark)}" for t in targets for remark in t.get("remarks", [])]:
        blocks += _section("Remarks", remarks)
    if report.comparison:
        blocks += [f"### Since {report.comparison.old_started}", _changes(report.comparison)]
    return "\n\n".join(blocks) + "\n"


def _section(title: str, items: list[str]) -> list[str]:
    rest = len(items) - _MOST_ITEMS
    return [f"### {title}", "\n".join(items[:_MOST_ITEMS]), *([f"{rest} more are in report.html."] if rest > 0 else [])]


def _code(text: str, longest: int | None = _LONGEST_TEXT) -> str:
    line = re.sub(r"[\r\n]+", " ", text).strip() or "(empty)"
    if longest and len(line) > longest:
        line = line[:longest] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"{fence}{line}{fence}"


def _list(items: list[str]) -> str:
    rest = len(items) - _MOST_NAMES
    return ", ".join(items[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")


def _row(checked: TargetReport) -> str:
    statuses = [outcome.status for outcome in checked.outcomes]
    cells = [
        _code(checked.target["name"]).replace("|", "\\|"),
        checked.standing.value,
        f"{checked.checked} of {len(statuses)}",
        str(sum(status in NEW_FAILURE for status in statuses)),
        str(statuses.count(Status.KNOWN)),
        short_count(checked.checks),
    ]
    return f"| {' | '.join(cells)} |"


def _finding(outcome: Outcome) -> str:
    title = f"- **{outcome.entry['id']}** on {_code(outcome.target['name'])} ({outcome.status.value})"
    if outcome.status is Status.STALE:
        return f"{title}: {_code(outcome.note)}"
    if not outcome.failures:
        return title
    failure, *others = outcome.failures
    more = f", and {plural(len(others), 'other symptom')}" if others else ""
    return (
        f"{title}: {_code(failure['summary'])}{more}\n"
        f"  - expected {_code(failure['expected'])}, observed {_code(failure['observed'])}\n"
        f"  - {_code(failure['replay'], longest=None)}"
    )


def _changes(comparison: Comparison) -> str:
    groups = {
        kind.value: [f"{change.id} on {_code(change.target)}" for change in changes]
        for kind, changes in comparison.changes.items()
    }
    groups["New targets"] = list(map(_code, comparison.added_targets))
    groups["Targets no longer run"] = list(map(_code, comparison.removed_targets))
    return "\n".join(f"- **{title}:** {_list(items)}" for title, items in groups.items() if items) or "Nothing changed."
