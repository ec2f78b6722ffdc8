"""Writes the page for a heap dump's analysis: python3 -m jmemcheck_reports.heap_dump ANALYSIS.json PAGE.html"""

import argparse
import json
import sys
from pathlib import Path

from ..files import write_atomically
from ..text import visible
from .page import render_page


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="jmemcheck dump")
    parser.add_argument("analysis", type=Path)
    parser.add_argument("page", type=Path)
    arguments = parser.parse_args(argv)
    try:
        analysis = json.loads(arguments.analysis.read_bytes())
        write_atomically(arguments.page, visible(render_page(analysis)).encode())
    except OSError as error:
        print(visible(f"jmemcheck dump: {error}"), file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
