"""The command behind `jmemcheck report`."""

import argparse
import json
import sys
from pathlib import Path

from .comparison import compare
from .files import carry_files, write_atomically
from .junit import render_junit
from .merging import merge
from .page import render_page
from .reading import read_results
from .report import NEW_FAILURE, Report, Status, make_report
from .results import ReportError, Results
from .summary import render_summary
from .text import visible

_RENDERERS = {"junit.xml": render_junit, "summary.md": render_summary, "report.html": render_page}


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="jmemcheck report",
        description="Merge results and write report.html, junit.xml and summary.md.",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS.json", help="one for each run or shard")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder to write to")
    parser.add_argument("--against", type=Path, metavar="OLD.json", help="show what broke and was fixed since then")
    parser.add_argument("--check", action="store_true", help="exit 3 on a new failure, and 2 if the run is not whole")
    return parser.parse_args(argv)


def _gather(paths: list[Path], out: Path) -> Results:
    """Returns the results of all the paths, after making `out` hold them and the files that they name."""
    inputs = [(path, read_results(path)) for path in paths]
    destination = out / "results.json"
    is_input = destination.exists() and any(destination.samefile(path) for path in paths)
    if is_input and len(inputs) == 1:
        return inputs[0][1]
    if destination.exists() and not is_input and "runs" not in read_results(destination):
        raise ReportError(f"{destination} holds another run: name it as an input too, or choose another --out")
    files = carry_files([(path.parent, results) for path, results in inputs], out)
    merged = merge([results for _, results in inputs])
    for name, content in files.items():
        write_atomically(out / name, content)
    write_atomically(destination, json.dumps(merged, indent=1).encode() + b"\n")
    return merged


def _verdict(report: Report) -> int:
    print(visible(f"{report.headline}. {report.failure_count}."))
    for checked in report.targets:
        if not checked.has_checks:
            print(visible(f"jmemcheck report: {checked.target['name']}: {checked.nothing_checked}"), file=sys.stderr)
    if not report.targets or any(t.incomplete or not t.has_checks or "error" in t.target for t in report.targets):
        return 2
    return 3 if any(outcome.status in (*NEW_FAILURE, Status.STALE) for outcome in report.findings) else 0


def main(argv: list[str] | None = None) -> int:
    arguments = _parse(argv)
    try:
        old = read_results(arguments.against) if arguments.against else None
        results = _gather(arguments.results, arguments.out)
        report = make_report(results, compare(old, results) if old else None)
        for name, render in _RENDERERS.items():
            write_atomically(arguments.out / name, visible(render(report)).encode())
    except (ReportError, OSError) as error:
        print(visible(f"jmemcheck report: {error}"), file=sys.stderr)
        return 2
    if "runs" in results:
        for notice in report.notices:
            print(visible(f"jmemcheck report: warning: {notice.text} ({', '.join(notice.targets)})"), file=sys.stderr)
    return _verdict(report) if arguments.check else 0


if __name__ == "__main__":
    sys.exit(main())
