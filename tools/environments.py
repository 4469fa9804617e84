"""Throwaway virtual environments, outside the checkout."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]


def built(pattern):
    """The one file in dist/ that matches."""
    (path,) = (ROOT / "dist").glob(pattern)
    return path


@contextmanager
def fresh_environment(python=sys.executable, **variables):
    """Yield `run(program, *arguments)`, which runs one of a new environment's own programs."""
    with TemporaryDirectory() as folder:
        subprocess.run([python, "-m", "venv", Path(folder, "env")], check=True)
        programs = Path(folder, "env", "Scripts" if os.name == "nt" else "bin")
        environment = {**os.environ, "PIP_DISABLE_PIP_VERSION_CHECK": "1", **variables}
        environment.pop("PYTHONPATH", None)

        def run(program, *arguments):
            command = [programs / program, *arguments]
            subprocess.run(command, cwd=folder, env=environment, check=True)

        yield run
