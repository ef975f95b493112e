"""A headless Chromium, and a coordinator with its dashboard."""

import os
import re
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

from tests.system.harness import Site, wait_until

ANY_PORT = "127.0.0.1:0"
CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server
    --disable-background-networking --disable-component-update --disable-sync
    --disable-dev-shm-usage --window-size=1280,900""".split()


def dashboard_url(site: Site) -> str:
    """Of the dashboard that a process of the site has announced, or is about to."""
    pattern = re.compile(r"dashboard is at (\S+)/")
    wait_until(lambda: pattern.search(site.log()) is not None, "the dashboard is up")
    return str(pattern.findall(site.log())[-1])


def find_program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on the PATH; scripts/setup --tests installs it")
    return path


class Browser:
    """Elements go by CSS selectors."""

    def __init__(self) -> None:
        options = Options()
        options.binary_location = find_program("chromium")
        for flag in CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)  # type: ignore[no-untyped-call]
        options.set_capability("acceptInsecureCerts", True)  # The coordinator signs its own.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = WebDriver(service=Service(find_program("chromedriver")), options=options)

    def close(self) -> None:
        self.driver.quit()

    def open(self, url: str) -> None:
        self.driver.get(url)

    def evaluate(self, expression: str, *arguments: str) -> object:
        script = f"return {expression}"
        return self.driver.execute_script(script, *arguments)  # type: ignore[no-untyped-call]

    def text(self, selector: str) -> str:
        return str(self.evaluate("document.querySelector(arguments[0])?.innerText ?? ''", selector))

    def wait_for(self, selector: str, text: str = "") -> None:
        wait_until(lambda: bool(self.evaluate("!!document.querySelector(arguments[0])", selector))
                   and text in self.text(selector), f"{selector} shows {text!r}")

    def click(self, selector: str) -> None:
        self.wait_for(selector)
        self.driver.find_element("css selector", selector).click()

    def press(self, selector: str, keys: str) -> None:
        self.wait_for(selector)
        self.driver.find_element("css selector", selector).send_keys(keys)

    def resize(self, width: int, height: int) -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def complaints(self) -> list[str]:
        """What the console has got since the last call: errors, and breaches of the policy."""
        log = self.driver.get_log("browser")  # type: ignore[no-untyped-call]
        return [entry["message"] for entry in log]
