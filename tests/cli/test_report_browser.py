"""The report in Chromium. Every test also fails on a console message or a network request."""

import itertools
import json
import os
import shutil

import pytest

from support import ROOT, SHARED, loopfold, loops_report, needs_shared, query, write

webdriver = pytest.importorskip("selenium.webdriver")

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,900"]
MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;\"'@DATA@"

# Draws every app, every choice of every list, and every loop's detail; returns the places where
# a missing value shows in the text or in a drawing.
VISIT_EVERYTHING = """
const faults = new Set();
const look = node => {
  const found = node.innerHTML.match(/.{0,60}(\\b(NaN|undefined|null|Infinity)\\b|\\[object)/);
  if (found) faults.add(found[0]);
};
look(document.querySelector('main'));
for (const tab of document.querySelectorAll('nav button')) {
  tab.click();
  look(document.getElementById('app'));
  for (let i = 0, list; list = document.querySelectorAll('#app select')[i]; i++)
    for (let choice = 0; choice < Math.min(list.length, 12); choice++) {
      list.selectedIndex = choice;
      list.dispatchEvent(new Event('change'));
      look(list.closest('section'));
    }
  const links = [...document.querySelectorAll('#app .loop')].map(link => [link.textContent, link]);
  for (const link of [...new Map(links).values()].slice(0, 8)) {
    link.click();
    look(document.getElementById('detail'));
    document.getElementById('detail').close();
  }
}
return [...faults];
"""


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


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def open(self, store, *arguments):
        loopfold("report", store, "-o", self.path, *arguments)
        self.browser.get(self.path.as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def text(self, selector):
        return " ".join(self.all(selector)[0].text.split())

    def rows(self, selector):
        """The cells of the first table that matches."""
        return self.browser.execute_script(
            "return [...document.querySelector(arguments[0]).tBodies[0].rows]"
            ".map(row => [...row.cells].map(cell => cell.textContent))", selector)

    def click(self, selector, text):
        element = next(each for each in self.all(selector) if each.text == text)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def visit_everything(self):
        assert self.browser.execute_script(VISIT_EVERYTHING) == []


@pytest.fixture
def page(browser, tmp_path):
    browser.get("about:blank")
    browser.get_log("performance")
    opened = Page(browser, tmp_path / "report.html")
    yield opened
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith("data:")} == {opened.path.as_uri()}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    store = tmp_path_factory.mktemp("report") / "samples.h5"
    loopfold("aggregate", "-j", ROOT / "jobs/samples.json", "-o", store)
    return store


def aggregate(folder, reports, status=0, **job):
    for name, text in reports.items():
        write(folder / "runs" / name, text)
    loopfold("aggregate", "-j", write(folder / "job.json", {"output": "store.h5", **job}),
             status=status)
    return folder / "store.h5"


def test_the_samples_lead_with_their_findings(page, samples):
    page.open(samples)
    findings = page.text("#findings")
    for expected in ["gcc_2_HBM_CACHE", "3 of 8 configs slower", "Efficiency 0.64 on 64 workers",
                     "ams.c:3672 Full vectorisation would gain up to 1.23×"]:
        assert expected in findings
    page.visit_everything()


def test_the_heat_map_shows_what_the_scaling_command_says(page, samples):
    page.open(samples)
    page.click("nav button", "gromacs")
    expected = {}
    for row in query("scaling", samples, "--where", "app=gromacs"):
        expected.setdefault(row["loop"], []).append(row["efficiency"])
    drawn = page.rows("#scaling .heat")
    assert len(drawn) > 10
    for loop, *cells in drawn:
        assert list(map(float, cells)) == pytest.approx(expected[loop], abs=0.00501)
    assert "Workers" in page.text("#scaling svg") and "ideal" in page.text("#scaling svg")


def test_tables_sort_and_filter_and_a_loop_opens(page, samples):
    page.open(samples, "--where", "app=gromacs")
    page.click("#hotspots .tools button", "show more")
    table = "#hotspots table"
    times = [float(row[3]) for row in page.rows(table)]
    page.click(f"{table} th button", "Time (s)")
    assert [float(row[3]) for row in page.rows(table)] == sorted(times, reverse=True)
    page.click(f"{table} th button", "Time (s)")
    assert [float(row[3]) for row in page.rows(table)] == sorted(times)

    expected = [row for row in page.rows(table) if "pme_spread" in row[0]]
    assert 0 < len(expected) < len(times)
    page.all("#hotspots input")[0].send_keys("PME_spread")
    assert page.rows(table) == expected

    page.click(f"{table} .loop", expected[0][0])
    assert page.text("dialog h2") == expected[0][0]
    assert len(page.rows("dialog table")) == 7
    page.click("dialog button", "Close")
    assert not page.all("dialog")[0].is_displayed()


def test_the_theme_follows_the_system_and_the_button(page, samples):
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    page.open(samples)
    assert page.all("html")[0].value_of_css_property("color-scheme") == "dark"
    page.all("#theme")[0].click()
    assert page.all("html")[0].value_of_css_property("color-scheme") == "light"


def test_markup_in_names_and_labels_stays_text(page, tmp_path):
    loops = [("<img src=y>.c:1-5", 10, "f<img>(int)")]
    reports = {"a.tsv": loops_report(loops), "b.tsv": loops_report(loops, total=200),
               "<img src=z>.txt": "no report"}
    page.open(aggregate(tmp_path, reports, status=3, compare={"by": "variant"}, inputs=[
        {"path": "runs/a.tsv", "labels": {"app": MARKUP, "variant": "<img src=a>"}},
        {"path": "runs/b.tsv", "labels": {"app": MARKUP, "variant": "__proto__"}},
        "runs/<img src=z>.txt"]))
    assert page.text("#findings h3") == MARKUP
    assert "<img src=y>.c" in page.text("#hotspots")
    assert "<img src=a>" in page.text("#compare svg") and "__proto__" in page.text("#compare svg")
    assert page.rows("#rejected table")[0][0] == "runs/<img src=z>.txt"
    page.visit_everything()
    assert page.all("img") == []


@pytest.mark.parametrize("times", [[[]], [[0]], [[10]], [[0], [0]], [[10], []], [[], [10], [5]]])
def test_runs_with_little_in_them(page, tmp_path, times):
    reports = {f"{2 ** number}.tsv": loops_report([("k.c:1-5", time) for time in run],
                                                  title="little")
               for number, run in enumerate(times)}
    for request in ({}, {"scaling": {"over": "threads"}, "compare": {"by": "threads"}}):
        page.open(aggregate(tmp_path, reports, inputs=["runs/{threads}.tsv"], **request))
        assert page.text("#findings h3") == "little"
        page.visit_everything()


def test_a_history_shows_its_step(page, tmp_path):
    reports = {}
    for night, repeat in itertools.product(range(1, 13), range(3)):
        time = (60 if night >= 8 else 40) + 0.1 * repeat
        reports[f"{night}-{repeat}.tsv"] = loops_report([("k.c:1-5", time), ("k.c:11-15", 20)],
                                                        total=time + 60)
    page.open(aggregate(tmp_path, reports, inputs=["runs/{night}-{repeat}.tsv"]))
    steps = [row for row in page.rows("#history table") if "▲ slower" in row]
    assert [(row[0], row[-1]) for row in steps] == [("8", "k.c:1")]
    page.visit_everything()


def test_a_new_loop_is_blamed_for_the_time_it_adds(page, tmp_path):
    reports = {"a.tsv": loops_report([("old.c:1-9", 10, "old")], 12),
               "b.tsv": loops_report([("old.c:1-9", 11, "old"), ("new.c:1-9", 30, "new")], 43)}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"]))
    assert "The largest loss is new.c:1, 30.00 s." in page.text("#findings")
    page.visit_everything()


def test_each_section_opens_on_its_worst_case(page, tmp_path):
    """On night 3, only the middle variant has a loop that stops scaling."""
    reports = {}
    for night, variant, threads in itertools.product((1, 2, 3), "abc", (1, 2, 4)):
        time = 80 / (1 if (night, variant, threads) == (3, "b", 4) else threads)
        reports[f"{night}/{variant}/{threads}.tsv"] = loops_report(
            [("k.c:1-5", time)], total=time, threads=threads)
    page.open(aggregate(tmp_path, reports, inputs=["runs/{night}/{variant}/{threads}.tsv"],
                        scaling={"over": "threads"}, compare={"by": "variant"}))
    config = "night=3,threads=4,variant=b"
    assert {section: [option.text for option in page.all(f"#{section} option:checked")]
            for section in ("scaling", "compare", "history")} == {
        "scaling": ["night=3,variant=b", config], "compare": ["night=3,threads=4", config],
        "history": ["threads=4,variant=b"]}


def test_a_large_store_is_cut_to_size_and_says_so(page, tmp_path):
    """960 configs of 100 loops. In v7 the coolest loop, which is not kept, is slower."""
    reports = {}
    for variant, threads in itertools.product(range(120), [2 ** n for n in range(8)]):
        times = [(100 - loop) * 1280 / threads + 0.01 * (variant % 5) for loop in range(100)]
        times[-1] *= 2 if variant == 7 else 1
        reports[f"v{variant}/{threads}.tsv"] = loops_report(
            [(f"k.c:{10 * loop + 1}-{10 * loop + 5}", time) for loop, time in enumerate(times)],
            total=1.25 * sum(times), threads=threads)
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}/{threads}.tsv"],
                        scaling={"over": "threads"}, compare={"by": "variant", "baseline": "v0"}))
    assert page.path.stat().st_size < 5_000_000
    assert "80 loops of 100" in page.text("#left-out")
    assert "Not shown: 80 other loops" in page.text("#hotspots")
    assert "Slower parts in 8 of 952 configs" in page.text("#findings")
    assert "k.c:991" in page.text("#findings")


@needs_shared
def test_real_experiments(page, tmp_path):
    loopfold("aggregate", SHARED / "experiments", "-o", tmp_path / "all.h5", "--allow-rejected")
    page.open(tmp_path / "all.h5")
    assert len(page.rows("#rejected table")) == 2
    page.visit_everything()
