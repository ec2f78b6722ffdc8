"""The shell scripts, on a PATH where the package managers only print what they were asked."""

import shutil

import pytest


@pytest.fixture
def setup(tree):
    shutil.copytree(tree.scripts, tree.root / "ci/scripts")

    def run(*groups, missing="", user=0, programs=("java", "javac")):
        stubs = {
            "dpkg-query": f'case " {missing} " in *" $3 "*) echo config-files;; *) echo installed;; esac',
            "id": f"echo {user}",
        }
        stubs |= {name: f'echo "ran {name} $*"' for name in ("apt-get", *programs)}
        tree.write({f"bin/{name}": f"#!/bin/sh\n{body}\n" for name, body in stubs.items()})
        for name in stubs:
            (tree.root / "bin" / name).chmod(0o755)
        for name in ("bash", "dirname", "env"):
            (tree.root / "bin" / name).symlink_to(shutil.which(name))
        return tree.run("ci/scripts/setup", *groups, env={"PATH": str(tree.root / "bin")})

    return run


def test_setup_is_silent_when_nothing_is_missing(setup):
    assert setup("build", "test", missing="mypy", user=1000) == (0, "")


def test_setup_names_and_installs_only_what_is_missing(setup):
    status, output = setup("test", missing="cmake chromium mypy", programs=())
    assert status == 0
    assert "Installing the missing Debian packages: cmake chromium\n" in output
    assert output.endswith("ran apt-get install -q -y --no-install-recommends cmake chromium\n")


def test_setup_uses_sudo_when_not_root(setup):
    status, output = setup(missing="cmake", user=1000, programs=["sudo"])
    assert status == 0
    assert "ran sudo env DEBIAN_FRONTEND=noninteractive apt-get install" in output


def test_setup_without_sudo_gives_the_command_for_root(setup):
    status, output = setup(missing="cmake", user=1000)
    assert status == 2
    assert "As root, run: apt-get install cmake" in output


def test_setup_gets_only_the_missing_linter_from_conda_forge(setup, tree):
    status, output = setup("lint", programs=["ruff", "micromamba"])
    assert status == 0
    assert output.endswith(f"--prefix {tree.root}/build/tools --channel conda-forge actionlint\n")


def test_setup_without_micromamba_names_the_linters(setup):
    status, output = setup("lint")
    assert status == 2
    assert "Debian does not package ruff actionlint" in output


def test_a_stage_stops_at_its_first_failing_step_and_later_stages_still_run(tree):
    stages = "stage_a() { false; echo went on; }; stage_b() { echo second; }; run_stages a b"
    status, output = tree.run("bash", "-c", f'source "$0"; {stages}', tree.scripts / "common.sh")
    assert status == 1
    assert "went on" not in output
    assert [(line.split()[0], line.split()[-1]) for line in output.splitlines()[-2:]] == [("a", "FAILED"), ("b", "ok")]
