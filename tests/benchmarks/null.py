#!/usr/bin/env python3
"""Times what `scan --null 10000` adds to a scan, and the coalescent beside msprime's."""

import argparse
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

COPIES = 5008
THETA = 30


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def find_msprime() -> Any:
    try:
        return importlib.import_module("msprime")
    except ImportError:
        print("msprime\tabsent")
        return None


def has_gpu(windrow: str) -> bool:
    probe = [windrow, "simulate", "coalescent", "-n", "2", "-S", "1", "--backend", "cuda"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def time_scans(windrow: str, options: argparse.Namespace, table: Path) -> None:
    five = ["--pops", options.panel, "--pop-column", "super_pop"]
    print("populations\tbackend\twithout_s\twith_s\tadded_s")
    for count, populations in (1, []), (5, five):
        tables = set()
        for backend in ("cpu", "cuda") if has_gpu(windrow) else ("cpu",):
            scan = [windrow, "scan", options.input, *populations, "--stats", "all"]
            scan += ["--backend", backend, "--quiet", "-o", str(table)]
            pairs = [
                (seconds_of(scan), seconds_of([*scan, "--null", "10000"]))
                for _ in range(options.repeat)
            ]
            plain, null = map(statistics.median, zip(*pairs, strict=True))
            print(f"{count}\t{backend}\t{plain:.3f}\t{null:.3f}\t{null - plain:.3f}", flush=True)
            tables.add(table.read_bytes())
        if len(tables) > 1:
            sys.exit("The tables of the back ends differ.")


def time_replicates(windrow: str, table: Path) -> None:
    print(f"\nprogram\treplicates_per_s (n = {COPIES}, theta = {THETA}, one thread)")
    simulate = [windrow, "simulate", "coalescent", "-n", str(COPIES), "--theta", str(THETA)]
    simulate += ["--replicates", "3000", "--threads", "1", "--backend", "cpu"]
    print(f"windrow\t{3000 / seconds_of([*simulate, '--quiet', '-o', str(table)]):.0f}")
    if (msprime := find_msprime()) is None:
        return
    start = time.perf_counter()
    for tree in msprime.sim_ancestry(COPIES // 2, population_size=1, num_replicates=50):
        msprime.sim_mutations(tree, rate=THETA / 4, discrete_genome=False).Tajimas_D()
    print(f"msprime {msprime.__version__}\t{50 / (time.perf_counter() - start):.0f}")


def time_recombination(windrow: str, options: argparse.Namespace, table: Path) -> None:
    scan = [windrow, "scan", options.input, "--pops", options.panel, "--pop-column", "super_pop"]
    scan += ["--stats", "all", "--quiet", "-o", str(table)]
    null = ["--null", "10000", "--recombination", options.map, "--demography"]
    plain = seconds_of(scan)
    print("\nsizes\tadded_s (five populations and a map)")
    for sizes in ["10000"], ["fit", "--mutation-rate", "1.25e-8"]:
        print(f"{sizes[0]}\t{seconds_of([*scan, *null, *sizes]) - plain:.1f}", flush=True)

    print("\nprogram\treplicates_per_s (n = 40, theta = 4Nr = 50)")
    simulate = [windrow, "simulate", "coalescent", "-n", "40", "--theta", "50", "--quiet"]
    simulate += ["--demography", "10000", "--recombination", "1.25e-8", "--length", "100kb"]
    simulate += ["-o", str(table)]
    runs = [("one thread", 100_000, ["--threads", "1", "--backend", "cpu"])]
    if has_gpu(windrow):
        runs += [("all threads", 1_000_000, ["--backend", "cpu"])]
        runs += [("GPU", 10_000_000, ["--backend", "cuda"])]
    for name, replicates, where in runs:
        seconds = seconds_of([*simulate, *where, "--replicates", str(replicates)])
        print(f"windrow, {name}\t{replicates / seconds:.0f}", flush=True)
    if (msprime := find_msprime()) is None:
        return
    model = {"population_size": 10_000, "recombination_rate": 1.25e-8, "sequence_length": 100_000}
    start = time.perf_counter()
    for trees in msprime.sim_ancestry(20, num_replicates=1000, **model):
        msprime.sim_mutations(trees, rate=1.25e-8).Tajimas_D()
    print(f"msprime {msprime.__version__}\t{1000 / (time.perf_counter() - start):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with windrow and null_pairs")
    parser.add_argument("input", help="a VCF of 1000 Genomes samples")
    parser.add_argument("panel", help="their table, with a column super_pop")
    parser.add_argument("map", help="a genetic map of its contig")
    parser.add_argument("--repeat", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "table.tsv"
        time_scans(str(build / "windrow"), options, table)
        time_replicates(str(build / "windrow"), table)
        time_recombination(str(build / "windrow"), options, table)
    print(flush=True)
    subprocess.run([build / "null_pairs"], check=True)


if __name__ == "__main__":
    main()
