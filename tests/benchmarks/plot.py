#!/usr/bin/python3
"""Times `windrow plot` on made-up scans, and its pages in Chromium. Prints a Markdown table.

Needs Debian's chromium, chromium-driver and python3-selenium.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "plot"), str(TESTS / "generators")]

from browser import chromium, settle  # noqa: E402

from make_scan_table import lines  # noqa: E402

# Milliseconds from an event until the frame that shows its effect has been drawn.
TIME_EVENTS = """
const [kind, done] = arguments, figure = document.getElementById("figure");
const box = figure.getBoundingClientRect();
const act = {
  zoom: (i) => figure.dispatchEvent(new KeyboardEvent("keydown", {key: i < 12 ? "+" : "-"})),
  hover: (i) => figure.dispatchEvent(
    new PointerEvent("pointermove", {clientX: box.x + 100 + 40 * i, clientY: box.y + 90})),
  sort: (i) => [...document.querySelectorAll("th button")].at(-1 - i % 5).click(),
}[kind];
(async () => {
  const times = [];
  for (let i = 0; i < 24; i++) {
    const start = performance.now();
    act(i);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - start);
  }
  done(times);
})();
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=Path("build"), help="the program's folder")
    parser.add_argument("--windows", type=int, default=300_000)
    parser.add_argument("--contigs", type=int, nargs="+", default=[10_000])
    options = parser.parse_args()

    titles = ["Contigs", "Table MB", "SVG s", "SVG MB", "HTML s", "HTML MB", "Load s"]
    titles += [f"{event} ms: median, worst" for event in ("Zoom", "Hover", "Sort")]
    print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        table, svg, page = (Path(scratch, name) for name in ("scan.tsv", "scan.svg", "scan.html"))
        for contigs in options.contigs:
            table.write_text("".join(lines(options.windows, contigs)))
            cells = [str(contigs), f"{table.stat().st_size / 1e6:.0f}"]
            for output in (svg, page):
                start = time.perf_counter()
                command = [options.build / "windrow", "plot", table, "--quiet", "-o", output]
                subprocess.run(command, check=True)
                cells += [f"{time.perf_counter() - start:.2f}"]
                cells += [f"{output.stat().st_size / 1e6:.2f}"]
            start = time.perf_counter()
            browser.get(page.as_uri())
            settle(browser)
            cells.append(f"{time.perf_counter() - start:.2f}")
            for event in ("zoom", "hover", "sort"):
                times = browser.execute_async_script(TIME_EVENTS, event)
                cells.append(f"{statistics.median(times):.0f}, {max(times):.0f}")
            if errors := browser.get_log("browser"):
                sys.exit(f"The page failed: {errors}")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
