"""Run code in a new interpreter, where a crash, a hang, a cap or a fork harms no other test."""

import mmap
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import wraps
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
HANG = 300  # seconds

capped = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs Linux's account of memory, without AddressSanitizer's own",
)


def python(*arguments, folder=ROOT, **variables):
    """Run Python in `folder`, on the fastmaze that this process has, and return what it prints."""
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    path = os.pathsep.join([str(folder), *map(os.path.abspath, inherited)])
    done = subprocess.run(
        [sys.executable, "-X", "faulthandler", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": path, **variables},
        capture_output=True,
        text=True,
        timeout=HANG,
    )
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def isolated(test):
    """Give a test a process of its own. Its parameters must be literals."""
    module = f"tests.{Path(test.__code__.co_filename).stem}"

    @wraps(test)
    def run(**parameters):
        python("-c", f"import {module}; {module}.{test.__name__}.__wrapped__(**{parameters!r})")

    return run


def address_space():
    return int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE


@contextmanager
def cap_memory(room):
    """Let the process map only so many bytes more."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (address_space() + room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


@contextmanager
def alarm(handler, seconds):
    if not hasattr(signal, "setitimer"):
        pytest.skip("no interval timer")
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def ctrl_c(seconds):
    return alarm(signal.default_int_handler, seconds)
