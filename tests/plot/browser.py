"""Debian's Chromium, without a screen and cut off from the network, for pages in local files."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Selenium is Debian's package, which a linter's own environment does not see.
from selenium import webdriver  # type: ignore[import-not-found, unused-ignore]

__all__ = ["chromium", "requests_of", "settle", "webdriver"]

ARGUMENTS = (
    "--headless=new",
    "--window-size=1400,1300",
    "--no-sandbox",  # The sandbox cannot start as root, nor in most containers.
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


@contextmanager
def chromium() -> Iterator[Any]:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in ARGUMENTS:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as browser:
        yield browser


def settle(browser: Any) -> None:
    """Returns once the page has drawn what was asked of it."""
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")


def requests_of(browser: Any) -> list[str]:
    """What pages in files have asked for since the last call, themselves included."""
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
        and event["params"]["documentURL"].startswith("file:")
    ]
