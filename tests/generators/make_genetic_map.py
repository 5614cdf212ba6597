#!/usr/bin/env python3
"""Writes a made-up genetic map of contigs 1 to 22 and X, in PLINK's format.

Its rate is 1.2e-8 for each base on average, and changes every 2 kb.
"""

import argparse
import itertools
import random
from pathlib import Path

STEP_BASES = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--contigs", type=int, default=23, help="default: %(default)s")
    parser.add_argument("--bases", type=int, default=232_000_000, help="default: %(default)s")
    options = parser.parse_args()
    draw = random.Random(1)
    with options.output.open("w") as output:
        for contig in [*range(1, 23), "X"][: options.contigs]:
            count = options.bases // STEP_BASES
            steps = (0.0024 * draw.lognormvariate(-1.125, 1.5) for _ in range(count))
            for i, centimorgans in enumerate(itertools.accumulate(steps)):
                output.write(f"{contig} . {centimorgans:.6f} {STEP_BASES * i + 1}\n")


if __name__ == "__main__":
    main()
