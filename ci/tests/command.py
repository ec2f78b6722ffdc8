"""Calls the program under test, which the environment variable JMEMCHECK names."""

import json
import os
import subprocess


def jmemcheck(*arguments, **options):
    command = [os.environ["JMEMCHECK"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def run(out, *arguments, command="run"):
    """Checks with a fixed seed, and gives the process and its results."""
    process = jmemcheck(command, "--seed", 1, "--out", out, *arguments)
    assert (out / "results.json").exists(), process.stderr
    return process, json.loads((out / "results.json").read_text())


def by_id(results):
    return {requirement["id"]: requirement for requirement in results["targets"][0]["requirements"]}
