"""Tables and findings from the timings of whole programs."""

import pandas as pd

from gaelib.display.table import Table, frame_table

SHAPES = {"edges": "edges only", "features": "with features", "two-sided": "two sides"}
PROGRAMS = {
    "embed": "gaelib embed",
    "links": "gaelib links",
    "python": "Python: vectors, and lists with no check",
    "tutorial": "tutorial 2",
}


def with_gigabytes(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(GB=rows["peak_memory_mb"] * 2**20 / 1e9).astype({"nodes": "Int64"})


def _own(scale: pd.DataFrame) -> pd.DataFrame:
    rows = with_gigabytes(scale[scale["timed"].isin(PROGRAMS)])
    return rows.sort_values(["nodes", "timed", "shape", "version"])


def own_graphs(scale: pd.DataFrame) -> Table:
    rows = _own(scale)
    rows = rows.assign(program=rows["timed"].map(PROGRAMS), graph=rows["shape"].map(SHAPES))
    columns = ["program", "graph", "nodes", "version", "seconds", "GB"]
    return frame_table(rows[columns], "Wall time, and peak memory.")


def growth(scale: pd.DataFrame) -> str:
    rows = _own(scale).query("shape == 'edges'")
    now = rows[rows["version"] == rows["version"].iloc[-1]].set_index(["timed", "nodes"])
    small, large = sorted(set(rows["nodes"]))
    times = now["seconds"].unstack()
    text = f"From {small:,} to {large:,} nodes with no features, " + " and ".join(
        f"`{name}` takes {row[large] / row[small]:.1f} times as long, in "
        f"{now['GB'][name, large]:.1f} GB"
        for name, row in times.iterrows()
    )
    for row in rows[rows["version"] != rows["version"].iloc[-1]].itertuples():
        gain = row.seconds / times.at[row.timed, row.nodes]
        text += f". On the smaller, `{row.timed}` is {gain:.1f} times as fast as in {row.version}"
    return f"{text}."


def _contests(scale: pd.DataFrame) -> pd.DataFrame:
    rows = scale[scale["timed"].isin(["vectors", "recommendations"])]
    return rows.sort_values(["dataset", "method"])


def rivals(scale: pd.DataFrame) -> Table:
    rows = _contests(scale).rename(columns={"working_seconds": "after imports", "method": "tool"})
    columns = ["dataset", "tool", "version", "metric", "score", "seconds", "after imports"]
    return frame_table(rows[columns], "Scores in percent, and wall time.")


def against_rivals(scale: pd.DataFrame) -> str:
    sentences = []
    for dataset, rows in _contests(scale).groupby("dataset"):
        ours, theirs = rows.itertuples()
        whole = theirs.seconds / ours.seconds
        working = theirs.working_seconds / ours.working_seconds
        pace = "as fast as" if whole > 1 else "as slow as"
        whole, working = (ratio if whole > 1 else 1 / ratio for ratio in (whole, working))
        sentences.append(
            f"On {dataset}, gaelib is {whole:.1f} times {pace} {theirs.method} ({working:.1f} "
            f"times after the imports), and scores {ours.score:.1f} against {theirs.score:.1f}."
        )
    return " ".join(sentences)


def jobs(scale: pd.DataFrame) -> Table:
    rows = scale[scale["timed"] == "jobs"].astype({"jobs": int}).sort_values(["datasets", "jobs"])
    rows["in runs"] = rows["working_seconds"] / rows["jobs"]
    rows["the rest"] = rows["seconds"] - rows["in runs"]
    rows["speed-up"] = rows.groupby("datasets")["seconds"].transform("first") / rows["seconds"]
    columns = ["datasets", "methods", "jobs", "seconds", "in runs", "the rest", "speed-up"]
    return frame_table(rows[columns], "Wall time, and a process's mean time in runs.", 2)
