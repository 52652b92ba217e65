"""Source, advice, callers and settings: reading them, keeping them, and showing them."""

import csv
import gzip
import io
import random
import shutil
import tarfile
from collections import Counter

import pandas as pd
import pytest

import oneview
from detail import DESCRIPTION, NOT_VECTORIZED, Frame, Item, Spot, experiment, spot_page
from support import SHARED, loopfold, needs_shared, query, seeds, table, write

MAIN = Frame("main", "/home/secret-user/main.c:12")
CALLS = Item("hint", "CALL instructions", "Detected function call instructions.")
HEAT = Spot("relax", 6, 40, ["for (i = 0; i < n; i++)", "\tu[i] += f(i) & 1;"],
            [DESCRIPTION, CALLS, NOT_VECTORIZED], [(1, [MAIN])])
ATOMIC = Spot("__kmpc_atomic", 3, module="libomp.so", category="OMP", chains=[
    (0.5, [Frame("relax", "/src/heat.c:41"), MAIN]), (0.25, [Frame("relax", "/src/heat.c:9")]),
    (0.125, [Frame("inner", module="libomp.so"), Frame("GOMP_barrier", module="libomp.so"), MAIN])])
SPOTS = [HEAT, ATOMIC]
SOURCE = "heat.c:\n40: for (i = 0; i < n; i++)\n41: \tu[i] += f(i) & 1;\n"
WORKAROUND = ' - Try another compiler\n - Make it "unit-stride"'
TABLES = ("source_texts", "cqa_advice", "call_chains", "file_flags")


def put(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def store_of(tmp_path, *options, ranks=None, **builds):
    for name, files in builds.items():
        put(tmp_path / "runs" / name, files)
    done = loopfold("aggregate", tmp_path / "runs/{build}", "-o", tmp_path / "s.h5", *options,
                    ranks=ranks)
    return tmp_path / "s.h5", done.stderr


def detail(store, name):
    frame, texts = table(store, name), table(store, "shared_texts")["text"].to_numpy()
    for key in set(frame) - {"run", "asm_id", "share_pct"}:
        frame[key] = texts[frame[key]]
    return frame


def check_whole(store):
    assert list(detail(store, "source_texts").query("asm_id == 0")["source"]) == [SOURCE]
    advice = detail(store, "cqa_advice").query("asm_id == 0")
    assert list(advice["title"]) == ["Vectorization", "CALL instructions"]
    assert list(advice["finding"])[0] == "Your loop is not vectorized."
    assert list(advice["workaround"]) == [WORKAROUND, ""]
    chains = detail(store, "call_chains").query("function == '__kmpc_atomic'")
    assert chains[["caller", "own_caller", "own_place", "own_callee", "share_pct"]].values.tolist(
    ) == [["relax", "relax", "heat.c:41", "", 50], ["relax", "relax", "heat.c:9", "", 25],
          ["inner", "main", "main.c:12", "GOMP_barrier", 12.5]]
    assert b"secret-user" not in store.read_bytes()


def zipped(files):
    return {name + ".gz": gzip.compress(it if isinstance(it, bytes) else it.encode())
            for name, it in files.items()}


def from_windows(files):
    return {name: it if isinstance(it, bytes) else "\ufeff" + it.replace("\n", "\r\n")
            for name, it in files.items()}


@pytest.mark.parametrize("saved", [dict, zipped, from_windows])
@pytest.mark.parametrize("version", [2.12, 2.15, 2026])
def test_each_version_gives_the_same(tmp_path, version, saved):
    store, messages = store_of(tmp_path, a=saved(experiment(SPOTS, version)))
    check_whole(store)
    assert "warning" not in messages


def with_pages_only(files):
    kept = {name: it for name, it in files.items()
            if "static_data" not in name and "callchains" not in name}
    loops = [oneview.Loop(0, [("/src/heat.c", 40, 41)], "relax", 6)]
    page = oneview.index_page(loops).replace("exec", "app")
    tables = {name: it for name, it in kept.items() if not name.endswith("_loops.csv")}
    pages = {"loops_index.html": page, "loops/app_0.html": spot_page(HEAT),
             "functions/libomp.so_1.html": spot_page(ATOMIC)}
    return {**tables, **{f"RESULTS/app_one_html/{name}": it for name, it in pages.items()}}


def test_pages_give_what_the_files_do(tmp_path):
    check_whole(store_of(tmp_path, a=with_pages_only(experiment(SPOTS)))[0])


@pytest.mark.parametrize("batch", ["4096", "100000000"])
def test_an_archive_gives_the_same(tmp_path, batch):
    put(tmp_path / "a", experiment(SPOTS))
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "a", "a")
    loopfold("aggregate", tmp_path / "a.tar.gz", "-o", tmp_path / "s.h5",
             env={"LOOPFOLD_BATCH_BYTES": batch})
    check_whole(tmp_path / "s.h5")


@pytest.mark.parametrize("damage", [
    lambda data: None, lambda data: data[:len(data) // 3], lambda data: b"\0" * 99,
    lambda data: b"\x1f\x8b" + data], ids=["missing", "cut", "noise", "bad gzip"])
@pytest.mark.parametrize("name, lost", [
    ("static_data/sources/src_app_0.txt", "source_texts"),
    ("static_data/cqa/app_0_text.json", "cqa_advice"),
    ("static_data/sources/compilation_options.csv", "file_flags"),
    ("shared/lprof_run_0/callchains/cc_fcts.cc", "call_chains")])
def test_a_damaged_file_costs_only_its_content(tmp_path, name, lost, damage):
    files = experiment(SPOTS, flags={"heat.c": "-O2"})
    whole = files.pop(name)
    damaged = damage(whole if isinstance(whole, bytes) else whole.encode())
    store, messages = store_of(tmp_path, a={**files, **({name: damaged} if damaged else {})})
    rows = {it: len(table(store, it)) for it in TABLES}
    assert rows == {"source_texts": 1, "cqa_advice": 2, "call_chains": 5, "file_flags": 1,
                    lost: int(lost == "call_chains")}
    assert list(table(store, "observations")["time_s"]) == [6]
    if damaged and (lost in ("cqa_advice", "call_chains") or damaged[:1] in b"\0\x1f"):
        assert f"runs/a/{name}" in messages


def test_a_title_and_a_blank_row_cost_no_flags(tmp_path):
    files = experiment(SPOTS, flags={"heat.c": "-O2", "io.c": "-O1"})
    name = "static_data/sources/compilation_options.csv"
    files[name] = "sep=;\n" + files[name].replace("app;io.c", "  \napp;io.c")
    assert list(detail(store_of(tmp_path, a=files)[0], "file_flags")["file"]) == ["heat.c", "io.c"]


def test_chains_of_another_table_are_not_given_to_the_wrong_function(tmp_path):
    files = experiment(SPOTS)
    name = "shared/lprof_run_0/callchains/cc_fcts.cc"
    store, messages = store_of(tmp_path, a={**files, name: experiment([ATOMIC])[name]})
    assert "1 records for the 2 rows" in messages
    assert set(detail(store, "call_chains")["asm_id"]) == {0}


def builds(count):
    return {f"b{i}": experiment([HEAT._replace(time_s=6 + i), ATOMIC,
                                 Spot("other", 1, 90, [f"x = {i % 3} * y + z;"])])
            for i in range(count)}


def test_texts_are_stored_once_on_any_number_of_ranks(tmp_path):
    store, _ = store_of(tmp_path, **builds(7))
    assert store.read_bytes().count(b"u[i] += f(i)") == 1
    alone = [table(store, name) for name in ("shared_texts", *TABLES)]
    store_of(tmp_path, "--force", "--compress", ranks=3)
    for name, frame in zip(("shared_texts", *TABLES), alone):
        pd.testing.assert_frame_equal(table(store, name), frame)
    loopfold("aggregate", store, "-o", tmp_path / "merged.h5")
    pd.testing.assert_frame_equal(detail(tmp_path / "merged.h5", "cqa_advice"),
                                  detail(store, "cqa_advice"))


def job_with(tmp_path, **keys):
    return write(tmp_path / "job.json", {"inputs": [{"path": "runs"}], "output": "s.h5", **keys})


def test_the_job_key_turns_it_off_and_an_update_follows_it(tmp_path):
    put(tmp_path / "runs/a", experiment(SPOTS, flags={"heat.c": "-O2"}))
    store = tmp_path / "s.h5"
    loopfold("aggregate", "-j", job_with(tmp_path, detail=False))
    assert not any(len(table(store, name)) for name in ("shared_texts", *TABLES))
    assert "refresh" in loopfold("aggregate", "-j", job_with(tmp_path), "--update",
                                 "--dry-run").stdout
    loopfold("aggregate", "-j", job_with(tmp_path), "--update")
    check_whole(store)
    done = loopfold("aggregate", "-j", job_with(tmp_path, detail=False), "--update")
    assert "are left out" in done.stderr and b"u[i]" not in store.read_bytes()
    assert "true or false" in loopfold("aggregate", "-j", job_with(tmp_path, detail="no"),
                                       status=2).stderr


def test_detail_that_comes_late_is_gained_and_pruning_loses_none(tmp_path):
    files = experiment(SPOTS, environment="OMP_PLACES=cores\n")
    store, _ = store_of(tmp_path, a={name: it for name, it in files.items() if "cqa" not in name})
    assert not len(table(store, "cqa_advice"))
    folder = put(tmp_path / "runs/a", {name: it for name, it in files.items() if "cqa" in name})
    shutil.rmtree(folder / "static_data/sources")
    shutil.rmtree(folder / "shared/lprof_run_0/callchains")
    (folder / "shared/run_0/env_node1-42.txt").unlink()
    for prune in (lambda: None, lambda: shutil.rmtree(folder / "static_data"),
                  lambda: write(folder / "shared/run_0/local_vars.csv", "metric;value\nhostname;n"),
                  lambda: shutil.rmtree(folder)):
        prune()
        loopfold("aggregate", tmp_path / "runs/{build}", "-o", store, "--update")
        check_whole(store)
        assert list(table(store, "runs/facts")["OMP_PLACES"]) == ["cores"]


def test_only_listed_settings_are_kept(tmp_path):
    environment = ("GITHUB_TOKEN=hunter2\nOMP_PLACES=cores\nOMP_PLACES_KEY=hunter2\n"
                   "BASH_FUNC_f%%=() {  local a\nOMP_SCHEDULE=hunter2\n}\nSLURM_JOB_USER=hunter2\n")
    store, _ = store_of(
        tmp_path,
        a=experiment(SPOTS, environment=environment, flags={"heat.c": "-O2", "io.c": "-O2"},
                     comment="before the fix"),
        b=experiment([HEAT._replace(time_s=9), ATOMIC], environment="KMP_AFFINITY=file=/hunter2\n",
                     flags={"heat.c": "-O0 -g", "io.c": "-O2 -g"}),
        c=experiment([HEAT._replace(time_s=12), ATOMIC]))
    assert b"hunter2" not in store.read_bytes()
    assert list(table(store, "runs/facts")["comment"]) == ["before the fix", "", ""]
    pair = ("explain", store, "--by", "build", "--baseline", "a", "--where")
    assert ("The reports differ in flags of heat.c: -O2 -> -O0; KMP_AFFINITY: unset -> file=/...; "
            "OMP_PLACES: cores -> unset.") in loopfold(*pair, "build=a,b").stdout
    assert "OMP_PLACES" not in loopfold(*pair, "build=a,c").stdout


def test_explain_and_advise_lead_to_the_users_line(tmp_path):
    store, _ = store_of(tmp_path, a=experiment(SPOTS))
    callers = "relax (75.0%) at heat.c:9, 41; main (12.5%) at main.c:12 through GOMP_barrier"
    assert {it["name"]: it["called_from"] for it in query("explain", store)
            if it["called_from"]} == {"__kmpc_atomic": callers}
    lines = loopfold("explain", store).stdout.splitlines()
    assert lines[lines.index(f"    called from {callers}") - 1].startswith("__kmpc_atomic")
    advice = {it["lever"]: it for it in query("advise", store)}
    assert advice["vectorise"]["workaround"] == WORKAROUND
    assert advice["openmp"]["called_from"].endswith(callers)


def test_show_gives_source_advice_and_callers_and_what_changed(tmp_path):
    edited = HEAT._replace(time_s=2, first=45, advice=[CALLS, Item("gain", "Division", "Slow.")],
                           lines=[HEAT.lines[0], "\tu[i] += g[i];"])
    store, _ = store_of(tmp_path, a=experiment(SPOTS), b=experiment([edited, ATOMIC]))
    text = loopfold("show", store, "heat.c:40").stdout
    wanted = ["41        u[i] += f(i) & 1;", "-  41        u[i]", "+  46        u[i] += g[i];",
              "Vectorization (gain)", "- Try another compiler", "Vectorization (gone)",
              "Division (new)", "100.0  main    main.c:12"]
    assert sorted(wanted, key=text.index) == wanted
    assert "+  45" not in text and "CALL instructions (changed)" not in text
    text = loopfold("show", store, "__kmpc_atomic", "--where", "build=a").stdout
    assert "reached from main at main.c:12 through GOMP_barrier" in text
    assert "For the other 12.5% the report gives no caller." in text
    rows = query("show", store, "relax", "--where", "build=a")
    assert [(it["kind"], it["source"]) for it in rows] == [
        ("function", ""), ("loop", SOURCE), ("assembly", "")]


def test_source_and_advice_stay_text(tmp_path):
    hostile = "=cmd|'/c calc'!A1 \x1b[2J <script>|\"; \udcff"
    spot = HEAT._replace(lines=[hostile], advice=[Item("gain", "Vectorization", "=x\x1b[2J",
                                                       "=1+1 \x1b]0;t\x07")])
    files = {name: it.encode(errors="surrogateescape") if isinstance(it, str) else it
             for name, it in experiment([spot]).items()}
    files["static_data/cqa/app_0_text.json"] = files["static_data/cqa/app_0_text.json"].replace(
        b"\\u001b", b"\x1b")
    store, _ = store_of(tmp_path, a=files)
    for question in (("show", store, "heat.c"), ("advise", store)):
        for form in ("table", "markdown", "csv", "json"):
            text = loopfold(*question, "--format", form).stdout
            assert "\x1b" not in text and ("[2J" in text or "]0;t" in text)
            assert form != "markdown" or "<script>" not in text
    for name in ("source_texts", "cqa_advice"):
        cells = [cell for row in csv.reader(io.StringIO(loopfold(
            "export", store, "--to", "csv", "--table", name).stdout)) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)
        assert any("[2J" in cell for cell in cells)


def made_up_program(rng):
    """Functions as lists of loops. A loop is its identity and its lines."""
    def loop(identity):
        names = rng.sample("a b c u v w rho flux grad mass temp force coef res".split(), 5)
        body = [f"{rng.choice(names)}[i] {rng.choice('+-*')}= {rng.choice(names)}[i + "
                f"{rng.randrange(3)}] {rng.choice('*/+')} {rng.choice(names)}[{rng.choice('ij')}];"
                for _ in range(rng.randint(1, 6))]
        return identity, ["for (i = 0; i < n; i++) {", *body, "}"]

    return {f"f{f}": [loop(4 * f + i) for i in range(4)] for f in range(4)}, loop


def edit(rng, program, loop):
    """Renames a variable, splits a function, swaps loops, and adds and removes lines and loops."""
    edited = {name: [(it, [line.replace("rho", "density") for line in lines])
                     for it, lines in loops] for name, loops in program.items()}
    split, swapped, grown, cut = rng.sample(sorted(edited), 4)
    edited[split], edited[split + "_part"] = edited[split][:2], edited[split][2:]
    at = rng.randrange(3)
    edited[swapped][at:at + 2] = reversed(edited[swapped][at:at + 2])
    edited[grown].insert(rng.randrange(4), loop(100))
    del edited[cut][rng.randrange(4)]
    for loops in edited.values():
        loops[rng.randrange(len(loops))][1].insert(1, "double t = scale * i;")
    return dict(sorted(edited.items()))


def laid_out(program, shift=0, text=list):
    spots, identities, line = [], [], 10 + shift
    for name, loops in program.items():
        for identity, lines in loops:
            time_s = 2 + identity % 5 + (text is not list) / 8
            spots.append(Spot(name, time_s, line, text(lines)))
            identities.append(identity)
            line += len(lines) + 2
        line += 8
    return experiment(spots), identities


def count_pairs(folder, old, new, **keys):
    put(folder / "runs/a", old[0])
    put(folder / "runs/b", new[0])
    loopfold("aggregate", "-j", job_with(folder, **keys), "--force")
    rows = table(folder / "s.h5", "observations")
    rows["loop"] = table(folder / "s.h5", "sites")["loop"].to_numpy()[rows["site"]]
    sides = [{it.loop: identities[it.asm_id] for it in rows[rows["run"] == run].itertuples()}
             for run, (_, identities) in enumerate((old, new))]
    return Counter("right" if sides[0][loop] == sides[1][loop] else "wrong"
                   for loop in sides[0].keys() & sides[1].keys())


def test_text_pairs_more_loops_rightly_and_no_more_wrongly(tmp_path):
    with_text, without = Counter(), Counter()
    for seed in seeds(12, 200):
        rng = random.Random(seed)
        program, loop = made_up_program(rng)
        pair = laid_out(program), laid_out(edit(rng, program, loop))
        with_text += count_pairs(tmp_path / str(seed), *pair)
        without += count_pairs(tmp_path / str(seed), *pair, detail=False)
    print(f"with text {dict(with_text)}, without {dict(without)}")
    assert with_text["right"] > 1.1 * without["right"] and with_text["wrong"] <= without["wrong"]


@pytest.mark.parametrize("shift", [0, 7])
def test_stale_text_parts_no_pair(tmp_path, shift):
    for seed in seeds(6, 100):
        rng = random.Random(seed)
        program, _ = made_up_program(rng)
        texts = [lines for loops in program.values() for _, lines in loops]

        def of_another_loop(lines):
            return (rng.choice([it for it in texts if it is not lines]) + ["}"] * 9)[:len(lines)]

        assert count_pairs(tmp_path / str(seed), laid_out(program),
                           laid_out(program, shift, of_another_loop)) == {"right": 16}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    store = tmp_path_factory.mktemp("real") / "s.h5"
    done = loopfold("aggregate", SHARED / "detail/{sample}.tar.xz", "-o", store)
    assert "warning" not in done.stderr
    return store


def found_in(store, first, it):
    """What the store has for a row of the expected values, or None if it keeps no such thing."""
    run = first + int(it.run or 0)
    module, _, name = it.object.partition(" ")
    if it.kind == "loop":
        def of_loop(rows):
            rows = rows[(rows["run"] == first) & (rows["asm_id"] == int(name))]
            return rows if module == "binary" else rows[rows["module"] == module]

        lines = [line for text in of_loop(detail(store, "source_texts"))["source"]
                 for line in text.splitlines() if not line.endswith(":")]
        return {"first_source_line": lines[0].partition(":")[0] if lines else "none",
                "source_lines": len(lines),
                "workarounds": (of_loop(detail(store, "cqa_advice"))["workaround"] != "").sum()
                }.get(it.quantity)
    if it.kind == "function":
        chains = detail(store, "call_chains")
        chains = chains[(chains["run"] == run) & (chains["asm_id"] < 0)
                        & (chains["function"] == name)]
        return (len(chains) if it.quantity == "chains"
                else f"{chains[chains['caller'] == it.key]['share_pct'].sum():.2f}")
    facts = table(store, "runs/facts")
    if it.quantity == "environment":
        return facts[it.key][run] if it.key != "LANG" else None
    return {"comments": facts["comment"][run],
            "files_with_flags": (detail(store, "file_flags")["run"] == first).sum()
            }.get(it.quantity)


@needs_shared
def test_real_samples_have_the_expected_values(real):
    samples = list(table(real, "runs/labels")["sample"])
    expected = pd.read_csv(SHARED / "detail/expected.tsv", sep="\t", dtype=str,
                           keep_default_na=False, quoting=csv.QUOTE_NONE)
    found = [(it, found_in(real, samples.index(it.sample), it)) for it in expected.itertuples()]
    kept = [(it, str(value)) for it, value in found if value is not None]
    assert len(kept) > 90 and [(it, value) for it, value in kept if value != it.value] == []
    assert "LANG" not in table(real, "runs/facts")


@needs_shared
def test_cp2ks_atomic_is_followed_to_its_lines(real):
    lines = loopfold("explain", real, "--where", "app=cp2k.psmp").stdout.splitlines()
    below = lines[[line.split()[0] for line in lines].index("__kmpc_atomic_float8_add") + 1]
    assert below == "    called from nnp_calc_acsf (99.5%) at nnp_acsf.F:451, 452, 499, 500"
