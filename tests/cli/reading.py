"""Aggregating inputs, and seeing what the readers made of them."""

from support import loopfold, table, write


def aggregate(folder, *inputs, **options):
    """The store and the finished command."""
    store = folder / "store.h5"
    return store, loopfold("aggregate", *inputs, "-o", store, "--force", **options)


def observations(store):
    """Each observation with its site, and with the name of its run."""
    frame = table(store, "observations")
    frame["run"] = table(store, "runs")["name"].to_numpy()[frame["run"]]
    return frame.join(table(store, "sites"), on="site").drop(columns="site")


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def read(folder, content):
    """The observations of a file with this content."""
    return observations(aggregate(folder, write(folder / "report", content), "--label", "app=a")[0])


def rejection(folder, content, **options):
    """What is said of a file with this content, which must leave no store."""
    store, done = aggregate(folder, write(folder / "report", content), status=1, **options)
    assert not store.exists()
    return done.stderr
