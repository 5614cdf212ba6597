"""Runs the benchmarks of the series: series_cpu, series_gpu if it is built, and CuPy if installed.

Usage: series.py BUILD_FOLDER
"""

import importlib
import importlib.util
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def time_cupy() -> None:
    cupy = importlib.import_module("cupy")

    def report(name: str, work: Callable[[], object]) -> None:
        times = []
        for _ in range(8):
            start, end = cupy.cuda.Event(), cupy.cuda.Event()
            start.record()
            work()
            end.record()
            end.synchronize()
            times.append(cupy.cuda.get_elapsed_time(start, end))
        print(f"{name:52}{1000 * statistics.median(times[1:]):10.1f} us")

    values = cupy.ones(2**28, dtype="float32")
    values[::3] = 0.3
    means = cupy.empty((1000, 352, 2000), dtype="float32")
    sums = cupy.zeros((1000, 2001), dtype="float32")

    def moving_averages() -> None:
        sums[:, 1:] = values[:2_000_000].reshape(1000, 2000).cumsum(axis=1)
        for index, width in enumerate(range(4, 356)):
            means[:, index, : width - 1] = cupy.nan
            full = means[:, index, width - 1 :]
            cupy.subtract(sums[:, width:], sums[:, :-width], out=full)
            full /= width

    print("\nCuPy, summing in float")
    report("sma, 1000 x 2000, 352 widths", moving_averages)
    report("cumsum of 2^28 floats", values.cumsum)
    blocks = values[: 2**28 // 100 * 100].reshape(-1, 100)
    report("segsum, blocks of 100", lambda: blocks.sum(axis=1))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    subprocess.run([build / "series_cpu"], check=True)
    if not (build / "series_gpu").exists():
        print("For the GPU, build the target series_gpu.")
        return
    subprocess.run([build / "series_gpu"], check=True)
    if importlib.util.find_spec("cupy") is None:
        print("CuPy is not installed.")
        return
    time_cupy()


if __name__ == "__main__":
    main()
