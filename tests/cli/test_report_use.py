"""Using the report in Chromium: its address, tables, small screens and printing."""

import itertools
import re
import subprocess

import pytest

from pages import aggregate, browser, page, samples  # noqa: F401 (fixtures)
from support import cases, loops_report

LOOPS = "#table-loops table"

# The runs of letters and digits that are drawn on two lines.
BROKEN_WORDS = """
const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
const broken = [], range = new Range();
while (texts.nextNode())
  for (const word of texts.currentNode.data.matchAll(/[a-z\\d]{4,}/gi)) {
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1) broken.push(word[0]);
  }
return broken;
"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """Two apps on 30 numbers of threads. In each, variant c is slower."""
    reports = {}
    for app, variant, threads in itertools.product(("one", "two"), "abc", range(1, 31)):
        times = [(900 - 40 * loop) * (1.3 if variant == "c" else 1) * (1 / threads + loop / 97) +
                 0.01 * (variant == "b")  # or it would be a copy of a
                 for loop in range(14)]
        reports[f"{app}/{variant}/{threads}.tsv"] = loops_report(
            [(f"a_source_file_of_{app}.cpp:{10 * loop + 1}-{10 * loop + 5}", time,
              f"a_function_with_a_name_that_is_long_{loop}") for loop, time in enumerate(times)],
            total=sum(times) + 10, threads=threads)
    return aggregate(tmp_path_factory.mktemp("sweep"), reports,
                     inputs=["runs/{app}/{variant}/{threads}.tsv"], scaling={"over": "threads"},
                     compare={"by": "variant"})


def state(page):
    return [page.text("nav [aria-current=true]"), page.chosen("app"), page.rows(LOOPS),
            page.all("#table-loops input")[0].get_attribute("value"),
            [title.text for title in page.all("dialog[open] h2")]]


def test_the_address_holds_the_view_and_back_retraces_it(page, sweep):
    page.open(sweep)
    states = [state(page)]
    for action in (lambda: page.click("nav button", "two"),
                   lambda: page.choose("series", "c"),
                   lambda: page.choose("base", "b threads=3"),
                   lambda: page.choose("config", "c threads=2")):
        action()
        assert state(page) not in states
        states.append(state(page))
    page.all("#table-loops input")[0].send_keys("long_1")
    states[-1] = state(page)
    page.click(f"{LOOPS} .part", "a_source_file_of_two.cpp:11")
    last, address = state(page), page.browser.current_url
    assert last[-2:] == ["long_1", ["a_source_file_of_two.cpp:11"]]

    page.browser.refresh()
    assert state(page) == last
    for expected in reversed(states):
        page.browser.back()
        assert state(page) == expected
    page.visit(address)
    assert state(page) == last
    page.all("dialog button")[0].send_keys("\ue00c")  # Escape
    page.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    assert state(page) == states[-1] and "loop=" not in page.browser.current_url
    assert page.is_in_view(page.all(f"{LOOPS} .part")[0])


def test_the_address_holds_the_place_and_the_focus_returns_to_it(page, samples):
    def top():
        return page.browser.execute_script("return arguments[0].getBoundingClientRect().top",
                                           page.all(f"{LOOPS} .part")[5])

    page.open(samples, "--where", "app=gromacs")
    page.click("#sections a", "Hotspots")
    assert page.is_in_view(page.all("#hotspots h2")[0])
    page.click(f"{LOOPS} .part", page.rows(LOOPS)[5][0])
    page.click("dialog button", "Close")
    assert page.browser.switch_to.active_element == page.all(f"{LOOPS} .part")[5]
    assert all(map(page.is_in_view, page.all("#sections a")))
    before = top()
    page.visit(page.browser.current_url)
    assert top() == pytest.approx(before, abs=1)


def test_an_address_that_names_nothing_known_opens_the_report(page, sweep):
    page.open(sweep)
    usual = state(page)
    page.visit(page.path.as_uri() + "#app=x&test=%&base=y&loop=z&at=%22&loops.sort=-&loops.rows=-4")
    assert state(page) == usual
    assert "no application called \u201cx\u201d, so it shows one" in page.text("#unknown")
    assert page.is_in_view(page.all("#unknown")[0])


def test_choices_outlast_a_change_of_config_comparison_or_app(page, sweep):
    page.open(sweep)
    page.choose("test", "b threads=4")
    page.choose("comparison", "threads=8")
    page.choose("point", page.chosen("scaling")[0][-1] + " threads=5")
    page.choose("series", "b")
    page.all("#table-loops input")[0].send_keys("long_1")
    for _ in range(2):
        page.click(f"{LOOPS} th button", "Time (s)")
    page.choose("config", "a threads=1")
    page.click("nav button", "two")
    assert page.chosen("app") == ["threads=8", "b threads=8", "a threads=8",
                                  "b", "b threads=5", "a threads=1", "variant"]
    assert [row[0] for row in page.rows(LOOPS)] == [
        f"a_source_file_of_two.cpp:{line}" for line in (131, 121, 111, 101, 11)]

    page.all("#table-loops input")[0].send_keys(" of_two")
    page.all("#table-ranking input")[0].send_keys("threads=1")
    page.click("nav button", "one")
    assert len(page.rows(LOOPS)) == 12 and "loops.filter" not in page.browser.current_url
    assert [row[0] for row in page.rows("#table-ranking table")] == [
        f"{variant} threads=1" for variant in "abc"]


def test_tables_sort_and_filter_by_what_they_show(page, samples):
    page.open(samples, "--where", "app=gromacs")
    page.click("#table-loops .cut button", "Show 9 more")
    times = [float(row[3]) for row in page.rows(LOOPS)]
    for descending in (True, False):
        page.click(f"{LOOPS} th button", "Time (s)")
        assert [float(row[3]) for row in page.rows(LOOPS)] == sorted(times, reverse=descending)
    expected = [row for row in page.rows(LOOPS) if "pme_spread" in row[0]]
    assert 0 < len(expected) < len(times)
    page.all("#table-loops input")[0].send_keys("PME_spread")
    assert page.rows(LOOPS) == expected

    page.all("#table-losses input")[0].send_keys("0.20")
    found = page.rows("#table-losses table")
    assert "<outside loops>" in [row[0] for row in found] and all("0.20" in row for row in found)


def test_the_theme_follows_the_system_and_the_button(page, samples):
    page.emulate(theme="dark")
    page.open(samples)
    assert page.all("html")[0].value_of_css_property("color-scheme") == "dark"
    page.all("#theme")[0].click()
    assert page.all("html")[0].value_of_css_property("color-scheme") == "light"


def test_the_tab_of_the_app_is_in_view(page, tmp_path):
    reports = {f"program{number}.tsv": loops_report([("k.c:1-5", 1 + number)])
               for number in range(30)}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{app}.tsv"]))
    page.visit(page.path.as_uri() + "#app=program9")
    for position in (0, 10000):
        page.browser.execute_script("scrollTo(0, arguments[0])", position)
        assert page.text("nav [aria-current=true]") == "program9"
        assert page.is_in_view(page.all("nav [aria-current=true]")[0])


@pytest.mark.parametrize("width", cases([390], [700]))
def test_numbers_stay_in_view_and_labels_legible(page, sweep, width):
    page.emulate(width)
    page.open(sweep)
    right, smallest = page.browser.execute_script("""
        const all = selector => [...document.querySelectorAll(selector)];
        return [Math.max(...all('td').map(cell => cell.getBoundingClientRect().right)),
                Math.min(...all('svg text').map(text =>
                    parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.clientWidth /
                    text.ownerSVGElement.viewBox.baseVal.width))];""")
    assert right <= width and smallest >= 11
    assert page.browser.execute_script(BROKEN_WORDS) == []
    page.visit_everything()


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_printing_gives_every_cell_on_the_screen(page, sweep):
    page.open(sweep)
    page.unfold()
    page.all("#table-loops input")[0].send_keys("long_1")
    assert len(page.all("#scaling .heat thead th")) == 30
    # The ticks under a heading depend on the width.
    rows = page.browser.execute_script("""
        return [...document.querySelectorAll('#app tr')].flatMap(row =>
            row.closest('.heat, thead') ? [...row.cells].map(cell => cell.innerText.split('\\n')[0])
                                        : row.innerText);""")
    efficiencies = re.findall(r"\d\.\d\d",
                              " ".join(each.text for each in page.all("#scaling .heat")))
    titles = page.browser.execute_script("""
        return [...document.querySelectorAll('#app .card:has(.title):has(tbody)')].map(card =>
            [card.querySelector('h3').innerText,
             card.querySelector('tbody tr').innerText.split('\\t', 3).join('')]);""")
    sheets = page.print()
    printed = squeezed("".join(sheets))
    assert len(titles) > 10 and [title for title, row in titles if not any(
        squeezed(row) in squeezed(sheet).partition(squeezed(title))[2] for sheet in sheets)] == []
    assert len(rows) > 600 and [row for row in rows if squeezed(row) not in printed] == []
    heat = printed[printed.index("Efficiencyofeachloop"):printed.index("1isideal")]
    assert sorted(re.findall(r"\d\.\d\d", heat)) == sorted(efficiencies)
    assert "filteredby\u201clong_1\u201d" in printed and re.search("Series[abc]Config", printed)
    assert "onetwo" not in printed


def test_an_open_loop_prints_once_and_whole(page, sweep):
    page.open(sweep)
    page.click(f"{LOOPS} .part", page.rows(LOOPS)[0][0])
    page.click("#table-times .cut button", "Show 78 more")
    page.click("#table-verdicts .cut button", "Show 48 more")
    rows = page.rows("#table-times table") + page.rows("#table-verdicts table")
    sheets = page.print()
    printed = squeezed("".join(sheets))
    assert len(sheets) > 2 and printed.count("Ineachconfig") == 1 and "Hotspots" not in printed
    assert all(squeezed("".join(row)) in printed for row in rows)
    assert all("Time(s)" in squeezed(sheet) for sheet in sheets[1:])


def test_the_dark_theme_prints_as_the_light_one(page, samples):
    def first_sheet(theme):
        page.emulate(theme=theme)
        page.open(samples)
        page.print()
        return subprocess.check_output(["pdftoppm", "-l", "1", "-r", "40", "-gray",
                                        page.path.with_suffix(".pdf")])

    dark = first_sheet("dark")
    assert dark == first_sheet("light") and min(dark[100:]) < 80
