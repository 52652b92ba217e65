"""A store of two builds, between which the source was edited."""

from support import loopfold, loops_report, write


def edited_store(folder, slowdown=0, old="old"):
    """An edit moves three loops of a.c five lines down, and leaves b.c alone. The first
    loop then takes `slowdown` more seconds."""
    for name, by in ((old, 0), ("new", 5)):
        hottest = 8 + slowdown * bool(by)
        loops = [(f"a.c:{first + by}-{last + by}", time)
                 for first, last, time in ((10, 13, hottest), (15, 18, 2), (40, 41, 5))]
        lines = loops_report([*loops, ("b.c:7-9", 1)]).splitlines()
        lines[2] += "\tSpeedup If Fully Vectorized"
        write(folder / f"{name}.txt",
              "\n".join(lines[:3] + [line + "\t4.00" for line in lines[3:]]) + "\n")
    loopfold("aggregate", "{v}.txt", "-o", "s.h5", cwd=folder)
    return folder / "s.h5"
