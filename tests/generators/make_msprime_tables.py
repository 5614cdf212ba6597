#!/usr/bin/env python3
"""Writes what msprime says of neutral loci, for the tests of the coalescent. Needs msprime."""

import argparse
import bisect
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msprime  # type: ignore[import-not-found,unused-ignore]

COPIES = 38
THETA = 5
PRESENT_SIZE = 10_000
# Generations ago, and the diploid size from then back.
HISTORIES = {
    "constant": [(0, PRESENT_SIZE)],
    "bottleneck": [(0, PRESENT_SIZE), (1000, 500), (1600, 20_000)],
}
DISTRIBUTION_LOCI = 30_000
WINDOWS = 1000
# No value of the statistic lies on one of these.
BOUNDS = {
    "tajima_d": [step / 4 for step in range(-10, 13)],
    "segregating": [step * 3 + 0.5 for step in range(20)],
    "tmrca": [step / 2 for step in range(1, 17)],
}


def loci(history: list[tuple[int, int]], count: int, seed: int) -> Iterator[Any]:
    demography = msprime.Demography.isolated_model([PRESENT_SIZE])
    for generations, size in history[1:]:
        demography.add_population_parameters_change(time=generations, initial_size=size)
    trees = msprime.sim_ancestry(
        {0: COPIES // 2}, demography=demography, num_replicates=count, random_seed=seed
    )
    model = msprime.BinaryMutationModel()
    for number, tree in enumerate(trees):
        yield msprime.sim_mutations(
            tree,
            rate=THETA / (4 * PRESENT_SIZE),
            model=model,
            discrete_genome=False,
            random_seed=seed + number,
        )


def distribution_rows(name: str, seed: int) -> Iterator[str]:
    values: dict[str, list[float]] = {statistic: [] for statistic in BOUNDS}
    for locus in loci(HISTORIES[name], DISTRIBUTION_LOCI, seed):
        values["tajima_d"].append(float(locus.Tajimas_D()))
        values["segregating"].append(locus.num_sites)
        values["tmrca"].append(locus.max_root_time / (2 * PRESENT_SIZE))
    for statistic, bounds in BOUNDS.items():
        defined = sorted(value for value in values[statistic] if math.isfinite(value))
        for bound in bounds:
            share = bisect.bisect(defined, bound) / len(defined)
            yield f"{name}\t{statistic}\t{bound}\t{share:.5f}\n"


def window_rows(name: str, seed: int) -> Iterator[str]:
    for locus in loci(HISTORIES[name], WINDOWS, seed):
        derived = sorted(locus.genotype_matrix().sum(axis=1))
        if derived:
            yield f"{name}\t{' '.join(map(str, derived))}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(exist_ok=True)
    sizes = ["population\tgenerations\tsize\n"]
    distributions = ["population\tstatistic\tbound\tshare_below\n"]
    windows = ["population\tderived_copies\n"]
    for number, (name, history) in enumerate(HISTORIES.items(), start=1):
        sizes += (f"{name}\t{generations}\t{size}\n" for generations, size in history)
        distributions += distribution_rows(name, number * 1_000_000)
        windows += window_rows(name, number * 1_000_000 + 500_000)
    for file, rows in ("sizes", sizes), ("distributions", distributions), ("windows", windows):
        (folder / f"{file}.tsv").write_text("".join(rows))


if __name__ == "__main__":
    main()
