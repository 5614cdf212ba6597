#!/usr/bin/env python3
"""Makes a benchmark input of any length by repeating a slice of a real VCF along one contig.

Only CHROM and POS change, so the result parses and compresses like the real thing.
"""

import argparse
import gzip
import math
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from pieces import write_vcf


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


@cache
def read_slice(path: Path) -> Slice:
    data = path.read_bytes()
    lines = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines()
    header = [line + b"\n" for line in lines if line.startswith(b"#")]
    rows = [line.split(b"\t", 2) for line in lines[len(header) :] if line]
    if not header or len({row[0] for row in rows}) != 1:
        raise SystemExit(f"{path} must be a VCF with records on exactly one contig.")
    return Slice(
        meta_lines=[line for line in header[:-1] if not line.startswith(b"##contig")],
        column_line=header[-1],
        offsets=[int(row[1]) - int(rows[0][1]) for row in rows],
        tails=[row[2] + b"\n" for row in rows],
    )


def repeat_text(path: Path, contig: str, records: int, repeat: int) -> bytes:
    source = read_slice(path)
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
    options = parser.parse_args()
    if options.records < 1:
        parser.error("--records must be at least 1")

    source = read_slice(options.slice)
    contig_line = f"##contig=<ID={options.contig},length={source.position(options.records - 1)}>\n"
    write_vcf(
        options.output,
        b"".join([*source.meta_lines, contig_line.encode(), source.column_line]),
        partial(repeat_text, options.slice, options.contig, options.records),
        math.ceil(options.records / len(source.tails)),
    )


if __name__ == "__main__":
    main()
