"""Writes docs/requirements.md from the catalogue.

jmemcheck list requirements --json | python3 ci/scripts/requirements_page.py > docs/requirements.md
"""

import itertools
import json
import sys

_INTRODUCTION = """\
# Requirements

<!-- Generated from model/contract/catalogue.inc by ci/scripts/requirements_page.py. -->

| Level | Meaning |
|---|---|
| MUST | The Java SE specifications bind every JVM. |
| SHOULD | The specifications leave it open, but programs rely on it and production VMs do it. |
| HOTSPOT | HotSpot behaves so, and another VM may differ. |
| DESIGN | An internal mechanism, checked only in a target that claims it. |

A source is a section of the JVMS or the JLS, or a class of the API. "Observed" means measured on 64-bit Linux HotSpot.
"Needs" names the capabilities without which a target gets `unsupported`; a requirement with no check is always
`inconclusive`. The pages of [operations/](operations/) say how each is checked and what a VM is free to do.
"""


def main() -> None:
    print(_INTRODUCTION, end="")
    for area, rows in itertools.groupby(json.load(sys.stdin), key=lambda row: str(row["area"])):
        print(f"\n## {area}\n\n| Id | Statement | Level | Source | Needs |\n|---|---|---|---|---|")
        for row in rows:
            needs = ", ".join(row["needs"]) if row["has_check"] else "no check"
            print(f"| {row['id']} | {row['statement']} | {row['level']} | {row['source']} | {needs} |")


if __name__ == "__main__":
    main()
