"""Writes made-up .cali files, in the shapes that Caliper gives them."""

import re

NAME, PROPERTIES = 8, 10
VALUE, HIDDEN, NESTED, GLOBAL = 1, 128, 256, 512
STRING, DOUBLE = 3, 5
DURATION = "inclusive#sum#time.duration"


def escaped(value):
    return re.sub(r"[\\,=]", r"\\\g<0>", str(value)).replace("\n", "\\n")


class File:
    """Nodes are written when they are first needed, as Caliper does."""

    def __init__(self):
        self.lines, self.ids, self.attributes = [], {}, {}

    def node(self, attribute, value, parent=None):
        key = attribute, value, parent
        if key not in self.ids:
            self.ids[key] = 12 + 3 * len(self.ids)
            self.lines.append(f"__rec=node,id={self.ids[key]},attr={attribute},"
                              f"data={escaped(value)}" + f",parent={parent}" * (parent is not None))
        return self.ids[key]

    def attribute(self, name, properties=VALUE, unit=None, alias=None):
        if name not in self.attributes:
            parent = DOUBLE if properties & VALUE else STRING
            for key, value in (("attribute.unit", unit), ("attribute.alias", alias)):
                if value:
                    parent = self.node(self.attribute(key, 0), value, parent)
            self.attributes[name] = self.node(NAME, name, self.node(PROPERTIES, properties, parent))
        return self.attributes[name]

    def chain(self, pairs, properties, parent=None):
        for key, value in pairs:
            parent = self.node(self.attribute(key, properties), value, parent)
        return parent

    def path(self, path):
        """`path` is a list, or has slashes. Regions that start with MPI_ are intercepted calls."""
        names = path.split("/") if isinstance(path, str) else path
        return self.chain([("mpi.function" if name.startswith("MPI_") else "region", name)
                           for name in names if path], NESTED)

    def row(self, references, values):
        references = "=".join(str(node) for node in references if node is not None)
        attributes = "=".join(str(self.attribute(key)) for key in values)
        self.lines.append("__rec=ctx" + f",ref={references}" * bool(references) +
                          f",attr={attributes},data={'='.join(map(str, values.values()))}")

    def text(self, metadata):
        last = self.chain({"cali.caliper.version": "2.11.0", **metadata}.items(), GLOBAL)
        return "\n".join([*self.lines, f"__rec=globals,ref={last}", ""])


def is_within(path, outer):
    return path == outer or bool(outer) and path.startswith(outer + "/")


def with_size(ranks, metadata):
    return {"mpi.world.size": len(ranks), "cmdline": "[./heat,-n,512]", **(metadata or {})}


def spot(ranks, metadata=None, exclusive=False):
    """A summary over ranks. Each rank is a dictionary of exclusive seconds by path."""
    file = File()
    columns = {"min": "Min time/rank", "max": "Max time/rank", "avg": "Avg time/rank",
               "sum": "Total time"}
    kinds = [(DURATION, "", is_within)]
    if exclusive:
        kinds.append(("scale#sum#time.duration.ns", " (exc)", str.__eq__))
    for path in dict.fromkeys(path for rank in ranks for path in rank):
        values = {}
        for name, ending, counts in kinds:
            times = [sum(time for own, time in rank.items() if counts(own, path))
                     for rank in ranks if path in rank]
            figures = min(times), max(times), sum(times) / len(times), sum(times)
            for (operation, alias), figure in zip(columns.items(), figures):
                file.attribute(f"{operation}#{name}", unit="sec", alias=alias + ending)
                values[f"{operation}#{name}"] = f"{figure:.6f}"
        file.row([file.path(path), file.chain([("spot.channel", "regionprofile")], 0)], values)
    return file.text(with_size(ranks, metadata))


def by_rank(ranks, metadata=None):
    """What hatchet-region-profile writes."""
    file = File()
    file.attribute("sum#sum#time.duration", unit="sec", alias="time")
    for rank, times in enumerate(ranks):
        for path, time in times.items():
            file.row([file.path(path)], {"mpi.rank": rank, "sum#sum#time.duration": f"{time:g}"})
    return file.text(with_size(ranks, metadata))


def sampled():
    """What hatchet-sample-profile writes: 400 samples of 5 ms, by region and function."""
    file = File()
    file.attribute("scount", unit="sec", alias="time")
    for path, function, count in (("solve", "dot(int, double*)", 300), ("solve", "axpy", 60),
                                  ("", "read_mesh", 40)):
        stack = file.chain([("source.function#callpath.address", name)
                            for name in ("_start", "main", function)], 0)
        file.row([stack, file.path(path)], {"count": count, "scount": count / 200})
    return file.text({})


def traced():
    """What event-trace writes: nanoseconds with no unit, in a row for each event of a thread."""
    file = File()
    for thread, path, nanoseconds in ((0, "", 1000), (0, "main", 2000), (0, "main/work", 40000),
                                      (1, "main/work", 30000), (0, "main", 3000)):
        file.row([file.path(path)], {"omp.thread.id": thread, "time.duration.ns": nanoseconds})
    return file.text({})


def heat(count, sweeps=1.0):
    """The ranks of a made-up solver. The first has more to do, and the others wait for it."""
    sweep, more = sweeps * 48 / count, sweeps * 0.2
    return [{"": 0.0021, "main": 0.0108, "main/setup": 1.6 / count + 0.25,
             "main/time.loop": 0.0042, "main/time.loop/sweep": sweep + more * (rank == 0),
             "main/time.loop/halo": 0.031, "main/time.loop/halo/MPI_Waitall": 0.09 * count,
             "main/time.loop/MPI_Allreduce": 0.02 * count + more * (rank > 0),
             "main/check": 0.00004} for rank in range(count)]
