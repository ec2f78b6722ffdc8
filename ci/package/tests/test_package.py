"""The packages in build/, and the two ways in which a CMake project takes jmemcheck."""

import json
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def newest(pattern):
    return max((ROOT / "build").glob(pattern), key=lambda file: file.stat().st_mtime)


@pytest.fixture(scope="module")
def from_tarball(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("with space")
    call("tar", "-xzf", newest("jmemcheck-*.tar.gz"), "-C", prefix, "--strip-components=1")
    return prefix


@pytest.fixture(scope="module")
def from_deb(tmp_path_factory):
    root = tmp_path_factory.mktemp("deb")
    call("dpkg-deb", "--extract", newest("jmemcheck_*.deb"), root)
    return root / "usr"


@pytest.mark.parametrize("package", ["from_tarball", "from_deb"])
def test_an_installation_runs_anywhere_and_knows_nothing_of_the_checkout(package, request, tmp_path):
    prefix = request.getfixturevalue(package)
    for file in prefix.rglob("*"):
        assert not file.is_symlink()
        assert file.is_dir() or bytes(ROOT) + b"/" not in file.read_bytes(), file
    program = prefix / "bin/jmemcheck"
    call(program, "run", "--target", "native", "--target", "jvm", "--cases", "2", "--seed", "1", cwd=tmp_path)
    assert "HEAP-02" in (tmp_path / "jmemcheck-out/report.html").read_text()
    assert "missed-field-barrier" in call(program, "list", "faults")


def test_the_links_of_the_installed_manual_lead_to_files(from_deb):
    pages = list((from_deb / "share/doc/jmemcheck").rglob("*.md"))
    assert pages
    for page in pages:
        for target in re.findall(r"\]\((\.\./[^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_deb_names_what_it_needs():
    depends = call("dpkg-deb", "--field", newest("jmemcheck_*.deb"), "Depends")
    assert "libfmt" in depends
    assert "python3-jinja2" in depends


def build_consumer(folder, *options):
    call("cmake", "-S", HERE / "consumer", "-B", folder, "-G", "Ninja", *options)
    call("cmake", "--build", folder)
    call("ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error")
    assert json.loads((folder / "conformance/results.json").read_text())["targets"][0]["cases"] == 16


def test_find_package(from_tarball, tmp_path):
    build_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={from_tarball}")


def test_fetch_content(tmp_path):
    commit = call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    # Unoptimised, because this builds the whole program once more.
    build_consumer(tmp_path, f"-DJMEMCHECK_GIT_URL={ROOT.as_uri()}", f"-DJMEMCHECK_GIT_TAG={commit}")
