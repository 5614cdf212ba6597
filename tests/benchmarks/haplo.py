#!/usr/bin/env python3
"""Times `windrow haplo`, file to table, on each back end, and prints a Markdown table.

Fails if the back ends print different bytes. For example:

    haplo.py small.vcf.gz large.vcf.gz --threads 16 --jobs ihs "garud --step-snps 50"
"""

import argparse
import os
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

from compare import Contender, read_through, run_once


def time_job(path: Path, job: str, options: argparse.Namespace, scratch: Path) -> list[Contender]:
    everyone = []
    for backend in options.backends.split(","):
        table = scratch / f"{backend}.tsv"
        command = [str(options.build / "windrow"), "haplo", *shlex.split(job), str(path), "--quiet"]
        command += ["--backend", backend, "--threads", str(options.threads), "-o", str(table)]
        everyone.append(Contender(backend, f"{job}, {backend}", [command], table))
    for _ in range(options.repeat):
        for contender in everyone:
            if not contender.problem:
                run_once(contender, scratch)
    return everyone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("inputs", type=Path, nargs="+", help="phased files, each timed by itself")
    parser.add_argument("--jobs", nargs="+", default=["ihs", "nsl", "garud"], help="with options")
    parser.add_argument("--backends", default="cpu,cuda,auto")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the program's folder")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()

    print("| Input | Job | Back end | Median s | Best s | Peak MB | Rows |\n" + "|---" * 7 + "|")
    for path in options.inputs:
        read_through(path, inflate=False)
        for job in options.jobs:
            tables = set()
            with tempfile.TemporaryDirectory() as scratch:
                for one in time_job(path, job, options, Path(scratch)):
                    if one.problem == "failed":
                        sys.exit(1)
                    cells = [one.problem, "", "", ""]
                    if one.table and not one.problem:
                        table = one.table.read_bytes()
                        tables.add(table)
                        cells = [f"{statistics.median(one.seconds):.2f}", f"{min(one.seconds):.2f}"]
                        cells += [f"{one.peak_bytes / 1e6:.0f}", str(table.count(b"\n") - 1)]
                    print("|", " | ".join([path.name, job, one.row, *cells]), "|", flush=True)
            if len(tables) > 1:
                sys.exit(f"The back ends disagree on {job} of {path}.")


if __name__ == "__main__":
    main()
