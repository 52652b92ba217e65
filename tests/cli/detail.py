"""Made-up experiments with source, advice and call chains, in each form that ONE View writes."""

import json
import struct
from collections import namedtuple
from html import escape

from oneview import semicolons

# A loop if it has `lines`, which start at line `first`. Its function is listed too.
Spot = namedtuple("Spot", "function time_s first lines advice chains module category file",
                  defaults=(0, (), (), (), "app", "Exe", "heat.c"))
Item = namedtuple("Item", "confidence title txt workaround details", defaults=(None, None))
Frame = namedtuple("Frame", "name place module", defaults=(":0", "app"))

CATEGORIES = "Exe MPI OMP Math System Pthread IO String Memory Others".split()
NOT_VECTORIZED = Item("gain", "Vectorization", "Your loop is not vectorized.\n",
                      " - Try another compiler\n - Make it \"unit-stride\"<<image_row_maj>>\n")
DESCRIPTION = Item("hint", "Arithmetic intensity", "Arithmetic intensity is 0.1.")


def listing(spot):
    last = spot.first + len(spot.lines) - 1
    return [f"/home/secret-user/my app/{spot.file}: {spot.first} - {last}", "-" * 80, "",
            *(f"{spot.first + i}: {line}" for i, line in enumerate(spot.lines))]


def source_file(spot):
    return "\n".join(listing(spot)) + "\n"


def as_lua(value, indent=""):
    inner = indent + "  "
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    entries = ([f"{key} = {as_lua(it, inner)}" for key, it in value.items()]
               if isinstance(value, dict) else [as_lua(it, inner) for it in value])
    return "{\n" + "".join(f"{inner}{entry},\n" for entry in entries) + indent + "}"


def advice_file(items, lua=False, assembly="VPAVGB %XMM0 {AVG = [", order=lambda keys: keys):
    """`order` arranges the keys of a table, which ONE View writes in any order."""
    def path(of):
        lists = {name: [{key: text for key, text in it._asdict().items()
                         if text and key != "confidence"} for it in of if it.confidence == name]
                 for name in ("hint", "gain", "potential")}
        lists["expert"] = [{"title": "ASM code", "txt": assembly}]
        return {key: lists[key] for key in order(["hint", "expert", "gain", "potential"])}

    parts = {"paths": [path([it._replace(txt="Of one path only.") for it in items])],
             "AVG": path(items),
             "_objects": {f"image_{i}": {"type": "image", "data": f"../images/cqa/{i}.svg"}
                          for i in range(20)}}
    report = {key: parts[key] for key in order(list(parts))}
    if lua:
        return f"_cqa_text_report = {as_lua(report)}\n"
    text = json.dumps({"_cqa_text_report": report}, indent=2, ensure_ascii=False)
    return text.replace('"\n', '",\n')


def chain_files(records, version):
    """The bytes of a .cc file, and its dictionary. A record is a list of (share, frames)."""
    names = {}

    def number(name):
        return names.setdefault(name, len(names) + 1)

    def frame(it):
        words = [number(f"{it.name} - {it.place}"), 0, number(it.module)]
        return struct.pack("<2I", *words[::2]) if version == 2.12 else struct.pack("<3I", *words)

    body = b"".join(struct.pack("<I", len(chains)) + b"".join(
        struct.pack("<dI", share, len(frames)) + b"".join(map(frame, frames))
        for share, frames in chains) for chains in records)
    if version < 2.19:
        return body, "".join(name + "\n" for name in names)
    head = b"\xff\xff\xff\xffOV_CALLC" + struct.pack("<2I", 1, len(names))
    return head + b"".join(struct.pack("<I", len(name.encode())) + name.encode()
                           for name in names) + body, None


def box(title, content):
    return (f'<div class="_fixed_box" ><h3 class="_header">{title}</h3>\n'
            f'<div class="_content">{content}</div></div>')


def markup(text):
    lines = escape(text.replace("<<image_row_maj>>", ""), quote=False).splitlines()
    return "".join(f"<ul><li>{line[3:]}</li></ul>" if line.startswith(" - ") else line + "\n"
                   for line in lines)


def spot_page(spot):
    def row(*cells):
        return "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>\n"

    source = "".join(f"<tr><td><pre>{escape(line)}</pre></td></tr>\n" for line in listing(spot))
    chains = "".join(row("" if i else f"\u25ba{100 * share:.2f}", it.name,
                         it.place.rpartition("/")[2].replace(":0", ""), it.module)
                     for share, frames in spot.chains for i, it in enumerate(frames))
    tabs = "".join(f'<div id="tab1-{i + 1}">' + "".join(
        box(it.title, markup(it.txt) + (box("Workaround", markup(it.workaround))
                                        if it.workaround else ""))
        for it in spot.advice if it.confidence == name) + "</div>"
        for i, name in enumerate(("gain", "potential", "hint", "expert")))
    return (f'<html><div id="OV_panel_src"><table id="panel_src_table_src">{source}</table></div>'
            '<div id="OV_panel_callchains"><div class="_div_table"><table>'
            f'{row("Coverage (%)", "Name", "Source Location", "Module")}{chains}</table></div>'
            f'</div><div id="loop_cqa_path_0">{tabs}</div></html>\n')


def tables_of(spots, version):
    total = sum(it.time_s for it in spots)

    def module(it):
        return "binary" if version == 2.12 and it.module == "app" else it.module

    def place(it):
        return f"{it.file}:{it.first}-{it.first + len(it.lines) - 1}" if it.lines else ""

    functions = {}
    for it in spots:
        known = functions.get(it.function, it._replace(time_s=0))
        functions[it.function] = known._replace(time_s=known.time_s + it.time_s)
    return list(functions.values()), {
        "lprof_loops.csv": semicolons([
            "loop_id module function_name source_info level time_p time_s".split(),
            *([i, module(it), it.function, place(it), "Single", 100 * it.time_s / total, it.time_s]
              for i, it in enumerate(spots) if it.lines)]),
        "lprof_functions.csv": semicolons([
            "function_id module function_name source_info time_p time_s cats".split(),
            *([i, module(it), it.function, place(it), 100 * it.time_s / total, it.time_s,
               ",".join(str(100 * (name == it.category)) for name in CATEGORIES)]
              for i, it in enumerate(functions.values()))]),
        "expert_loops.csv": semicolons([
            ["ID", "Module", "Source Location", "Source Function", "Level",
             "Coverage (% app. time)", "Speedup if fully vectorized"],
            *([f"Loop {i}", module(it), place(it), it.function, "Single",
               100 * it.time_s / total, 4] for i, it in enumerate(spots) if it.lines)])}


def experiment(spots, version=2026, environment=None, flags=None, comment=""):
    """The files of an experiment by their paths. `flags` has the options of each source file."""
    total = sum(it.time_s for it in spots)
    functions, tables = tables_of(spots, version)
    lprof, static = "shared/lprof_run_0/", "" if version == 2.12 else "static_data/"
    files = {lprof + name: text for name, text in tables.items()}
    files["shared/run_0/expert_run.csv"] = f"time;profiled_time;\n{total + 0.05};{total};"
    files["shared/run_0/config.json"] = json.dumps(
        {"config": {"executable": "./app", "comments": comment}}, indent=2)
    for number, it in enumerate(spots):
        stem = f"{'binary' if version == 2.12 else it.module}_{number}"
        if it.lines:
            files[f"{static}sources/src_{stem}.txt"] = source_file(it)
            files[f"{static}cqa/{stem}_text.{'lua' if version < 2.19 else 'json'}"] = advice_file(
                it.advice, lua=version < 2.19)
    # Before 2.19 both files share a dictionary, so they are numbered together.
    loops = [it.chains for it in spots if it.lines]
    for name, records, before in (("cc_loops.cc", loops, []),
                                  ("cc_fcts.cc", [it.chains for it in functions], loops)):
        before = before if version < 2.19 else []
        data, dictionary = chain_files(before + records, version)
        files[f"{lprof}callchains/{name}"] = data[len(chain_files(before, version)[0])
                                                  if before else 0:]
        if dictionary is not None:
            files[f"{lprof}callchains/dictionary.txt"] = dictionary
    if environment is not None:
        files["shared/run_0/env_node1-42.txt"] = environment
    if flags:
        files[f"{static}sources/compilation_options.csv"] = semicolons([
            "module src_file score issue opts".split(),
            *(["app", file, "", '""', f'"GNU C17 12.2.0 {options}"']
              for file, options in flags.items())])
    return files
