#!/usr/bin/env python3
"""Writes the sample in test_data/: three populations, two contigs and one selective sweep."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import bgzf

SEED = 1
CONTIGS = {"chr1": 200_000, "chr2": 95_000}
# How far each population has drifted from their ancestor, as F in Balding and Nichols's model.
DRIFT = {"coast": 0.03, "hills": 0.06, "island": 0.15}
SAMPLES_PER_POPULATION = 10
SAMPLES = {
    f"{population}{number:02}": population
    for population in DRIFT
    for number in range(1, SAMPLES_PER_POPULATION + 1)
}
MEAN_GAP_BP = 70
SWEEP_POPULATION, SWEEP_CONTIG, SWEEP_SPAN = "island", "chr1", range(110_001, 130_001)
GENES = [
    ("chr1", 12_000, 19_500, "geneA"),
    ("chr1", 64_200, 71_000, "geneB"),
    ("chr1", 69_000, 83_400, "geneC"),
    ("chr1", 114_000, 126_000, "swept"),
    ("chr2", 8_000, 21_300, "geneD"),
    ("chr2", 60_500, 66_000, "geneE"),
]


def header() -> str:
    contigs = "".join(f"##contig=<ID={name},length={size}>\n" for name, size in CONTIGS.items())
    samples = "\t".join(SAMPLES)
    return (
        f"##fileformat=VCFv4.3\n##source=make_sample.py\n{contigs}"
        '##FILTER=<ID=LowQual,Description="Low quality">\n'
        '##INFO=<ID=AA,Number=1,Type=String,Description="Ancestral allele">\n'
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
        f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{samples}\n"
    )


def derived_frequencies(rng: random.Random, is_swept: bool) -> dict[str, float]:
    # A density of 1/x, as neutral mutations have.
    ancestor = 0.99 * 50 ** -rng.random()
    frequencies = {
        population: rng.betavariate(ancestor * (1 / f - 1), (1 - ancestor) * (1 / f - 1))
        for population, f in DRIFT.items()
    }
    if is_swept:
        hitchhiked = rng.random() < frequencies[SWEEP_POPULATION]
        frequencies[SWEEP_POPULATION] = 0.95 * hitchhiked + 0.05 * frequencies[SWEEP_POPULATION]
    return frequencies


def record(rng: random.Random, contig: str, position: int) -> str | None:
    """None if no sample happens to carry a derived allele."""
    ancestral, *derived = rng.sample("ACGT", 3 if rng.random() < 0.02 else 2)
    if rng.random() < 0.03:
        derived = [ancestral + derived[0]]
    frequencies = derived_frequencies(rng, contig == SWEEP_CONTIG and position in SWEEP_SPAN)
    genotypes = [
        [rng.choice(derived) if rng.random() < frequencies[population] else ancestral for _ in "12"]
        for population in SAMPLES.values()
    ]
    if all(genotype == [ancestral, ancestral] for genotype in genotypes):
        return None

    alleles = [ancestral, *derived]
    if rng.random() < 0.15:
        alleles.reverse()
    calls = [
        ".|." if rng.random() < 0.02 else "|".join(str(alleles.index(copy)) for copy in genotype)
        for genotype in genotypes
    ]
    verdict = "LowQual" if rng.random() < 0.02 else "PASS"
    info = "." if rng.random() < 0.05 else f"AA={ancestral}"
    fixed = [contig, str(position), ".", alleles[0], ",".join(alleles[1:]), ".", verdict, info]
    return "\t".join([*fixed, "GT", *calls]) + "\n"


def records(rng: random.Random) -> Iterator[str]:
    for contig, size in CONTIGS.items():
        for position in sorted(rng.sample(range(1, size), size // MEAN_GAP_BP)):
            if line := record(rng, contig, position):
                yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder

    text = header() + "".join(records(random.Random(SEED)))
    (folder / "sample.vcf.gz").write_bytes(bgzf.compress(text.encode()) + bgzf.END_MARKER)
    rows = [
        f"{sample}\t{population}\t{'offshore' if population == 'island' else 'mainland'}\n"
        for sample, population in SAMPLES.items()
    ]
    (folder / "populations.tsv").write_text("sample\tpopulation\tarea\n" + "".join(rows))
    (folder / "genes.bed").write_text("".join("\t".join(map(str, gene)) + "\n" for gene in GENES))


if __name__ == "__main__":
    main()
