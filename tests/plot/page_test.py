"""Uses the page of `windrow plot` in Chromium. WINDROW_PROGRAM names the program."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SKIPPED = 77
if not (shutil.which("chromedriver") and importlib.util.find_spec("selenium")):
    print("Skipped: this needs the packages chromium, chromium-driver and python3-selenium.")
    sys.exit(SKIPPED)

from browser import chromium, requests_of, settle, webdriver  # noqa: E402

PROGRAM = os.environ.get("WINDROW_PROGRAM", Path(__file__).resolve().parents[2] / "build/windrow")
HOSTILE = "</script><!--<img src=x onerror=alert(1)>&amp;'\"\\"

# The colour of the canvas under the ring that marks the value being read.
PIXEL_UNDER_CURSOR = """
const canvas = document.getElementById("canvas"), box = canvas.getBoundingClientRect();
const ring = document.getElementById("cursor").getBoundingClientRect();
const [x, y] = [ring.x + ring.width / 2 - box.x, ring.y + ring.height / 2 - box.y];
const copy = new OffscreenCanvas(1, 1).getContext("2d");
copy.drawImage(canvas, -Math.floor(x * canvas.width / box.width),
               -Math.floor(y * canvas.height / box.height));
return [...copy.getImageData(0, 0, 1, 1).data];
"""

# The texts that overlap another, or that leave the picture.
MISPLACED_TEXTS = """
const paper = document.querySelector("svg").getBoundingClientRect();
const texts = [...document.querySelectorAll("svg text")]
  .map((text) => [text.textContent, text.getBoundingClientRect()]).filter(([, box]) => box.width);
const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
                       Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
return texts.filter(([, a]) => a.left < paper.left || a.right > paper.right || a.top < paper.top ||
  a.bottom > paper.bottom || texts.some(([, b]) => a !== b && meet(a, b))).map(([words]) => words);
"""


def genome() -> str:
    """Two contigs of 2,000 windows, with one peak in each."""
    peaks = {("chr1", 500): 0.9, ("chr2", 1500): 0.75}
    rows = [
        f"{contig}\t{i * 1000 + 1}\t{i * 1000 + 1000}\t{peaks.get((contig, i), i * 37 % 101 / 500)}"
        for contig in ("chr1", "chr2")
        for i in range(2000)
    ]
    return "\n".join(["chrom\tstart\tend\tfst.A.B", *rows, ""])


class Page(unittest.TestCase):
    browser: Any
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        cls.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cls.browser = stack.enter_context(chromium())

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(set(requests_of(self.browser)), {(self.folder / "page.html").as_uri()})

    def open(self, table: str, *options: str) -> None:
        for name in ("figure.svg", "page.html"):
            command = [str(PROGRAM), "plot", "-", "-q", "-o", str(self.folder / name), *options]
            subprocess.run(command, input=table.encode(errors="surrogateescape"), check=True)
        ElementTree.parse(self.folder / "figure.svg")
        self.browser.get((self.folder / "page.html").as_uri())
        settle(self.browser)
        self.assertEqual(self.browser.execute_script(MISPLACED_TEXTS), [])

    def find(self, selector: str) -> Any:
        return self.browser.find_element("css selector", selector)

    def texts(self, selector: str) -> list[str]:
        settle(self.browser)
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return list(self.browser.execute_script(script, selector))

    def pointer(self) -> Any:
        return webdriver.ActionChains(self.browser, duration=0)

    def locus(self) -> str:
        return str(self.find("#locus").get_property("value"))

    def test_hovering_and_zooming(self) -> None:
        self.open(genome())
        self.assertEqual(self.texts(".ruler text"), ["chr1", "chr2"])
        peak = self.find(".label circle")
        self.pointer().move_to_element(peak).perform()
        self.assertEqual(self.texts("#tip div"), ["chr1:500,001-501,000", "fst A\u2013B: 0.9"])

        wheel = webdriver.common.actions.wheel_input.ScrollOrigin.from_element(peak)
        for _ in range(3):
            self.pointer().scroll_from_origin(wheel, 0, -200).perform()
        self.assertEqual(self.texts(".ruler-title"), ["Position on chr1 (Mb)"])
        self.assertIn("0.50", self.texts(".ruler text"))
        self.pointer().move_to_element(peak).perform()
        self.assertEqual(self.texts("#tip div")[0], "chr1:500,001-501,000")
        self.assertEqual(self.browser.execute_script(PIXEL_UNDER_CURSOR), [0, 0x72, 0xB2, 255])

        self.pointer().move_by_offset(-30, 0).click_and_hold().move_by_offset(
            60, 0
        ).release().perform()
        self.assertRegex(self.locus(), r"^chr1:48\d,\d{3}-51\d,\d{3}$")
        self.assertEqual(self.browser.execute_script(MISPLACED_TEXTS), [])
        self.find("#zoom-all").click()
        self.assertEqual(self.texts(".ruler text"), ["chr1", "chr2"])

    def test_the_keyboard_alone(self) -> None:
        self.open(genome())
        keys = webdriver.Keys
        self.pointer().send_keys(keys.TAB * 4, "chr2:1,400,001-1,600,000", keys.ENTER).perform()
        self.pointer().send_keys(keys.TAB, "+", keys.RIGHT).perform()
        self.assertEqual(self.locus(), "chr2:1,470,001-1,570,000")
        self.pointer().send_keys(keys.LEFT, ".").perform()
        self.assertEqual(self.texts("#tip div"), ["chr2:1,500,001-1,501,000", "fst A\u2013B: 0.75"])
        self.pointer().send_keys("0").perform()
        self.assertEqual(self.texts(".ruler-title"), ["Chromosome"])

    def test_the_table_sorts_filters_and_leads_to_the_figure(self) -> None:
        self.open(genome())
        self.assertEqual(self.texts("th"), ["Statistic", "Series", "Place", "Value", "Rank"])
        self.assertEqual(self.texts("#count"), ["1 to 25 of 42"])
        self.find("th:nth-child(4) button").click()
        self.assertEqual(self.texts("td:nth-child(4)")[0], "0.2")
        self.find("#next").click()
        self.assertEqual(self.texts("td:nth-child(4)")[-2:], ["0.75", "0.9"])
        self.find("th:nth-child(4) button").send_keys(webdriver.Keys.ENTER)
        self.assertEqual(self.texts("td:nth-child(4)")[:3], ["0.9", "0.75", "0.2"])
        self.find("#filter").send_keys("0.75")
        self.assertEqual(self.texts("td button"), ["chr2:1,500,001-1,501,000"])
        self.find("td button").click()
        self.assertEqual(self.locus(), "chr2:1,480,501-1,520,500")

    def test_estimates_keep_their_marks_and_can_be_read(self) -> None:
        self.open("chrom\tstart\tend\tpi.A\tpi.B\ngenome\t1\t9\t0.001\t0.002\n")
        self.assertEqual(self.find(".marks").value_of_css_property("display"), "inline")
        self.find("#figure").send_keys(".")
        self.assertEqual(self.texts("#tip div"), ["B", "pi: 0.002"])

    def test_names_stay_text(self) -> None:
        rows = [f"{HOSTILE}\t{i}1\t{i}9\t{HOSTILE}\x01\udcff\U0001f9ec\t{i}" for i in range(1, 9)]
        self.open("\n".join([f"chrom\tstart\tend\tname\tpbs.{HOSTILE}", *rows]), "--title", HOSTILE)
        self.assertEqual(self.browser.title, HOSTILE)
        self.assertEqual(
            self.texts("td")[1:4],
            [HOSTILE, f"{HOSTILE}:81-89", f"{HOSTILE}\ufffd\ufffd\U0001f9ec"],
        )
        self.find("td button").click()
        self.assertEqual(self.texts("#tip .chosen"), [f"pbs {HOSTILE}: 8"])
        self.assertEqual(self.texts("img"), [])

    def test_every_other_kind_can_be_zoomed_and_read(self) -> None:
        for header, row, reading in (
            ("x.sma1\tx.sma2\tx.sma3\tx.sma4", "{0}\t1\t2\t3", ["5", "x over 1: 5"]),
            ("distance\tehh", "{0}\t0.{0}", ["5", "ehh all haplotypes: 0.5"]),
            ("value", "{0}", ["4.5 to 5.5", "count: 1"]),
            ("replicate\tgeneration\tsize", "1\t{0}\t{0}4321", ["5", "size replicate 1: 54321"]),
            ("generation\tp", "{0}\t0.{0}43219", ["5", "p: 0.543219"]),
            ("generation\tx", "{0}\t1e-{0}0", ["5", "x: 1e-50"]),
        ):
            with self.subTest(header):
                self.open("\n".join([header, *(row.format(i) for i in range(1, 10))]))
                self.find("#figure").send_keys("+.")
                self.assertEqual(self.texts("#tip div"), reading)
                self.pointer().send_keys("0").perform()


if __name__ == "__main__":
    unittest.main()
