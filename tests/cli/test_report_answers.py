"""Whatever a reader chooses in the report, it shows what the commands say."""

import itertools
import random
import shlex
import subprocess
import sys

import pytest

from pages import aggregate, browser, page  # noqa: F401 (fixtures)
from runs_with_facts import add_run
from support import ROOT, cases, loopfold, query, write

# What a section or the dialog shows: its choices, and its tables as rows of cells by heading.
SHOWN = r"""
const text = node => node?.textContent.trim().replaceAll('\u2212', '-').replaceAll('\u00a0', ' ');
const rowsOf = table => [...table.tBodies[0].rows].map(row => Object.fromEntries(
    [...row.cells].map((cell, i) => [text(table.tHead.rows[0].cells[i]), text(cell)])));
const shown = place => {
  const all = selector => [...place.querySelectorAll(selector)];
  return {
    ...Object.fromEntries(all('.table').map(it => [it.id, rowsOf(it.querySelector('table'))])),
    choices: Object.fromEntries(all('select').map(it => [it.name, it.selectedOptions[0].text])),
    waterfall: all('.waterfall').flatMap(rowsOf),
    grids: all('table.grid').map(it => [...it.querySelectorAll('td button')].map(text)),
    ratios: all('.ratios').flatMap(rowsOf),
    leads: all('.lead').map(text),
    warnings: all('.warning').map(text),
    differs: text(all('.differs')[0]),
    command: text(all('.command')[0]),
  };
};
"""
CHOOSE_EACH = SHOWN + """
const [name, place] = arguments, list = () => document.querySelector(`select[name=${name}]`);
return [...list().options].map((_, i) => {
  list().selectedIndex = i;
  list().dispatchEvent(new Event('change'));
  return shown(document.querySelector(place));
});
"""
SHOW_PAIRS = SHOWN + """
return arguments[0].map(([base, test]) => {
  for (const [name, wanted] of [['test', test], ['base', base]]) {
    const list = document.querySelector(`select[name=${name}]`);
    list.selectedIndex = [...list.options].findIndex(option => option.text === wanted);
    list.dispatchEvent(new Event('change'));
  }
  return shown(document.querySelector('#compare'));
});
"""
CPUS = {"CPU A": 1, "CPU B": 1.7}


def figure(number):
    return f"{number:.2f}"


def near(text, number):
    return abs(float(text) - number) <= 0.00501


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Two machines that no label tells apart, so their series and histories share their names."""
    folder, inputs = tmp_path_factory.mktemp("study"), []

    def add(time, labels, **facts):
        path = folder / f"runs/{len(inputs)}"
        add_run(path, time + len(inputs) / 50, **facts)
        write(path / "logs/run_0/lprof.log", f"rate = {100 + 37 * len(inputs) % 23}\n")
        inputs.append({"path": str(path), "labels": labels})

    for (cpu, slowness), variant, flags, threads in itertools.product(
            CPUS.items(), "ab", ("O2", "O3"), (1, 4)):
        time = slowness * (40 / threads + 6 * (variant == "b") + 3 * (flags == "O2"))
        add(time, {"app": "sweep", "variant": variant, "flags": flags, "threads": threads},
            cpu=cpu, workers=threads, waiting=slowness)
    for (cpu, slowness), night in itertools.product(CPUS.items(), range(1, 13)):
        add(slowness * (40 + 20 * (night > 4) + 30 * (night > 8)),
            {"app": "daily", "night": night}, cpu=cpu)
    return aggregate(folder, {}, inputs=inputs, scaling={"over": "threads"},
                     compare={"by": "variant"},
                     metrics={"rate": {"pattern": "rate = ([0-9]+)", "better": "higher"}})


def ask(command, store, app, config, *options):
    return query(command, store, "--where", f"app={app}", "--where", f"config={config}", *options)


def check_ledger(shown, expected):
    """The rows are those of `explain`, and its three largest changes are among them."""
    by_name = {row["name"]: row for row in expected}
    drawn = {row["Where"].removeprefix("of it "): row for row in shown["waterfall"]
             if not row["Where"].startswith("(")}
    for name, row in drawn.items():
        base, delta = ("Ideal", "Lost") if "Ideal (s)" in row else ("Baseline", "Difference")
        assert all(map(near, (row[f"{title} (s)"] for title in (base, "Time", delta)),
                       (by_name[name][key] for key in ("base_s", "time_s", "delta_s"))))
    terms = [row for row in expected if row["depth"] == 1 and abs(row["delta_s"]) >= 0.005]
    largest = sorted(terms, key=lambda row: -abs(row["delta_s"]))[:3]
    assert {"<application>", *(row["name"] for row in largest)} <= set(drawn)


WORDS = {"only_base": "gone", "only_test": "new", "below_resolution": "too short"}


def check_pair(shown, store, app):
    """Returns whether the page holds the pair."""
    base, test = shown["choices"]["base"], shown["choices"]["test"]
    expected = ask("explain", store, app, test, "--baseline", base)
    verdicts = {row["loop"]: row for row in ask("compare", store, app, test, "--baseline", base)}
    whole = verdicts["<application>"]
    assert shown["differs"].startswith("What differs:")
    assert (whole["verdict"] == "unlike") == any(
        "like for like" in line or "in work or machine" in line for line in shown["warnings"])
    if shown.get("command"):
        assert query(*shlex.split(shown["command"])[1:], cwd=store.parent) == expected
        assert not shown["waterfall"] and all(
            near(lead.split(": ")[-1].split()[0], whole[key])
            for lead, key in zip(shown["leads"], ("base_time_s", "time_s"), strict=True))
        return False
    check_ledger(shown, expected)
    rows = [row for row in shown["table-pair"] if row["Loop"] != "<rest of the run>"]
    assert rows and all(row["Verdict"].endswith(WORDS.get(it["verdict"], it["verdict"])) and
                        near(row["Difference (s)"], it["delta_s"])
                        for row in rows for it in [verdicts[row["Loop"]]])
    return True


def test_every_entry_of_every_list_shows_what_the_commands_say(page, study):
    tried = set()

    def each(name, place):
        tried.add(name)
        return page.browser.execute_script(CHOOSE_EACH, name, place)

    def untried():
        return {it.get_attribute("name") for it in page.all("select")} - tried

    page.open(study)
    page.look_at("app=sweep")
    page.unfold()
    sweep = ("--where", "app=sweep")

    wholes = [row for row in query("scaling", study) if row["kind"] == "application"]
    series = {}
    for row in wholes:
        series.setdefault((row["series"], row["base_config"]), []).append(
            (figure(row["time_s"]), figure(row["efficiency"])))
    assert len(series) == 8 and len({name for name, _ in series}) == 4
    opened = each("series", "#scaling")
    assert sorted([(row["Time (s)"], row["Efficiency"]) for row in it["table-points"]]
                  for it in opened) == sorted(series.values())
    assert {it["choices"]["series"]: it["table-points"][-1]["Time (s)"] for it in opened} == {
        row["Series"]: row["Time (s)"] for row in opened[0]["table-series"]}
    assert len(page.all("#scaling figure")[0].find_elements("css selector", "polyline")) == 8
    base, point = each("point", "#scaling")
    assert not base["waterfall"]
    check_ledger(point, ask("explain", study, "sweep", point["choices"]["point"], "--over",
                            "threads"))

    pairs = each("comparison", "#compare") + each("test", "#compare") + each("base", "#compare")
    assert {check_pair(it, study, "sweep") for it in pairs
            if it["choices"]["base"] != it["choices"]["test"]} == {True, False}

    def time_of_loop(config):
        return ask("top", study, "sweep", config)[0]["median_s"]

    times = {}
    for it in each("config", "#hotspots"):
        config = it["choices"]["config"]
        times[config] = it["table-loops"][0]["Time (s)"]
        assert near(times[config], time_of_loop(config))
    page.click("#table-loops .part", "a.c:1")
    assert len(times) == 16 and times == {
        it["choices"]["in"]: it["leads"][0].split()[0] for it in each("in", "dialog")}
    assert not untried() - {"across", "down_by", "metric"}
    page.click("dialog button", "Close")

    for it in each("across", "#configs") + each("down_by", "#configs"):
        across, down = it["choices"]["across"], it["choices"]["down_by"]
        rows = query("best", study, *sweep, *["--by", f"{down},{across}"] * (down != "all others"))
        assert sorted(cell for grid in it["grids"] for cell in grid) == sorted(
            "★ " * (row["rank"] == 1) + figure(row["time_s"]) for row in rows)

    for it, options in zip(each("metric", "#app"), ((), ("--metric", "rate")), strict=True):
        winners = [row for row in query("best", study, *sweep, *options) if row["rank"] == 1]
        assert [(row["Machine"], row["How many"]) for row in it["table-study"]] == [
            (cpu, "8 configs 8 runs") for cpu in CPUS]
        for row, best in zip(it["table-study"], winners, strict=True):
            assert row["Best by rate" if options else "Fastest"].startswith(
                f"{best['flags']} {best['variant']} threads={best['threads']} " +
                (f"{best['value']:.1f}" if options else figure(best["time_s"])))
        effects = query("effects", study, *sweep, *options)
        assert [(row[it["factor"]], row["Ratio"]) for row, it in zip(it["ratios"], effects)] == [
            (it["level"], figure(it["ratio"])) for it in effects]
        assert len(page.all("#effects .dot")) == sum(it["pairs"] for it in effects) == 24
    assert not untried()

    page.look_at("app=daily")
    history = query("history", study, "--where", "app=daily", "--over", "night")
    tracks = each("track", "#history")
    assert [[row["Time (s)"] for row in it["table-history"]] for it in tracks] == [
        [figure(row["time_s"]) for row in history if cpu in row["cohort"]][::-1][:8]
        for cpu in CPUS]
    assert [it["leads"][0].split("(")[1].split("%")[0] for it in each("step", "#step")] == [
        f"{row['step_pct']:+.1f}" for row in history if row["step"] and "CPU B" in row["cohort"]]
    assert not untried()


def test_the_first_screen_has_the_cohorts_their_winners_and_the_factor(page, study):
    page.open(study, "--where", "app=sweep")
    assert page.text("#findings .lead").startswith("threads matter most")
    assert all(map(page.is_in_view, page.all("#findings .dot, #table-study tr")))
    assert len(page.all("#findings .dot")) == 8 and "slower" not in page.text("#findings h4")
    assert "flags O2, O3 variant a, b workers 1, 4" in page.text("#table-study")
    page.browser.execute_script("arguments[0].click()", page.all("#findings .dot")[0])
    assert page.text("#compare .differs") == "What differs: workers 1 → 4"
    assert page.is_in_view(page.all("#compare .waterfall")[0])


@pytest.mark.parametrize("size", cases([("--apps", 1, "--repeats", 2, "--loops", 60)],
                                       [("--variants", 30)]), ids=str)
def test_twenty_free_pairs_of_the_campaign(page, tmp_path, size):
    subprocess.run([sys.executable, ROOT / "tests/bench/make_campaign.py", tmp_path,
                    *map(str, size)], check=True)
    store = tmp_path / "store.h5"
    loopfold("aggregate", "-j", tmp_path / "job.json", "-o", store)
    page.open(store)
    assert page.path.stat().st_size < 5_000_000
    ranked = [f"{row['variant']} threads={row['threads']}"
              for row in query("best", store, "--where", "app=app0")]
    rng = random.Random(1)
    pairs = [rng.sample(ranked, 2) for _ in range(10)] + [
        [ranked[0], test] for test in rng.sample(ranked[1:], 10)]
    shown = page.browser.execute_script(SHOW_PAIRS, pairs)
    assert [[it["choices"]["base"], it["choices"]["test"]] for it in shown] == pairs
    held = [check_pair(it, store, "app0") for it in shown]
    assert not all(held[:10]) and (all(held[10:]) or len(ranked) > 200)
