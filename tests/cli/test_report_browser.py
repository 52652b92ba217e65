"""What the report says, in Chromium."""

import itertools
import re

import pytest

from campaigns import sweep
from detail import Frame, Item, Spot, experiment
from edits import edited_store
from pages import aggregate, browser, page, samples, store_of  # noqa: F401 (fixtures)
from runs_with_facts import add_run
from support import ROOT, loopfold, loops_report, query, write

MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;\"'@DATA@"


def test_the_samples_lead_with_their_findings(page, samples):
    page.open(samples)
    for expected in ["3 of 8 configs slower", "Efficiency 0.64 on 64 workers"]:
        assert expected in page.text("#overview")
    assert "gcc_2_HBM_CACHE" in page.text("#findings")
    assert "ams.c:3672 Full vectorisation would gain up to 1.2" in page.text("#findings")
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


def ledger(store, *options):
    return {row["name"]: [f"{row[key]:.2f}" for key in ("base_s", "time_s")]
            for row in query("explain", store, *options)}


def check_waterfall(page, section, expected):
    *terms, whole = [row for row in page.rows(f"#{section} .waterfall")
                     if not row[0].startswith("of it")]
    named = [row for row in (*terms, whole) if not row[0].startswith("(")]
    assert len(named) > 3 and all(row[1:3] == expected[row[0].split()[0]] for row in named)
    assert sum(float(row[3]) for row in terms) == pytest.approx(float(whole[3]), abs=0.03)


def test_a_comparison_leads_with_the_ledger_of_explain(page, tmp_path):
    store = store_of(tmp_path, ROOT / "data/made-up/nbody-change")
    page.open(store)
    assert "Most of it is pow in libm.so.6, +5.70 s." in page.text("#findings")
    assert page.is_in_view(page.all("#compare .waterfall .bar")[0])
    check_waterfall(page, "compare", ledger(store))

    page.choose("test", "before (4×1)")
    assert page.chosen("compare") == ["before (4×1)", "after (4×1)"]
    assert page.text("#compare .lead").endswith("faster")
    check_waterfall(page, "compare", ledger(store, "--baseline", "after"))


def test_a_series_has_its_ledger_factors_and_threads(page, tmp_path):
    store = store_of(tmp_path, ROOT / "data/made-up/wave-scaling")
    page.open(store)
    check_waterfall(page, "scaling", ledger(store, "--where", "workers=8"))
    factors = ("load_balance", "communication_efficiency", "computation_scalability")
    assert [[row[1], *row[-3:]] for row in page.rows("#table-points table")] == [
        [f"{row['processes']}×1", *(f"{row[key]:.2f}" for key in factors)]
        for row in query("scaling", store) if row["kind"] == "application"]
    assert "POP factors" in page.text("#scaling") and "is the busiest" in page.text("#scaling")
    assert len(page.all("#scaling figure rect")) == 2 * 8


def test_by_and_baseline_choose_the_comparisons(page, tmp_path):
    store = sweep(tmp_path)
    page.open(store, "--by", "variant", "--baseline", "same")
    page.choose("test", "new threads=2")
    assert page.chosen("compare") == ["threads=2", "new threads=2", "same threads=2"]
    judged = page.rows("#table-pair table")
    assert [row[0] for row in judged if "▲ slower" in row] == ["<application>", "solve.c:10"]
    assert judged[1][:6] == ["solve.c:10", "solve", "40.00", "52.00", "+12.00", "+30.0"]
    page.open(store, "--by", "repeat", "--where", "threads=2")
    assert page.all("#compare .waterfall") and "repeat 0 → " in page.text("#compare .differs")
    page.visit_everything()


def test_a_warning_stands_only_beside_what_it_concerns(page, tmp_path):
    reports = {f"{name}.tsv": loops_report([("k.c:1-5", time)], total=100)
               for name, time in (("a", 90), ("b", 91), ("c", 20))}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"]))
    page.choose("test", "c")
    assert "loops in the reports cover" in page.text("#compare .warning")
    page.choose("test", "b")
    assert not page.all("#compare .warning")

    reports = {f"{name}/{threads}.tsv": loops_report([("k.c:1-5", time)], time, threads=threads)
               for name, threads, time in (("a", 1, 80), ("a", 2, 20), ("b", 1, 80), ("b", 2, 50))}
    page.open(aggregate(tmp_path / "series", reports, inputs=["runs/{variant}/{threads}.tsv"],
                        scaling={"over": "threads"}))
    assert not page.all("#scaling .warning")
    page.choose("series", "a")
    assert "has an efficiency of 2.00" in page.text("#scaling .warning")


def test_changed_loops_come_first_and_are_never_hidden(page, tmp_path):
    def times(variant):
        """b differs a little, or it would be a copy of a."""
        return [(200 - loop) * (1.5 if variant == "c" and loop >= 15 else 1) +
                0.01 * (variant == "b") for loop in range(40)]

    reports = {f"{variant}.tsv": loops_report(
        [(f"k.c:{10 * loop + 1}-{10 * loop + 5}", time)
         for loop, time in enumerate(times(variant))],
        total=sum(times(variant)) + 1000) for variant in "abc"}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"]))
    assert [row[2] for row in page.rows("#compare .heat")[1:]] == ["+50"] * 25
    whole, *shown = [float(row[4]) for row in page.rows("#table-pair table")]
    assert page.text("#table-pair .cut").startswith(
        f"Not shown: 30 rows, with {whole - sum(shown):+.2f} s in all; 14 slower.")
    assert "slower: it takes longer" in page.text("#compare")


def test_of_more_configs_than_are_drawn_the_slower_come_first(page, tmp_path):
    reports = {f"v{number:03}.tsv": loops_report([("k.c:1-5", time)], total=time + 10 + number / 99)
               for number, time in enumerate([50] * 110 + [70])}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"],
                        compare={"by": "variant"}))
    page.unfold()
    assert page.all("#compare .heat thead th")[0].text == "v110"
    assert page.rows("#compare .bars:not(.waterfall)")[1][::3] == ["v110", "▲ slower"]


def test_configs_have_the_short_names_of_the_tables(page, tmp_path):
    reports = {f"a_long_shared_prefix_{name}.tsv": loops_report([("k.c:1-5", time)], total=time + 9)
               for name, time in (("gcc", 30), ("icx", 40))}
    page.open(aggregate(tmp_path, reports, inputs=["runs"]))
    assert "icx takes 25.6% longer than gcc." in page.text("#findings")
    assert [[row[0], row[-1]] for row in page.rows("#table-ranking table")] == [
        [name, f"a_long_shared_prefix_{name}"] for name in ("gcc", "icx")]
    page.visit_everything()


def test_warnings_have_the_short_names_too(page, tmp_path):
    inputs = []
    for (build, time), repeat in itertools.product((("gcc", 10), ("icx", 20)), "12"):
        add_run(tmp_path / build / repeat, time, command=f"{repeat}.dat")
        inputs.append({"path": f"{build}/{repeat}",
                       "labels": {"config": f"a_long_shared_prefix/{build}", "repeat": repeat}})
    page.open(aggregate(tmp_path, {}, inputs=inputs))
    assert "the repeats of icx are not like for like" in page.text("#compare")
    assert "shared_prefix" not in page.text("#findings") + page.text("#compare")


def test_a_config_shows_its_own_lines(page, tmp_path):
    edited = edited_store(tmp_path)
    page.open(edited, "--by", "v", "--baseline", "old")
    for config, names in (("old", ["a.c:10", "a.c:40", "a.c:15", "b.c:7"]),
                          ("new", ["a.c:15-18", "a.c:45-46", "a.c:20-23", "b.c:7"])):
        page.choose("config", config)
        for table in ("loops", "advice"):
            assert [row[0] for row in page.rows(f"#table-{table} table") if ".c" in row[0]] == names
    page.click("#table-loops .part", "a.c:15-18")
    assert page.text("dialog h2") == "a.c:10"
    assert {row[0]: row[1] for row in page.rows("#table-times table")} == {
        "old": "", "new": "a.c:15-18"}
    page.open(edited, "--where", "v=new")
    assert "a.c:15-18 Full vectorisation" in page.text("#findings")


def test_a_pair_is_marked_where_an_edit_lies_between(page, tmp_path):
    def lines():
        return {row[0]: row[-1] for row in page.rows("#table-pair table")}

    page.open(edited_store(tmp_path), "--by", "v", "--baseline", "old")
    assert (lines()["a.c:10"], lines()["b.c:7"]) == ("edited: 10-13 to 15-18", "")
    assert "Check such a pair" in page.text("#compare")
    page.choose("test", "old")
    assert (lines()["a.c:10"], lines()["b.c:7"]) == ("edited: 15-18 to 10-13", "")


def test_the_cause_of_a_regression_has_the_lines_of_the_slower_build(page, tmp_path):
    page.open(edited_store(tmp_path, slowdown=4), "--by", "v", "--baseline", "old")
    assert "a.c:10 (a.c:15-18 in new), 4.00 s" in page.text("#findings")


def test_a_slower_loop_comes_before_those_that_did_not_match(page, tmp_path):
    reports = {f"{name}.tsv": loops_report([("k.c:1-5", time), *(
        (f"{name}{i}.c:1-5", 4, f"{name}{i}") for i in range(8))])
        for name, time in (("a", 2), ("b", 3))}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{v}.tsv"], compare={"by": "v"}))
    loop = page.rows("#table-pair table")[1]
    assert loop[0] == "k.c:1" and "slower" in loop[-1]


def test_no_advice_gains_nothing(page, tmp_path):
    def advice(time):
        report = loops_report([("k.c:1-5", time)]).replace("Nb Threads run_0", (
            "Speedup If Fully Vectorized")).replace("\t1\n", "\t2\n")
        store = aggregate(tmp_path / str(time), {"a.tsv": report}, inputs=["runs/a.tsv"])
        assert len(query("advise", store)) == 1
        page.open(store)
        return "vectorisation" in page.text("#app")

    assert advice(10) and not advice(0.5)


def test_duplicates_are_listed_with_the_rejections(page, tmp_path):
    report = loops_report([("k.c:1-5", 10)])
    page.open(aggregate(tmp_path, {"a.tsv": report, "b.tsv": report, "c.txt": "no report"}, 3,
                        inputs=["runs/a.tsv", "runs/b.tsv", "runs/c.txt"]))
    assert [row[:2] for row in page.rows("#rejected table")] == [
        ["runs/c.txt", "rejected"], ["runs/b.tsv", "duplicate"]]


def test_markup_in_names_and_labels_stays_text(page, tmp_path):
    loops = [("<img src=y>.c:1-5", 10, "f<img>(int)")]
    reports = {"a.tsv": loops_report(loops), "b.tsv": loops_report(loops, total=200),
               "<img src=z>.txt": "no report"}
    page.open(aggregate(tmp_path, reports, status=3, compare={"by": "variant"}, inputs=[
        {"path": "runs/a.tsv", "labels": {"app": MARKUP, "variant": "<img src=a>"}},
        {"path": "runs/b.tsv", "labels": {"app": MARKUP, "variant": "__proto__"}},
        "runs/<img src=z>.txt"]))
    assert page.text("#findings h2") == MARKUP
    assert "<img src=y>.c" in page.text("#hotspots")
    assert "<img src=a>" in page.text("#compare h3") and "__proto__" in page.text("#compare h3")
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
        assert page.text("#findings h2") == "little"
        page.visit_everything()


def test_a_history_shows_its_step(page, tmp_path):
    reports = {}
    for night, repeat in itertools.product(range(1, 13), range(3)):
        time = (60 if night >= 8 else 40) + 0.1 * repeat
        reports[f"{night}-{repeat}.tsv"] = loops_report([("k.c:1-5", time), ("k.c:11-15", 20)],
                                                        total=time + 60)
    reports["odd.txt"] = loops_report([("k.c:1-5", 7)])
    page.open(aggregate(tmp_path, reports, inputs=["runs/{night}-{repeat}.tsv", "runs/odd.txt"]))
    assert page.rows("#table-steps table") == [
        ["night=8", "100.10", "120.10", "+20.0", "▲ slower", "k.c:1"]]
    assert page.rows("#step .waterfall")[0][:4] == ["k.c:1", "40.10", "60.10", "+20.00"]
    assert "1 step in 12 points" in page.text("#findings")
    assert not page.all("#effects")
    assert "configs left out, as they lack night" in page.text("#history .warning")
    page.visit_everything()


def test_an_outlier_is_named_beside_its_comparison(page, tmp_path):
    reports = {f"{night}.tsv": loops_report([("k.c:1-5", time)], total=time + 10 + night / 50)
               for night, time in enumerate([40] * 3 + [70] + [40] * 16, 1)}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{night}.tsv"]))
    assert page.text("#table-history .cut").startswith("Not shown: 12 rows.")
    assert "outlier" not in page.text("#compare")
    page.choose("test", "night=4")
    assert "sets night=4 aside as an outlier" in page.text("#compare .card")


def test_the_finding_speaks_of_a_newest_night_that_is_off_its_level(page, tmp_path):
    times = [40, 40, 70, 40, 40] * 4 + [70]
    reports = {f"{night}.tsv": loops_report([("k.c:1-5", time)], total=time + 10 + night / 50)
               for night, time in enumerate(times, 1)}
    store = aggregate(tmp_path, reports, inputs=["runs/{night}.tsv"])
    newest = query("history", store, "--over", "night")[-1]
    page.open(store)
    assert newest["outlier"] and page.text("#findings .lead") == (
        "The newest, night 21, is off its level")
    assert (f"It takes {newest['time_s']:.2f} s, against a level of {newest['level_s']:.2f} s"
            in page.text("#findings"))


def test_a_table_of_loops_names_what_they_leave_of_the_whole(page, tmp_path):
    for threads, waiting in ((1, 0), (4, 50)):
        add_run(tmp_path / f"runs/{threads}", 80 / threads + 2 * (threads > 1), workers=threads,
                waiting=waiting)
    page.open(aggregate(tmp_path, {}, inputs=["runs/{threads}"], scaling={"over": "threads"}))
    for table, column in (("losses", 2), ("pair", 4)):
        whole, *parts = [(row[0], float(row[column])) for row in page.rows(f"#table-{table} table")]
        assert parts[0] == ("<rest of the run>", 50)
        assert sum(time for _, time in parts) == pytest.approx(whole[1], abs=0.02)


def test_a_pair_shows_the_loops_that_have_no_source_line(page, tmp_path):
    reports = {"a.tsv": loops_report([("k.c:1-5", 100)], 101),
               "b.tsv": loops_report([("", 469, "")], 470)}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"]))
    assert [[row[0], *row[2:5]] for row in page.rows("#table-pair table")[1:3]] == [
        ["<rest of the run>", "", "", "+469.00"], ["<unknown>", "", "469.00", ""]]


def test_a_layout_is_given_only_if_it_makes_the_workers(page, tmp_path):
    for name, workers in (("2x4", 8), ("2x8", 6)):
        add_run(tmp_path / "runs" / name, 10 + workers, workers=workers)
    page.open(aggregate(tmp_path, {}, inputs=["runs/{processes}x{threads}"]))
    assert [row[2:4] for row in page.rows("#table-ranking table")] == [["", "6"], ["2×4", "8"]]


def test_a_loop_opens_on_its_config_and_has_source_only_if_asked(page, tmp_path):
    def spot(build):
        return Spot("relax", 6 + 3 * (build == "b"), 40, [f"secret_{build}(); {MARKUP}"],
                    [Item("gain", "Vectorization", f"Scalar in {build}. {MARKUP}", "Unroll it.")],
                    [(1, [Frame(f"main_{build}", "main.c:12")])])

    for build in "ab":
        files = experiment([spot(build)])
        loops = "shared/lprof_run_0/expert_loops.csv"
        head, row = files[loops].splitlines()
        files[loops] = f"{head}Vector Length Use (%);\n{row}{25 * (1 + (build == 'b'))};\n"
        for name, content in files.items():
            write(tmp_path / "runs" / build / name, content)
    store = aggregate(tmp_path, {}, inputs=["runs/{build}"])
    for options in ((), ("--source",)):
        page.open(store, *options)
        assert ("secret_" in page.path.read_text()) == bool(options)
        for build in "ba":
            shown, = [row for row in query("show", store, "heat.c:40", "--where", f"build={build}")
                      if row["kind"] == "loop"]
            page.choose("config", build)
            assert "Try: Unroll it." in page.text("#table-advice")
            page.click("#table-loops .part", "heat.c:40")
            texts = [each.get_attribute("textContent") for each in page.all("dialog pre")]
            assert texts == [shown[key] for key in ("source", "callers", "advice")][not options:]
            assert MARKUP in texts[-1] and f"main_{build}" in texts[-2]
            assert (f"{shown['vec_length_pct']:.0f}% of the vector width"
                    in page.text("dialog .figures"))
            page.click("dialog button", "Close")
    assert MARKUP in texts[0] and page.all("img") == []


def test_regions_have_their_digits_and_no_word_of_loops(page, tmp_path):
    loopfold("init", ROOT / "data/made-up/heat-caliper", "-o", tmp_path / "job.json")
    store = tmp_path / "store.h5"
    loopfold("aggregate", "-j", tmp_path / "job.json", "-o", store)
    page.open(store)
    page.unfold()
    config, = page.chosen("hotspots")
    expected = {row["function"]: row["median_s"]
                for row in query("top", store, "--where", f"config={config.split(' (')[0]}")}
    scale = {"(s)": 1, "(ms)": 1e3, "(\u00b5s)": 1e6}[page.text("#table-loops th:nth-child(3)")[5:]]
    shown = {row[0]: float(row[2]) / scale for row in page.rows("#table-loops table")}
    assert min(expected.values()) < 1e-4
    assert {name: shown[name] for name in expected} == pytest.approx(expected, rel=1e-3)
    page.all("#table-loops .part")[0].click()
    words = page.browser.execute_script(
        "return [...document.querySelectorAll('main, dialog')].map(it => it.textContent).join()")
    assert not re.search(r"(?<!time\.)loop(?!fold)|one view|maqao", words, re.I)
    page.click("dialog button", "Close")
    page.visit_everything()


def test_a_new_loop_is_blamed_for_the_time_it_adds(page, tmp_path):
    reports = {"a.tsv": loops_report([("old.c:1-9", 10, "old")], 12),
               "b.tsv": loops_report([("old.c:1-9", 11, "old"), ("new.c:1-9", 30, "new")], 43)}
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}.tsv"]))
    assert "Most of it is new.c:1, +30.00 s." in page.text("#findings")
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
    config = "b night=3 threads=4"
    assert page.chosen("scaling") == ["night=3 b", config]
    assert page.chosen("compare") == ["night=3 threads=4", config, "a night=3 threads=4"]
    assert page.chosen("history") == ["b threads=4"]


def test_a_large_store_is_cut_to_size_and_says_so(page, tmp_path):
    """960 configs of 100 loops. In v7 the coolest loop, which is not kept, is slower."""
    reports = {}
    for variant, threads in itertools.product(range(120), [2 ** n for n in range(8)]):
        times = [(100 - loop) * 1280 / threads + 0.01 * (variant % 5) for loop in range(100)]
        times[-1] *= 2 if variant == 7 else 1
        times[-2] += 0.02 * (variant // 5)  # or some would be copies
        reports[f"v{variant}/{threads}.tsv"] = loops_report(
            [(f"k.c:{10 * loop + 1}-{10 * loop + 5}", time) for loop, time in enumerate(times)],
            total=1.25 * sum(times), threads=threads)
    page.open(aggregate(tmp_path, reports, inputs=["runs/{variant}/{threads}.tsv"],
                        scaling={"over": "threads"}, compare={"by": "variant", "baseline": "v0"}))
    assert page.path.stat().st_size < 5_000_000
    assert "80 loops of 100" in page.text("#left-out")
    page.unfold()
    for table in ("loops", "losses"):
        assert page.text(f"#table-{table} .tools").startswith("12 of 10")
        assert "This report does not hold 80 of them" in page.text(f"#table-{table} .cut")
    shown = sum(float(row[3]) for row in page.rows("#table-loops table"))
    hidden = float(page.text("#table-loops .cut").split("with ")[1].split()[0])
    assert shown + hidden == pytest.approx(1.25 * 5050 * 10, rel=1e-3)
    assert "Slower parts in 8 of 952 configs" in page.text("#findings")
    assert "k.c:991" in page.text("#findings")
