"""Writes a large VCF whose pieces are made and compressed on every core."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import bgzf

PIECES_IN_FLIGHT = 64


def _compressed(make_piece: Callable[[int], bytes], index: int) -> bytes:
    return bgzf.compress(make_piece(index))


def write_vcf(path: Path, header: bytes, make_piece: Callable[[int], bytes], count: int) -> None:
    """The header and pieces 0 to count - 1, as BGZF if the name ends in .gz."""
    is_bgzf = path.suffix == ".gz"
    task = partial(_compressed, make_piece) if is_bgzf else make_piece
    with path.open("wb") as file, ProcessPoolExecutor() as workers:
        file.write(bgzf.compress(header) if is_bgzf else header)
        for first in range(0, count, PIECES_IN_FLIGHT):
            file.writelines(workers.map(task, range(count)[first : first + PIECES_IN_FLIGHT]))
        if is_bgzf:
            file.write(bgzf.END_MARKER)
