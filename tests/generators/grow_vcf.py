#!/usr/bin/env python3
"""Makes a benchmark input of any length by repeating a slice of a real VCF along one contig.

Only CHROM and POS change, so the result parses and compresses like the real thing. With --samples
the first so many are kept; any beyond the slice's own are mosaics of them.
"""

import argparse
import gzip
import math
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from pieces import write_vcf

FIXED_COLUMNS = 9
MOSAIC_RECORDS = 500  # A made-up sample copies one real sample for this long.


@dataclass(frozen=True)
class Slice:
    meta_lines: list[bytes]
    column_line: bytes
    offsets: list[int]  # Of each record from the first, in bases.
    tails: list[bytes]  # Of each record, from ID to the line feed.

    def position(self, record: int) -> int:
        """Where a record of the grown file lies. Each repeat starts right after the last."""
        repeat, index = divmod(record, len(self.offsets))
        return 1 + repeat * (self.offsets[-1] + 1) + self.offsets[index]


def resample(line: bytes, record: int, samples: int) -> bytes:
    columns = line.split(b"\t")
    calls = columns[FIXED_COLUMNS:]
    for copy in range(1, math.ceil(samples / len(calls))):
        turn = copy * (1 + record // MOSAIC_RECORDS) % len(calls)
        columns += calls[turn:] + calls[:turn]
    return b"\t".join(columns[: FIXED_COLUMNS + samples])


@cache
def read_slice(path: Path, samples: int | None) -> Slice:
    data = path.read_bytes()
    lines = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines()
    header = [line + b"\n" for line in lines if line.startswith(b"#")]
    records = [line for line in lines[len(header) :] if line]
    if samples and header:
        records = [resample(line, number, samples) for number, line in enumerate(records)]
        names = [b"s%d" % number for number in range(samples)]
        header[-1] = b"\t".join(header[-1].split(b"\t")[:FIXED_COLUMNS] + names) + b"\n"
    rows = [line.split(b"\t", 2) for line in records]
    if not header or len({row[0] for row in rows}) != 1:
        raise SystemExit(f"{path} must be a VCF with records on exactly one contig.")
    return Slice(
        meta_lines=[line for line in header[:-1] if not line.startswith(b"##contig")],
        column_line=header[-1],
        offsets=[int(row[1]) - int(rows[0][1]) for row in rows],
        tails=[row[2] + b"\n" for row in rows],
    )


def repeat_text(path: Path, samples: int | None, contig: str, records: int, repeat: int) -> bytes:
    source = read_slice(path, samples)
    first = repeat * len(source.tails)
    return b"".join(
        f"{contig}\t{source.position(record)}\t".encode() + tail
        for record, tail in zip(range(first, records), source.tails, strict=False)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slice", type=Path, help="a VCF of one contig, plain or compressed")
    parser.add_argument("output", type=Path, help="BGZF if it ends in .gz, else plain text")
    parser.add_argument("--records", type=int, required=True, help="how many to write")
    parser.add_argument("--contig", default="1", help="the name to give it (default: 1)")
    parser.add_argument("--samples", type=int, help="how many to give it (default: its own)")
    options = parser.parse_args()
    if options.records < 1:
        parser.error("--records must be at least 1")
    if options.samples is not None and options.samples < 1:
        parser.error("--samples must be at least 1")

    source = read_slice(options.slice, options.samples)
    contig_line = f"##contig=<ID={options.contig},length={source.position(options.records - 1)}>\n"
    write_vcf(
        options.output,
        b"".join([*source.meta_lines, contig_line.encode(), source.column_line]),
        partial(repeat_text, options.slice, options.samples, options.contig, options.records),
        math.ceil(options.records / len(source.tails)),
    )


if __name__ == "__main__":
    main()
