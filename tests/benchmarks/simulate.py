#!/usr/bin/env python3
"""Times Windrow's samplers beside NumPy's and CuPy's, and prints a Markdown table.

All draw into memory in double precision, or as 64-bit counts. Without a GPU or CuPy, their columns
are empty.
"""

import argparse
import importlib
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

CASES: list[tuple[str, tuple[float, ...]]] = [
    ("gamma", (0.05, 1)),
    ("gamma", (2.5, 1)),
    ("gamma", (1e6, 1)),
    ("negative_binomial", (0.05, 0.01)),
    ("negative_binomial", (10, 0.55)),
    ("negative_binomial", (1e6, 0.55)),
    ("poisson", (3,)),
    ("poisson", (19,)),
    ("poisson", (1e6,)),
    ("binomial", (20, 0.3)),
    ("binomial", (10**6, 0.3)),
]
# As in draw_rates.cpp.
CPU_DRAWS = 1 << 19
GPU_DRAWS = 1 << 28


def rate(draw: Callable[..., object], count: int, wait: Callable[[], object]) -> float:
    """The median of five runs after a first."""
    seconds = []
    for _ in range(6):
        start = time.perf_counter()
        draw(size=count)
        wait()
        seconds.append(time.perf_counter() - start)
    return count / statistics.median(seconds[1:])


def cupy_rate(cupy: Any, name: str, parameters: tuple[float, ...]) -> float:
    """The better of its two interfaces. Its Generator has no negative binomial."""
    sources = [cupy.random.RandomState(1), cupy.random.default_rng(1)]
    # Its standard_gamma saves a pass over the array.
    name, parameters = ("standard_gamma", parameters[:1]) if name == "gamma" else (name, parameters)
    return max(
        rate(partial(getattr(source, name), *parameters), GPU_DRAWS, cupy.cuda.Device().synchronize)
        for source in sources
        if hasattr(source, name)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=Path("build"), help="the program's folder")
    options = parser.parse_args()
    words = [str(word) for name, numbers in CASES for word in (name, *numbers, 0)[:3]]
    output = subprocess.check_output([options.build.resolve() / "draw_rates", *words], text=True)
    ours = [[float(word) for word in line.split()] for line in output.splitlines()]
    generator = importlib.import_module("numpy").random.default_rng(1)
    try:
        cupy = importlib.import_module("cupy") if len(ours[0]) > 1 else None
    except ImportError:
        cupy = None

    print("| Distribution | One core, M/s | NumPy | GPU, G/s | GPU, `--summary` | CuPy |")
    print("|---|---|---|---|---|---|")
    for (name, parameters), (on_cpu, *on_gpu) in zip(CASES, ours, strict=True):
        peer = rate(partial(getattr(generator, name), *parameters), CPU_DRAWS, lambda: None)
        if cupy:
            on_gpu.append(cupy_rate(cupy, name, parameters))
        cells = [f"{name}({', '.join(f'{number:g}' for number in parameters)})"]
        cells += [f"{each / 1e6:.0f}" for each in (on_cpu, peer)]
        cells += [f"{each / 1e9:.3g}" for each in on_gpu] + [""] * (3 - len(on_gpu))
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
