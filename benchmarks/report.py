"""Run the benchmarks, and print their ratios as Markdown."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import chart, tables

ROOT = Path(__file__).resolve().parents[1]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="benchmark files (default: all)")
    parser.add_argument("-k", default="", metavar="EXPRESSION", help="a subset, as in pytest")
    parser.add_argument("--save", type=Path, metavar="JSON", help="keep the measurements")
    parser.add_argument(
        "--load", type=Path, nargs="+", metavar="JSON", help="report saved runs; later ones win"
    )
    parser.add_argument("--svg", type=Path, help="also draw the ratios that have a target")
    parser.add_argument("--brief", action="store_true", help="leave out the tables of cases")
    args = parser.parse_args()

    status = 0
    with tempfile.TemporaryDirectory() as folder:
        saved = args.load or [args.save or Path(folder) / "run.json"]
        if not args.load:
            status = run(args.files or [ROOT / "benchmarks"], args.k, saved[0])
        runs = [json.loads(text) for path in saved if (text := path.read_bytes())]
    jobs = tables.jobs_of(runs)
    if not jobs:
        sys.exit("no benchmark ran")
    parts = tables.summary(jobs), tables.losses(jobs), tables.machine(runs[-1], jobs)
    print(*filter(None, parts), sep="\n\n")
    if not args.brief:
        print("", *(tables.detail(job) for job in jobs), sep="\n")
    if args.svg:
        args.svg.write_text(chart.svg(jobs), encoding="utf-8")
    if status:
        sys.exit("some benchmarks failed, and are missing from these tables")


def run(files, subset, saved):
    """Run pytest, with its progress on stderr so that stdout holds only the report."""
    saved.write_bytes(b"")
    options = ["-q", "--benchmark-only", "--benchmark-quiet", f"--benchmark-json={saved.resolve()}"]
    command = [sys.executable, "-m", "pytest", *options, "-k", subset, *map(Path.resolve, files)]
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode


if __name__ == "__main__":
    main()
