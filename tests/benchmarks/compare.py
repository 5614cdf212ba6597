#!/usr/bin/env python3
"""Times `windrow scan` beside other readers of the same files, and prints a Markdown table.

Options for `windrow scan` follow `--`:

    compare.py chr1.vcf.gz --threads 16 -- --pops samples.tsv --stats all
"""

import argparse
import gzip
import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

ROWS = ("inflate", "cpu", "cuda", "auto", "steady", "plink2", "bcftools", "vcftools")
READ_BYTES = 1 << 20


@dataclass
class Contender:
    row: str
    label: str
    commands: list[list[str]]  # Run in turn and timed as one.
    table: Path | None = None  # What a Windrow command writes.
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    problem: str = ""


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def read_through(path: Path, inflate: bool) -> int:
    """Reads a file to its end, which leaves it in the page cache, and counts the bytes."""
    with gzip.open(path) if inflate else path.open("rb") as file:
        return sum(map(len, iter(lambda: file.read(READ_BYTES), b"")))


def peer_commands(path: Path, threads: int, scratch: Path) -> dict[str, list[str]]:
    is_bcf = path.suffix == ".bcf"
    plink2_input = "--bcf" if is_bcf else "--vcf"
    vcftools_input = "--bcf" if is_bcf else "--gzvcf" if is_gzip(path) else "--vcf"
    out = ["--out", str(scratch / "peer")]
    on_threads = ["--threads", str(threads)]
    lenient = ["--allow-extra-chr", "--double-id", "--vcf-half-call", "missing"]
    return {
        "plink2": ["plink2", plink2_input, str(path), "--freq", *lenient, *on_threads, *out],
        "bcftools": ["bcftools", "view", "-Ou", "-o", os.devnull, *on_threads, str(path)],
        "vcftools": ["vcftools", vcftools_input, str(path), "--window-pi", "10000", *out],
    }


def contenders(options: argparse.Namespace, scan: list[str], scratch: Path) -> list[Contender]:
    inputs = [str(path) for path in options.inputs]
    threads = str(options.threads)

    def windrow(row: str, label: str, program: list[str], backend: str) -> Contender:
        table = scratch / f"{row}-{backend}.tsv"
        choices = ["--backend", backend, "--threads", threads, "--quiet", "-o", str(table)]
        return Contender(row, label, [[*program, *inputs, *scan, *choices]], table)

    def peer(row: str, label: str) -> Contender:
        commands = [peer_commands(path, options.threads, scratch)[row] for path in options.inputs]
        return Contender(row, label, commands)

    whole = [str(options.build / "windrow"), "scan"]
    steady = [str(options.build / "steady_state"), "--repeat", str(options.repeat)]
    inflate = [str(options.build / "bare_inflate"), threads, *inputs]
    everyone = [
        Contender("inflate", "libdeflate, inflate and CRC only", [inflate]),
        *(windrow(row, f"windrow, {row}", whole, row) for row in ("cpu", "cuda", "auto")),
        windrow("steady", "windrow, cuda, steady state", steady, "cuda"),
        peer("plink2", "plink2 --freq"),
        peer("bcftools", "bcftools view -Ou"),
        peer("vcftools", "vcftools --window-pi (one thread)"),
    ]
    return [contender for contender in everyone if contender.row in options.rows]


def run_once(contender: Contender, scratch: Path) -> None:
    seconds = 0.0
    for command in contender.commands:
        if shutil.which(command[0]) is None:
            contender.problem = "absent"
            return
        with (scratch / "out").open("w+") as out, (scratch / "err").open("w+") as err:
            streams = [
                (os.POSIX_SPAWN_DUP2, out.fileno(), 1),
                (os.POSIX_SPAWN_DUP2, err.fileno(), 2),
            ]
            start = time.perf_counter()
            child = os.posix_spawnp(command[0], command, os.environ, file_actions=streams)
            _, status, usage = os.wait4(child, 0)
            seconds += time.perf_counter() - start
        if status != 0:
            message = (scratch / "err").read_text(errors="replace").strip()[-400:]
            contender.problem = "no GPU" if "needs a GPU" in message else "failed"
            if contender.problem == "failed":
                print(f"{contender.label} failed: {message}", file=sys.stderr)
            return
        contender.peak_bytes = max(contender.peak_bytes, usage.ru_maxrss * 1024)
    if contender.row == "steady":
        names, figures = (line.split("\t") for line in (scratch / "out").read_text().splitlines())
        seconds = float(figures[names.index("median_s")])
    contender.seconds.append(seconds)


def measure(everyone: list[Contender], options: argparse.Namespace, scratch: Path) -> None:
    """Takes turns, so that a slow spell of the machine falls on all alike."""
    for _ in range(options.repeat):
        for contender in everyone:
            is_slow = contender.table is None and sum(contender.seconds) > options.budget
            repeats_itself = contender.row == "steady" and contender.seconds
            if not (contender.problem or is_slow or repeats_itself):
                run_once(contender, scratch)


def count_text(options: argparse.Namespace) -> int:
    """Python inflates slowly, so it gets only what is not BGZF."""
    command = [options.build / "bare_inflate", str(options.threads), *options.inputs]
    if shutil.which(command[0]):
        counted = subprocess.run(command, capture_output=True, check=False)
        if counted.returncode == 0:
            return int(counted.stdout)
    return sum(read_through(path, is_gzip(path)) for path in options.inputs)


def format_table(everyone: list[Contender], text_bytes: int, repeat: int) -> str:
    timed = [contender for contender in everyone if not contender.problem]
    medians = {contender.row: statistics.median(contender.seconds) for contender in timed}
    bases = [row for row in ("inflate", "auto") if row in medians]
    titles = ["Program", "Median s", "Best s", "GB/s of text"]
    titles += [*(f"Time / {base}" for base in bases), "Peak MB", "Runs"]
    rows = [titles]
    for contender in everyone:
        if contender.problem:
            rows.append([contender.label, contender.problem] + [""] * (len(titles) - 2))
            continue
        median = medians[contender.row]
        is_steady = contender.row == "steady"
        rows.append(
            [
                contender.label,
                f"{median:.3f}",
                "" if is_steady else f"{min(contender.seconds):.3f}",
                f"{text_bytes / median / 1e9:.2f}",
                *(f"{median / medians[base]:.2f}" for base in bases),
                f"{contender.peak_bytes / 1e6:.0f}",
                str(repeat if is_steady else len(contender.seconds)),
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])])
    return "\n".join(
        "| " + " | ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) + " |"
        for label, *cells in rows
    )


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("inputs", type=Path, nargs="+", help="VCF or BCF files, scanned together")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeat", type=int, default=5, help="runs of each (default: 5)")
    parser.add_argument(
        "--budget",
        type=float,
        default=10,
        metavar="SECONDS",
        help="another program is not run again once it has used this much (default: 10)",
    )
    parser.add_argument(
        "--rows", type=lambda text: text.split(","), default=ROWS, help=f"of {','.join(ROWS)}"
    )
    parser.add_argument(
        "--build",
        type=lambda text: Path(text).resolve(),
        default=Path(__file__).resolve().parents[2] / "build",
        help="the folder with windrow, bare_inflate and steady_state",
    )
    options = parser.parse_args(arguments)
    if not set(options.rows) <= set(ROWS):
        parser.error(f"--rows takes some of {','.join(ROWS)}")
    if min(options.threads, options.repeat) < 1:
        parser.error("--threads and --repeat must be at least 1")
    for path in options.inputs:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    return options


def main() -> None:
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, scan = parse_options(sys.argv[1:split]), sys.argv[split + 1 :]
    stored_bytes = sum(read_through(path, inflate=False) for path in options.inputs)
    with tempfile.TemporaryDirectory() as folder:
        everyone = contenders(options, scan, Path(folder))
        measure(everyone, options, Path(folder))
        tables = [each.table for each in everyone if each.table and not each.problem]
        digests = {hashlib.sha256(table.read_bytes()).digest() for table in tables}
    text_bytes = count_text(options)

    job = " ".join([*(path.name for path in options.inputs), *scan])
    sizes = f"{stored_bytes / 1e6:.1f} MB stored, {text_bytes / 1e6:.1f} MB of text"
    print(f"`{job}`: {sizes}, {options.threads} threads\n")
    print(format_table(everyone, text_bytes, options.repeat))
    if len(digests) > 1:
        raise SystemExit("The back ends wrote different tables.")
    if any(each.problem in ("absent", "failed") for each in everyone if each.table):
        raise SystemExit("Windrow did not run.")


if __name__ == "__main__":
    main()
