"""The report in Chromium. Every test also fails on a console message or a network request."""

import base64
import functools
import json
import os
import shutil
import subprocess

import pytest

from support import ROOT, loopfold, write

webdriver = pytest.importorskip("selenium.webdriver")
pytest.importorskip("selenium.webdriver.support.select")

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-ipc-flooding-protection"]

UNFOLD = "for (let it; (it = document.querySelector('.fold[aria-expanded=false]')); ) it.click();"

# Draws every app, some choices of every list, and some loops' detail. Gives the places where a
# missing value shows in the text or in a drawing, and those that are wider than the screen.
VISIT_EVERYTHING = r"""
const faults = new Set(), all = selector => document.querySelectorAll(selector);
const look = () => {
  for (const node of all('main, dialog')) {
    const found = node.innerHTML.match(/\b(NaN|undefined|null|Infinity)\b|\[object/);
    if (found) faults.add(found.input.slice(Math.max(0, found.index - 80), found.index + 20));
  }
  for (const card of all('.card'))
    if (card.scrollWidth > card.clientWidth || card.getBoundingClientRect().right > innerWidth)
      faults.add(`too wide: ${card.textContent.slice(0, 40)} in ${location.hash}`);
};
for (const tab of all('nav button').length ? all('nav button') : [null]) {
  tab?.click();
  %s
  look();
  for (let i = 0; i < all('#app select').length; i++)
    for (const share of [0, 0.4, 1]) {
      const list = all('#app select')[i];
      const index = Math.round(share * (list?.length - 1));
      if (!list || index === list.selectedIndex) continue;
      list.selectedIndex = index;
      list.dispatchEvent(new Event('change'));
      look();
    }
  for (const i of [0, 3, 9]) {
    all('#app .link.part')[i]?.click();
    look();
    all('dialog .heading button')[0]?.click();
  }
}
return [...faults];
""" % UNFOLD


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver),
                          options=options) as started:
        started.set_script_timeout(300)
        yield started


@functools.lru_cache(maxsize=4)
def report_of(store, _version, *arguments):
    """Many tests open the same store."""
    return loopfold("report", store, "-o", "-", *arguments).stdout.encode()


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def open(self, store, *arguments):
        self.path.write_bytes(report_of(store, store.stat().st_mtime_ns, *arguments))
        self.visit(self.path.as_uri())

    def look_at(self, view):
        self.visit(f"{self.path.as_uri()}#{view}")

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def emulate(self, width=1280, theme="light"):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": theme}]})

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def text(self, selector):
        return " ".join(self.all(selector)[0].text.split()).replace("\u2212", "-")

    def rows(self, selector):
        """The cells of the first table that matches."""
        return self.browser.execute_script(
            "return [...document.querySelector(arguments[0]).tBodies[0].rows]"
            ".map(row => [...row.cells].map(cell => cell.textContent.trim()"
            ".replaceAll('\\u2212', '-').replaceAll('\\u00a0', ' ')))", selector)

    def click(self, selector, text):
        self.browser.execute_script("""
            const found = [...document.querySelectorAll(arguments[0])]
                .find(it => it.innerText === arguments[1]);
            found.scrollIntoView({block: 'center'});
            return found;""", selector, text).click()

    def choose(self, name, text):
        webdriver.support.select.Select(self.all(f"select[name={name}]")[0]).select_by_visible_text(
            text)

    def unfold(self):
        self.browser.execute_script(UNFOLD)

    def chosen(self, section):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(it => it.text)",
            f"#{section} option:checked")

    def is_in_view(self, element):
        return self.browser.execute_script(
            "const {left, right, top, bottom} = arguments[0].getBoundingClientRect();"
            "return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight", element)

    def print(self):
        """The text of each sheet of A4."""
        if not shutil.which("pdftotext"):
            pytest.skip("pdftotext is not installed")
        printed = self.browser.execute_cdp_cmd("Page.printToPDF",
                                               {"paperWidth": 8.27, "paperHeight": 11.69})
        write(self.path.with_suffix(".pdf"), base64.b64decode(printed["data"]))
        text = subprocess.check_output(["pdftotext", "-raw", self.path.with_suffix(".pdf"), "-"])
        return text.decode().split("\f")[:-1]

    def visit_everything(self):
        faults = self.browser.execute_script(VISIT_EVERYTHING)
        assert not faults, faults


@pytest.fixture
def page(browser, tmp_path):
    browser.get("about:blank")
    browser.get_log("performance")
    opened = Page(browser, tmp_path / "report.html")
    opened.emulate()
    yield opened
    messages = browser.get_log("browser")
    assert not messages, messages
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith(("data:", "about:"))} == {
        opened.path.as_uri()}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    store = tmp_path_factory.mktemp("report") / "samples.h5"
    loopfold("aggregate", "-j", ROOT / "jobs/samples.json", "-o", store)
    return store


def store_of(folder, *inputs):
    loopfold("aggregate", *inputs, "-o", folder / "store.h5", "--allow-rejected")
    return folder / "store.h5"


def aggregate(folder, reports, status=0, **job):
    for name, text in reports.items():
        write(folder / "runs" / name, text)
    loopfold("aggregate", "-j", write(folder / "job.json", {"output": "store.h5", **job}),
             status=status)
    return folder / "store.h5"
