"""Test the one wheel under each supported Python, and under the oldest and the newest NumPy."""

import os
import shutil
import subprocess
import sys
import tomllib

from tools.environments import ROOT, built, fresh_environment

PYTHONS = ["3.11", "3.12", "3.13"]


def oldest_numpy():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (numpy,) = project["dependencies"]
    return numpy.replace(">=", "==")


def find_python(version):
    """The path of that Python: this one, or one from PATH, pyenv or uv. None if there is none."""
    name = f"python{version}"
    where = ["-c", "import sys; print(sys.executable)"]
    if sys.version.startswith(f"{version}."):
        return sys.executable
    for command in (
        [name, *where],
        ["pyenv", "exec", name, *where],
        ["uv", "python", "find", "--system", version],
    ):
        if shutil.which(command[0]):
            environment = {**os.environ, "PYENV_VERSION": version}
            found = subprocess.run(command, env=environment, capture_output=True, text=True)
            if found.returncode == 0:
                return found.stdout.strip()
    return None


def test(python, numpy):
    with fresh_environment(python) as run:
        run("pip", "install", "--quiet", "--prefer-binary", numpy, f"{built('*.whl')}[test]")
        run("python", "-c", "import sys, numpy; print(sys.version, 'NumPy', numpy.__version__)")
        try:
            run("pytest", "-q", ROOT / "tests")
        except subprocess.CalledProcessError:
            return "FAILED"
    return "passed"


def main():
    # The oldest NumPy has wheels for the oldest Python only.
    runs = [(PYTHONS[0], oldest_numpy()), *((version, "numpy") for version in PYTHONS)]
    outcomes = []
    for version, numpy in runs:
        if python := find_python(version):
            outcomes.append(f"{test(python, numpy)}: Python {version}, {numpy}")
        else:
            outcomes.append(f"NOT TESTED: Python {version}, {numpy} (not on PATH, in pyenv or uv)")
    print(*outcomes, sep="\n")
    sys.exit(any(outcome.startswith("FAILED") for outcome in outcomes))


if __name__ == "__main__":
    main()
