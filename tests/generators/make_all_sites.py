#!/usr/bin/env python3
"""Makes a benchmark input with a record for every base, most of them invariant."""

import argparse
import math
import random
from functools import partial
from pathlib import Path

from pieces import write_vcf

SITES_PER_PIECE = 20_000
SNP_SHARE = 0.02
# Depth drifts along a contig, as reads begin and end, which is why such files compress well.
DEPTH_CHANGES_PER_CALL = 0.2
MEAN_DEPTH = 15


def header(samples: int, sites: int) -> bytes:
    names = "\t".join(f"S{number:02}" for number in range(1, samples + 1))
    return (
        "##fileformat=VCFv4.2\n"
        f"##contig=<ID=1,length={sites}>\n"
        '##INFO=<ID=DP,Number=1,Type=Integer,Description="Total depth">\n'
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
        '##FORMAT=<ID=DP,Number=1,Type=Integer,Description="Depth">\n'
        f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n"
    ).encode()


def record(rng: random.Random, position: int, depths: list[int]) -> str:
    ref, alt = rng.sample("ACGT", 2)
    if rng.random() < SNP_SHARE:
        frequency = (2 * len(depths)) ** -rng.random()
        copies = [(rng.random() < frequency) + (rng.random() < frequency) for _ in depths]
        genotypes = [("0/0", "0/1", "1/1")[count] for count in copies]
    else:
        alt, genotypes = ".", ["0/0"] * len(depths)
    calls = "\t".join(
        f"{genotype}:{depth}" if depth else "./.:0"
        for genotype, depth in zip(genotypes, depths, strict=True)
    )
    return f"1\t{position}\t.\t{ref}\t{alt}\t.\tPASS\tDP={sum(depths)}\tGT:DP\t{calls}\n"


def piece_text(samples: int, sites: int, seed: int, piece: int) -> bytes:
    rng = random.Random(f"{seed}/{piece}")
    depths = [rng.randint(0, 2 * MEAN_DEPTH) for _ in range(samples)]
    lines = []
    for position in range(1, sites + 1)[piece * SITES_PER_PIECE :][:SITES_PER_PIECE]:
        for sample in rng.choices(range(samples), k=math.ceil(samples * DEPTH_CHANGES_PER_CALL)):
            depths[sample] = min(max(depths[sample] + rng.choice((-1, 1)), 0), 2 * MEAN_DEPTH)
        lines.append(record(rng, position, depths))
    return "".join(lines).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="BGZF if it ends in .gz, else plain text")
    parser.add_argument("--sites", type=int, default=2_000_000, help="default: %(default)s")
    parser.add_argument("--samples", type=int, default=40, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    options = parser.parse_args()
    if min(options.sites, options.samples) < 1:
        parser.error("--sites and --samples must be at least 1")
    write_vcf(
        options.output,
        header(options.samples, options.sites),
        partial(piece_text, options.samples, options.sites, options.seed),
        math.ceil(options.sites / SITES_PER_PIECE),
    )


if __name__ == "__main__":
    main()
