#!/usr/bin/env python3
"""Times `windrow cate -n` on an indexed folder, beside only reading the same files.

The folder is a slice of a real VCF, repeated along a chromosome and split by `windrow cate -svcf`.
It is made in the temporary folder (TMPDIR), which needs twice the size of its text.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GROW_VCF = Path(__file__).resolve().parents[1] / "generators/grow_vcf.py"
READ_BYTES = 1 << 20


def cate_command(windrow: Path, flag: str, keys: dict[str, object], path: Path) -> list[str]:
    path.write_text(json.dumps(keys, indent=2, default=str))
    return [str(windrow), "cate", flag, str(path), "--quiet"]


def make_folder(options: argparse.Namespace, windrow: Path, scratch: Path) -> Path:
    grown, table = scratch / "folder.vcf", scratch / "samples.txt"
    records = f"--records={options.records}"
    subprocess.run([sys.executable, "-B", GROW_VCF, options.slice, grown, records], check=True)
    with grown.open() as file:
        samples = next(line for line in file if line.startswith("#CHROM")).split()[9:]
    table.write_text("sample\tfolder\n" + "".join(f"{sample}\tALL\n" for sample in samples))
    keys = {
        "Input path": grown,
        "Output path": scratch,
        "Split mode": "CTSPLIT",
        "Population file path": table,
        "Sample_ID Column number": 1,
        "Population_ID Column number": 2,
        "SNP count per file": options.per_segment,
        "MAF frequency": 0,
        "Frequency logic": ">=",
    }
    subprocess.run(cate_command(windrow, "-svcf", keys, scratch / "split.json"), check=True)
    grown.unlink()
    return scratch / grown.stem


def read_segments(segments: list[Path], threads: int) -> None:
    """Each thread reads its share of every file, and does nothing with it."""

    def read_share(thread: int) -> None:
        buffer = bytearray(READ_BYTES)
        for path in segments:
            with path.open("rb", buffering=0) as file:
                offset = thread * READ_BYTES
                while os.preadv(file.fileno(), [buffer], offset) > 0:
                    offset += threads * READ_BYTES

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(read_share, range(threads)))


def print_timing(label: str, action: Callable[[], object], repeat: int) -> None:
    action()  # Warms the page cache.
    seconds = []
    for _ in range(repeat):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    print(f"| {label} | {median:.3f} | {min(seconds):.3f} to {max(seconds):.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slice", type=Path, help="a VCF of one contig, plain or compressed")
    parser.add_argument("--build", type=Path, default=Path("build"), help="holds windrow")
    parser.add_argument("--records", type=int, default=220_000)
    parser.add_argument("--per-segment", type=int, default=10_000, help="records in a segment")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeat", type=int, default=7)
    options = parser.parse_args()
    windrow = options.build.resolve() / "windrow"

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = make_folder(options, windrow, scratch)
        os.sync()
        segments = sorted(folder.glob("ALL/*.vcf"))
        keys = {
            "Input path": folder,
            "Output path": scratch,
            "Calculation mode": "WINDOW",
            "Window size": 10_000,
            "Step size": 10_000,
        }
        command = cate_command(windrow, "-n", keys, scratch / "tests.json")
        command += ["--threads", str(options.threads)]
        gigabytes = sum(path.stat().st_size for path in segments) / 1e9
        print(f"{len(segments)} segments, {gigabytes:.2f} GB, {options.threads} threads\n")
        print(f"| | Median of {options.repeat} (s) | Range |\n|---|---|---|")
        print_timing(
            "reading only", lambda: read_segments(segments, options.threads), options.repeat
        )
        print_timing("windrow cate -n", lambda: subprocess.run(command, check=True), options.repeat)
        rows = (scratch / "ALL_10000_10000.nt").read_text().count("\n") - 1
        print(f"\n{rows} windows")


if __name__ == "__main__":
    main()
