#!/usr/bin/env python3
"""Makes a table like that of `windrow scan` for three populations: noise, gaps and a few sweeps."""

import argparse
import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path

POPULATIONS = ("coast", "hills", "island")
PAIRS = tuple(itertools.combinations(POPULATIONS, 2))
WINDOW_BP = 10_000


def lines(windows: int, contigs: int) -> Iterator[str]:
    draw = random.Random(1)
    columns = [f"{name}.{one}" for name in ("pi", "tajima_d", "pbs") for one in POPULATIONS]
    yield "\t".join(["chrom", "start", "end", *columns, *(f"fst.{a}.{b}" for a, b in PAIRS)]) + "\n"
    weights = [(number + 4) ** -0.8 for number in range(contigs)]
    bounds = [round(total) for total in itertools.accumulate(weights_in(windows, weights))]
    for number, (first, end) in enumerate(itertools.pairwise([0, *bounds]), 1):
        sweep = 0.0
        for window in range(end - first):
            sweep = draw.uniform(0.6, 1) if draw.random() < 8 / windows else sweep * 0.85
            swept = [sweep * (one == "island") for one in POPULATIONS]
            pi = [draw.gammavariate(9, 1e-4) * (1 - 0.97 * part) for part in swept]
            tajima = [draw.gauss(-4 * part, 0.6) for part in swept]
            fst = [draw.betavariate(3 + 120 * sweep * ("island" in pair), 40) for pair in PAIRS]
            branch = [-math.log1p(-value) for value in fst]
            pbs = [sum(branch) / 2 - other for other in reversed(branch)]
            centromere = end - first > 100 and 0.4 < window / (end - first) < 0.43
            cells = ["NA" if centromere else f"{x:.6g}" for x in (*pi, *tajima, *pbs, *fst)]
            span = f"{window * WINDOW_BP + 1}\t{(window + 1) * WINDOW_BP}"
            yield "\t".join([f"chr{number}", span, *cells]) + "\n"


def weights_in(total: int, weights: list[float]) -> list[float]:
    scale = total / sum(weights)
    return [weight * scale for weight in weights]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--windows", type=int, default=300_000)
    parser.add_argument("--contigs", type=int, default=22)
    options = parser.parse_args()
    with options.output.open("w") as table:
        table.writelines(lines(options.windows, options.contigs))


if __name__ == "__main__":
    main()
