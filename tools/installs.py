"""Install the wheel, the sdist and the git repository, each alone with NumPy, and use them."""

import tarfile
import zipfile
from pathlib import PurePath

from tools.environments import ROOT, built, fresh_environment

COMPILER_INPUT = (".c", ".h", ".pxd", ".pyx")
SHIPPED_FOR_COMPILERS = {"fastmaze/capi.pxd", "fastmaze/fastmaze.h"}

USE = """
import importlib.metadata, sys, fastmaze
installed = {package.name for package in importlib.metadata.distributions()}
assert installed - {"pip", "setuptools"} == {"fastmaze", "numpy"}, installed
assert fastmaze.solve([[0, 1], [0, 0]]).tolist() == [[0, 0], [1, 0], [1, 1]]
"""


def check_contents(wheel, sdist):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    sources = {name for name in names if name.endswith(COMPILER_INPUT)}
    assert sources == SHIPPED_FOR_COMPILERS, sources
    assert "fastmaze/py.typed" in names
    with tarfile.open(sdist) as archive:
        folders = {PurePath(name).parts[1] for name in archive.getnames() if name.endswith(".c")}
    assert not folders & {"src", "build"}, f"the sdist holds generated C in {folders}"


def check_install(source):
    print(f"Installing {source}", flush=True)
    # The wheel has had the optimizer. These builds have only to show that no file is missing.
    with fresh_environment(FASTMAZE_CFLAGS="-O0") as run:
        run("pip", "install", "--quiet", "--no-cache-dir", source)
        run("python", "-c", USE)
        run("fastmaze", "generate", "2x8", "--seed", "1", "-o", "maze.txt")
        run("fastmaze", "solve", "maze.txt")


def main():
    wheel, sdist = built("*.whl"), built("*.tar.gz")
    check_contents(wheel, sdist)
    check_install(wheel)
    check_install(sdist)
    if (ROOT / ".git").exists():
        check_install(f"git+{ROOT.as_uri()}")
    else:
        print("NOT CHECKED: installing from git, since this is no git checkout")


if __name__ == "__main__":
    main()
