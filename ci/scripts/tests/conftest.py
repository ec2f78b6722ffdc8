import subprocess
import sys
from pathlib import Path

import pytest


class Tree:
    """A made-up repository on which to run the scripts."""

    scripts = Path(__file__).parents[1]

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def run(self, *command, env=None):
        result = subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)
        return result.returncode, result.stdout + result.stderr

    def run_python(self, script, *arguments):
        return self.run(sys.executable, self.scripts / script, *arguments)


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "a tree").mkdir()
    return Tree(tmp_path / "a tree")
